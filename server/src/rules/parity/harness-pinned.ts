import { agent } from "../../framework/fields/agent.ts";
import { runsAgent } from "../../framework/matrix/matrix.ts";
import type { Plan } from "../../framework/plan.ts";
import { historyOf } from "../../framework/schema/shapes.ts";
import type { Setting } from "../../framework/setting.ts";
import { prune, unsafe } from "../fix.ts";
import { defineRule } from "../rule.ts";

export const harnessPinned = defineRule({
  id: "harness-pinned",
  severity: "info",
  summary: "The YAML sets a type or a model that the run's flags replace.",
  docs: {
    why: "A reader takes the line for what runs. `--type` and `--model` are the top layer, so it is not.",
    fix: "Unsafe: removes the key, if no run would change. A variant keeps it, and so does a type that other keys need. Where a launch without the flag would get another value, only the editor offers it.",
    bad: "agent: { type: claude-code }",
    good: "agent: { model: null }",
    flags: { types: ["codex"] },
  },
  inBrief: () => ({
    fact: "--type replaces the type that is written",
    advice: "Remove it, or give such tasks a run of their own.",
  }),
  on: {
    plan({ config, agentBeforeFlags, harness, run, layersAt }, { subject, report }) {
      for (const key of ["type", "model"] as const) {
        const written = agentBeforeFlags.get(key);
        if (!written.isAuthored) continue;
        const final = config.get("agent").get(key);
        const isReplaced =
          final.origin.layer === "cli" ? final.value !== written.value : key === "model" && run.modelFromCli;
        if (!isReplaced) continue;
        const isIdle = written.origin.layer !== "variant" && !subject.plans.some((plan) => needs(plan, key, written));
        const isInherited =
          layersAt(["agent", key]).findLast(({ origin }) => origin !== written.origin && origin.layer !== "cli")
            ?.value === written.value;
        const needsChoice = isInherited ? undefined : `a launch without --${key} would get another ${key}`;
        const fixes = isIdle ? [{ ...unsafe(`Remove ${key}`, prune(written)), needsChoice }] : [];
        report({
          at: written,
          harness,
          message: `--${key} replaces this ${key}, so it does not say what runs.`,
          fixes,
        });
      }
    },
  },
});

/** Whether a plan would change, or stop loading, without the key. */
function needs(plan: Plan, key: "type" | "model", written: Setting): boolean {
  const { config, agentBeforeFlags, run } = plan;
  if (agentBeforeFlags.get(key).origin !== written.origin) return false;
  const isShared = (name: string): boolean =>
    name === "type" || (!!agent.untagged && historyOf(agent.untagged, name).length > 0);
  if (key === "type" && (!runsAgent(written.value) || ![...(agentBeforeFlags.children?.keys() ?? [])].every(isShared)))
    return true;
  if (config.get("agent").get(key).origin.layer === "cli" || (key === "model" && run.modelFromCli)) return false;
  return plan.layersAt(["agent", key]).at(-2)?.value !== written.value;
}
