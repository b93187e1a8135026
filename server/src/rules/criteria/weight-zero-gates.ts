import { formatRange } from "../../base/release.ts";
import { BEHAVIOURS } from "../../framework/behaviours.ts";
import { set, unsafe } from "../fix.ts";
import { defineRule } from "../rule.ts";
import { acceptsAnyCount, gates, thresholdOf } from "./grading.ts";

const RANGE = BEHAVIOURS["zero-weight-gates"];

export const weightZeroGates = defineRule({
  id: "weight-zero-gates",
  severity: "warning",
  summary: "A criterion with `weight: 0` can still fail the task.",
  docs: {
    why: "In these releases a weight shapes the score alone, and every criterion has to reach its threshold. A threshold of 0 makes it advisory in every release.",
    bad: `
      success_criteria:
        - { type: file_exists, description: Writes it., path: out.txt }
        - { type: file_exists, description: Takes notes., path: notes.md, weight: 0 }`,
    good: `
      success_criteria:
        - { type: file_exists, description: Writes it., path: out.txt }
        - { type: file_exists, description: Takes notes., path: notes.md, weight: 0, pass_threshold: 0 }`,
    fix: "Unsafe: sets the threshold to 0. Only the editor offers to replace one that is written.",
    releases: formatRange(RANGE),
    flags: { release: RANGE.until },
  },
  on: {
    criterion({ criterion }, { release, report }) {
      const weight = criterion.get("weight");
      if (weight.value !== 0 || !gates(criterion, release) || acceptsAnyCount(criterion)) return;
      const threshold = thresholdOf(criterion);
      const needsChoice = threshold.isWritten ? "the threshold that is written may be meant to gate" : undefined;
      report({
        at: weight,
        message: `In coder-eval ${release} a criterion with weight: 0 still fails the task when it scores under ${threshold.value}. Set ${threshold.name}: 0 to make it advisory.`,
        fixes: [{ ...unsafe(`Set ${threshold.name} to 0`, set(threshold, 0)), needsChoice }],
      });
    },
  },
});
