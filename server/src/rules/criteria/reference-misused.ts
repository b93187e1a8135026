import { remove, rename, safe, unsafe } from "../fix.ts";
import { defineRule } from "../rule.ts";
import { inRow, knownText } from "./rows.ts";

/** JSON is among them because it parses as a Python expression. */
const READ_AS_PYTHON = ["py", "pyi", "pyw", "json", "jsonl", "ipynb"];

export const referenceMisused = defineRule({
  id: "reference-misused",
  severity: "warning",
  summary: "A `reference_comparison` has a setting that cannot work.",
  docs: {
    why: "`similarity_threshold` overwrites `pass_threshold`, even by its default of 0.8 (a warning). The methods `ast`, which is the default, and `complexity` parse both files as Python, and score 0 for another language (an error). A file without an extension is left alone.",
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
    fix: "Unsafe: renames `pass_threshold` to `similarity_threshold`. Safe: removes it, where both are written.",
  },
  on: {
    criterion({ criterion, row }, { report }) {
      const check = criterion.as("reference_comparison");
      if (!check) return;
      const [ignored, used] = [check.get("pass_threshold"), check.get("similarity_threshold")];
      if (ignored.isSet && used.value !== undefined) {
        report({
          at: ignored,
          message: `reference_comparison ignores pass_threshold, and passes at its similarity_threshold of ${used.value}.`,
          fixes: [
            used.isWritten
              ? safe("Remove pass_threshold", remove(ignored))
              : unsafe("Rename it to similarity_threshold", rename(ignored, "similarity_threshold")),
          ],
        });
      }
      const [file, method] = [check.get("agent_file"), check.get("comparison_method")];
      const extension = /[^/.]\.([a-z]\w*)$/i.exec(knownText(file) ?? "")?.[1];
      if (!extension || READ_AS_PYTHON.includes(extension.toLowerCase())) return;
      if ((method.value !== "ast" && method.value !== "complexity") || check.problems.length > 0) return;
      report({
        at: method.isWritten ? method : file,
        severity: "error",
        message: `${inRow(row, file)}The ${method.isWritten ? "" : "default "}method ${method.value} parses Python, so a .${extension} file scores 0. Use comparison_method: token, or another type of criterion.`,
      });
    },
  },
});
