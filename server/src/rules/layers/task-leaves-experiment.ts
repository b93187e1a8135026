import { runsAgent } from "../../framework/matrix/matrix.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import { underExperiment } from "../inputs/launches.ts";
import { defineRule } from "../rule.ts";

const EXPERIMENT = `
      # file: experiment.yaml
      experiment_id: on-codex
      defaults: { agent: { type: codex, model: gpt-5 } }
      variants: [{ variant_id: default }]`;

export const taskLeavesExperiment = defineRule({
  id: "task-leaves-experiment",
  severity: "warning",
  summary: "A task's own harness or driver wins over the one that its experiment sets.",
  docs: {
    why: "An experiment's `defaults` lie below the task. So a task with its own `agent.type` runs on that harness, and its rows are still reported under the experiment. A task's own `sandbox.driver` takes it out of the experiment's container, or puts it into one; that is info, since a task may need it. The rule is silent where a variant or a flag sets the value, and on a task that runs no agent.",
    bad: `
      agent: { type: claude-code }${EXPERIMENT}`,
    good: `
      tags: [smoke]${EXPERIMENT}`,
  },
  inBrief: (_, key) => ({
    fact: `a task's own ${key} wins over its experiment's`,
    advice: "Remove it, or set it on the variants.",
  }),
  on: {
    task({ task, plans }, { report }) {
      const [type, driver] = [task.view.get("agent").get("type"), task.view.get("sandbox").get("driver")];
      for (const plan of type.isSet || driver.isSet ? plans : []) {
        const harness = type.isSet && runsAgent(type.value) && overridden(plan, "agent", "type");
        if (harness)
          report({
            at: type,
            message: `This type wins over ${harness.value}${underExperiment(plan)}, so the task runs on ${type.value} and is reported with the others. Remove it, or set the type on the variants.`,
            related: [{ at: harness, message: "the experiment's type" }],
          });
        const shared = driver.isSet && overridden(plan, "sandbox", "driver");
        if (shared)
          report({
            at: driver,
            severity: "info",
            message: `This driver wins over ${shared.value}${underExperiment(plan)}, so the task runs ${driver.value === "docker" ? "in a container" : "on the host, without that image and its mounts"}. Remove it, unless the task needs that.`,
            related: [{ at: shared, message: "the experiment's driver" }],
          });
      }
    },
  },
});

/** The experiment's value, where the task's differs and is the one that counts. */
function overridden({ layersAt }: Plan, block: string, key: string): Setting | undefined {
  const [below, top] = layersAt([block, key]).slice(-2);
  const differs =
    below?.isAuthored && below.value !== undefined && top?.value !== undefined && below.value !== top.value;
  return top?.origin.layer === "task" && differs ? below : undefined;
}
