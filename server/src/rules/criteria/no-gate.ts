import { defineRule } from "../rule.ts";
import { gates } from "./grading.ts";

export const noGate = defineRule({
  id: "no-gate",
  severity: "warning",
  summary: "No criterion can fail the task.",
  docs: {
    why: "A task passes when each gating criterion reaches its threshold, whatever the score. A criterion with `pass_threshold: 0` does not gate, nor does a disabled judge, nor from 0.8.9 one with `weight: 0`. A task with `suite_thresholds` is gated as a suite, and is left alone.",
    bad: `
      success_criteria:
        - { type: file_exists, description: Writes it., path: out.txt, pass_threshold: 0 }`,
    good: `
      success_criteria:
        - { type: file_exists, description: Writes it., path: out.txt }`,
  },
  on: {
    task({ task }, { release, report }) {
      const list = task.view.get("success_criteria");
      const isIdle = list
        .items()
        .every((criterion) => gates(criterion, release) === false && !criterion.get("suite_thresholds").children?.size);
      if (!isIdle || list.items().length === 0 || list.problems.length > 0) return;
      report({
        at: list,
        span: list.origin.keySpan,
        message:
          "Every criterion is advisory or disabled, so the task succeeds whatever the agent does. Give one a weight and a threshold above 0.",
      });
    },
  },
});
