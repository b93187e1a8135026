import { groupBy } from "../../base/collections.ts";
import { quoted } from "../../base/words.ts";
import type { Plan } from "../../framework/plan.ts";
import { awaitsRow } from "../../framework/rows.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { type Context, defineRule } from "../rule.ts";

const MERGED = ["run_limits", "sandbox", "simulation", "checker_context"] as const;

export const variantEqualsBaseline = defineRule({
  id: "variant-equals-baseline",
  severity: "warning",
  summary: "Two variants resolve to the same task.",
  docs: {
    why: "The run pays twice, and the report compares noise. It happens when a variant repeats what it inherits, when a `replace` pattern or a `template` variable is not in the prompt, and when `--model` or `-D` overrides the one thing that differs. It is info where only a task's own value makes them alike, or where a variant erases what a task does not have. A variant that goes back to a default, as `plugins: null` does, is judged only with the tasks of a run.",
    bad: `
      # file: experiment.yaml
      experiment_id: wording
      variants:
        - variant_id: baseline
        - variant_id: polite
          prompt_mutations: [{ type: replace, pattern: Create, replacement: Please create }]`,
    good: `
      # file: experiment.yaml
      experiment_id: wording
      variants:
        - variant_id: baseline
        - variant_id: polite
          prompt_mutations: [{ type: replace, pattern: Write, replacement: Please write }]`,
  },
  on: {
    file(subject, context) {
      const comparable = subject.plans.filter(
        ({ run: { experiment }, refusals }) =>
          experiment.view.get("variants").items().length > 1 && experiment.refusals.length + refusals.length === 0,
      );
      for (const [key, [first, ...rest]] of groupBy(comparable, (plan) => identityOf(plan, subject)))
        for (const plan of key === undefined ? [] : rest)
          if (plan.variant !== first.variant) reportTwin(plan, first, context);
    },
  },
});

/** All that a plan runs with, as a text. Undefined where some of it is not known. */
function identityOf(plan: Plan, { role }: Subject): string | undefined {
  const { run, config, agentBeforeFlags, repeats, mutations } = plan;
  const agent = config.get("agent").value;
  // Mutations can be tried only on a real task's prompt, and they apply after a row has been put into it.
  const written = config.get("initial_prompt").value;
  const prompt =
    role === "task" && !awaitsRow(written ?? "") ? plan.prompt() : [written, mutations.map(({ value }) => value)];
  const parts = [
    run.id,
    // Variants that only --type makes alike are for variant-type-overridden.
    agentBeforeFlags.get("type").value,
    agent && (run.modelFromCli ? { ...agent, model: null } : agent),
    prompt,
    repeats.value ?? 1,
    ...MERGED.map((key) => config.child(key).value ?? (config.child(key).isSet ? undefined : null)),
  ];
  return parts.includes(undefined) ? undefined : JSON.stringify(parts);
}

function reportTwin(plan: Plan, baseline: Plan, { subject, report }: Context<never>): void {
  const [id, baselineId] = [plan.variant.get("variant_id"), baseline.variant.get("variant_id")];
  const isModelLost =
    plan.run.modelFromCli && plan.agentBeforeFlags.get("model").value !== baseline.agentBeforeFlags.get("model").value;
  const counterparts = isModelLost ? [] : [...counterpartsOf(plan, baseline), ...counterpartsOf(baseline, plan)];
  const byTask = counterparts.find(({ isWritten, origin }) => isWritten && origin.layer === "task");
  const byDefault = counterparts.find(({ isWritten, origin }) => !isWritten || origin.layer === "default");
  // Going back to coder-eval's own value is how a variant takes away what the tasks set.
  if (byDefault && subject.role === "experiment") return;
  const isMutated =
    subject.role === "task" &&
    [plan, baseline].some(({ variant }) => variant.get("prompt_mutations").items().length > 0);
  const cause = isModelLost
    ? "--model replaces the model of both"
    : byTask
      ? `a task sets the same ${byTask.name} itself`
      : isMutated
        ? "the mutations make no difference to a task's prompt"
        : byDefault
          ? `a task has the same ${byDefault.name} by default`
          : "nothing that it sets makes a difference";
  const view = subject.role === "task" ? subject.task.view : undefined;
  const task = byTask ?? (isMutated ? view?.get("initial_prompt") : byDefault && view?.get("task_id"));
  report({
    at: id,
    severity: byTask || byDefault?.value === null ? "info" : "warning",
    message: `${quoted(id.value ?? "")} runs exactly what ${quoted(baselineId.value ?? "")} runs: ${cause}. The two can differ only by chance.`,
    related: [{ at: baselineId, message: "its twin" }, ...(task ? [{ at: task, message: "one such task" }] : [])],
  });
}

/** What the second plan has for each key that the first one's variant sets. */
function counterpartsOf({ variant }: Plan, { config }: Plan): Setting[] {
  const blocks = ["agent", ...MERGED].flatMap((block) =>
    [...(variant.child(block).children?.keys() ?? [])].map((key) => [block, key]),
  );
  return [...blocks, ...(variant.get("driver").isSet ? [["sandbox", "driver"]] : [])].map((path) => config.at(path));
}
