import { strip } from "../../base/python.ts";
import { didYouMean, quoted } from "../../base/words.ts";
import { awaitsRow } from "../../framework/rows.ts";
import { defineRule } from "../rule.ts";
import { wellFormed } from "./grading.ts";
import { inRow, knownText } from "./rows.ts";

/** What a missing file and an unlisted answer are read as. */
export const STAND_IN_LABELS = ["(none)", "(other)"];

export const labelNotAllowed = defineRule({
  id: "label-not-allowed",
  severity: "error",
  summary: "`expected_label` is not among `allowed_labels`.",
  docs: {
    why: "An answer that is not listed is read as `(other)`, so even the right one fails. `(none)` and `(other)` can always be expected, and case counts only with `case_sensitive`. Every row of a dataset is checked.",
    bad: `
      success_criteria:
        - type: classification_match
          description: Sorts the mail.
          path: label.txt
          expected_label: junk
          allowed_labels: [spam, ham]`,
    good: `
      success_criteria:
        - type: classification_match
          description: Sorts the mail.
          path: label.txt
          expected_label: spam
          allowed_labels: [spam, ham]`,
  },
  on: {
    criterion({ criterion, row }, { report }) {
      const check = wellFormed(criterion, "classification_match");
      if (!check) return;
      const [at, labels] = [check.get("expected_label"), check.get("allowed_labels")];
      const [written, allowed] = [knownText(at), labels.value];
      if (written === undefined || !allowed || allowed.some(awaitsRow)) return;
      const expected = strip(written);
      const fold = (label: string): string => (check.get("case_sensitive").value ? label : label.toLowerCase());
      if (STAND_IN_LABELS.includes(expected) || allowed.some((label) => fold(label) === fold(expected))) return;
      report({
        at,
        message: `${inRow(row, at, labels)}${quoted(expected)} is not in allowed_labels, so that answer is read as (other) and the check can never pass.${didYouMean(expected, allowed)}`,
        related: [{ at: labels, message: "The labels are listed here" }],
      });
    },
  },
});
