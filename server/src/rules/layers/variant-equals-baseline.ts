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
    why: "The run pays twice, and the report compares noise. It happens when a variant repeats what it inherits, when a `replace` pattern or a `template` variable is not in the prompt, and when `--model` or `-D` overrides the one thing that differs. It is info where only a task's own value makes them alike.",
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
  const byTask = [takenFromTask(plan, baseline), takenFromTask(baseline, plan)].find(Boolean);
  const isMutated =
    subject.role === "task" &&
    [plan, baseline].some(({ variant }) => variant.get("prompt_mutations").items().length > 0);
  const isModelLost =
    plan.run.modelFromCli && plan.agentBeforeFlags.get("model").value !== baseline.agentBeforeFlags.get("model").value;
  const cause = isModelLost
    ? "--model replaces the model of both"
    : byTask
      ? `a task sets the same ${byTask.name} itself`
      : isMutated
        ? "the mutations make no difference to a task's prompt"
        : "nothing that it sets makes a difference";
  const task =
    subject.role === "task" ? (byTask ?? (isMutated ? subject.task.view.get("initial_prompt") : undefined)) : undefined;
  report({
    at: id,
    severity: byTask && !isModelLost ? "info" : "warning",
    message: `${quoted(id.value ?? "")} runs exactly what ${quoted(baselineId.value ?? "")} runs: ${cause}. The two can differ only by chance.`,
    related: [{ at: baselineId, message: "its twin" }, ...(task ? [{ at: task, message: "one such task" }] : [])],
  });
}

/** A value that one variant sets, and that the other gets from the task. */
function takenFromTask({ variant }: Plan, { config }: Plan): Setting | undefined {
  const blocks = ["agent", ...MERGED].flatMap((block) =>
    [...(variant.child(block).children?.keys() ?? [])].map((key) => [block, key]),
  );
  const paths = [...blocks, ...(variant.get("driver").isSet ? [["sandbox", "driver"]] : [])];
  return paths.map((path) => config.at(path)).find((setting) => setting.isWritten && setting.origin.layer === "task");
}
