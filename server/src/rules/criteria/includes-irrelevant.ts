import { defineRule } from "../rule.ts";
import { formatScore, groupsOf, wellFormed } from "./grading.ts";

export const includesIrrelevant = defineRule({
  id: "includes-irrelevant",
  severity: "warning",
  summary: "The threshold is so low that an empty file passes.",
  docs: {
    why: "Includes and excludes each make half of the score, and an empty file holds no excluded text. At a threshold of 0.5 or less the includes need not be there at all. A threshold of 0 is taken as advisory, and left alone.",
    bad: `
      success_criteria:
        - type: file_contains
          description: Names a cause.
          path: out.txt
          includes: [timeout, retry]
          excludes: [TODO]
          pass_threshold: 0.5`,
    good: `
      success_criteria:
        - type: file_contains
          description: Names a cause.
          path: out.txt
          includes: [timeout, retry]
          excludes: [TODO]
          pass_threshold: 0.75`,
  },
  on: {
    criterion({ criterion }, { report }) {
      const check = wellFormed(criterion, "file_contains", "file_check");
      const threshold = check?.get("pass_threshold");
      if (!check || !threshold?.isWritten || !threshold.value || check.get("includes").items().length === 0) return;
      const excludes = check.get("excludes").value ?? [];
      const patterns = criterion.as("file_check")?.get("patterns").value ?? [];
      const shares = shareOf(excludes, (text) => text !== "") + shareOf(patterns, ({ must_match }) => !must_match);
      const score = shares / groupsOf(criterion).length;
      if (score < threshold.value) return;
      report({
        at: threshold,
        message: `An empty file scores ${formatScore(score)} for holding nothing forbidden, and so passes without any of the includes. Raise the threshold, or check the two in separate criteria.`,
      });
    },
  },
});

function shareOf<T>(items: readonly T[], isMet: (item: T) => boolean): number {
  return items.length === 0 ? 0 : items.filter(isMet).length / items.length;
}
