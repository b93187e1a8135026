import { remove, rename, unsafe } from "../fix.ts";
import { defineRule } from "../rule.ts";
import { inRow, knownText } from "./rows.ts";

/** Python goes by many endings, `.txt` and `.bzl` among them, and JSON parses as an expression of it. */
const OTHER_LANGUAGE =
  /[^/.]\.([cm]?[jt]sx?|[ch](?:pp)?|cc|cs|vb|fs|go|rs|java|kt|scala|swift|dart|rb|php|pl|lua|r|sh|ps1|sql|html?|s?css|vue|xa?ml|ya?ml|md|tf)$/i;

export const referenceMisused = defineRule({
  id: "reference-misused",
  severity: "warning",
  summary: "A `reference_comparison` has a setting that cannot work.",
  docs: {
    why: "`similarity_threshold` overwrites `pass_threshold`, even by its default of 0.8 (a warning). The methods `ast`, which is the default, and `complexity` parse both files as Python, and score 0 for another language (an error). A file whose extension names no other language is left alone.",
    bad: `
      reference: { directory: solution }
      success_criteria:
        - type: reference_comparison
          description: Is like ours.
          agent_file: app.py
          reference_file: app.py
          pass_threshold: 0.5
      # file: solution/app.py
      print("hello")`,
    good: `
      reference: { directory: solution }
      success_criteria:
        - type: reference_comparison
          description: Is like ours.
          agent_file: app.py
          reference_file: app.py
          similarity_threshold: 0.5
      # file: solution/app.py
      print("hello")`,
    fix: "Unsafe: renames `pass_threshold` to `similarity_threshold`, or removes it where both are written. Only the editor offers that if they differ.",
  },
  on: {
    criterion({ criterion, row }, { report }) {
      const check = criterion.as("reference_comparison");
      if (!check) return;
      const [ignored, used] = [check.get("pass_threshold"), check.get("similarity_threshold")];
      if (ignored.isSet && used.value !== undefined) {
        const needsChoice = ignored.value === used.value ? undefined : "either of the two thresholds may be meant";
        report({
          at: ignored,
          message: `reference_comparison ignores pass_threshold, and passes at its similarity_threshold of ${used.value}.`,
          fixes: [
            used.isWritten
              ? { ...unsafe("Remove pass_threshold", remove(ignored)), needsChoice }
              : unsafe("Rename it to similarity_threshold", rename(ignored, "similarity_threshold")),
          ],
        });
      }
      const [file, method] = [check.get("agent_file"), check.get("comparison_method")];
      const extension = OTHER_LANGUAGE.exec(knownText(file) ?? "")?.[1];
      if (!extension) return;
      if ((method.value !== "ast" && method.value !== "complexity") || check.problems.length > 0) return;
      report({
        at: method.isWritten ? method : file,
        severity: "error",
        message: `${inRow(row, file)}The ${method.isWritten ? "" : "default "}method ${method.value} parses Python, so a .${extension} file scores 0. Use comparison_method: token, or another type of criterion.`,
      });
    },
  },
});
