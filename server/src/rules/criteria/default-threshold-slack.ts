import { defineRule } from "../rule.ts";
import { formatScore, gates, groupsOf, scoreWithOneMiss, wellFormed } from "./grading.ts";

const MISSES: Readonly<Record<string, string>> = {
  includes: "lacks one of these texts",
  excludes: "holds one of these forbidden texts",
  patterns: "fails one of these patterns",
  assertions: "fails one of these assertions",
};

export const defaultThresholdSlack = defineRule({
  id: "default-threshold-slack",
  severity: "warning",
  summary: "A list is so long that one miss still reaches the default threshold.",
  docs: {
    why: "A file check scores the mean of its lists, each by the share of items met, and passes at 0.9. One miss passes with 10 items in a lone list, 5 beside one other list, or 4 beside two. Write `pass_threshold: 1` to need them all. Any threshold that is written is taken as meant.",
    bad: `
      success_criteria:
        - type: file_contains
          description: No leftovers.
          path: out.txt
          includes: [done]
          excludes: [TODO, FIXME, XXX, HACK, WIP]`,
    good: `
      success_criteria:
        - type: file_contains
          description: No leftovers.
          path: out.txt
          includes: [done]
          excludes: [TODO, FIXME, XXX, HACK, WIP]
          pass_threshold: 1`,
  },
  on: {
    criterion({ criterion }, { release, report }) {
      const threshold = wellFormed(criterion, "file_contains", "file_check", "json_check")?.get("pass_threshold");
      if (!threshold || threshold.isWritten || !gates(criterion, release)) return;
      const slack = groupsOf(criterion).filter((group) => scoreWithOneMiss(criterion, group) >= (threshold.value ?? 1));
      const group = slack.find(({ name }) => name === "excludes") ?? slack[0];
      if (!group) return;
      report({
        at: group,
        span: group.origin.keySpan,
        message: `A file that ${MISSES[group.name]} scores ${formatScore(scoreWithOneMiss(criterion, group))}, and passes the default threshold of ${threshold.value}. Add pass_threshold: 1.`,
      });
    },
  },
});
