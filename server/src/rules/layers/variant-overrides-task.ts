import { launchesOf } from "../inputs/launches.ts";
import { defineRule } from "../rule.ts";

export const variantOverridesTask = defineRule({
  id: "variant-overrides-task",
  severity: "info",
  summary: "A variant's limit replaces the one that a task sets for itself.",
  docs: {
    why: "A variant lies above the task, and `defaults` below it. A limit that is meant as a fallback therefore belongs under `defaults`: on a variant it also replaces the budget of a task that needs more.",
    bad: `
      run_limits: { max_turns: 80 }
      # file: experiment.yaml
      experiment_id: nightly
      variants: [{ variant_id: default, run_limits: { max_turns: 40 } }]`,
    good: `
      run_limits: { max_turns: 80 }
      # file: experiment.yaml
      experiment_id: nightly
      defaults: { run_limits: { max_turns: 40 } }
      variants: [{ variant_id: default }]`,
  },
  on: {
    task(task, { report }) {
      for (const [key, own] of task.task.view.get("run_limits").entries()) {
        for (const { config } of launchesOf(task)) {
          const winner = config.get("run_limits").child(key);
          if (
            winner.origin.layer !== "variant" ||
            [own.value, winner.value].includes(undefined) ||
            winner.value === own.value
          )
            continue;
          report({
            at: winner,
            message: `A variant's ${key} replaces the one that tasks set for themselves. If it is meant as a fallback, move it under defaults.`,
            related: [{ at: own, message: `this task asks for ${own.value}` }],
          });
        }
      }
    },
  },
});
