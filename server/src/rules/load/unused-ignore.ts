import { listOf } from "../../base/words.ts";
import { unsafe } from "../fix.ts";
import { defineRule } from "../rule.ts";

export const unusedIgnore = defineRule({
  id: "unused-ignore",
  severity: "warning",
  summary: "An ignore comment suppresses nothing.",
  docs: {
    why: "Left in place, it would hide a later, real finding. It is not reported for a rule that is off, while the file or its experiment does not load, for a rule that depends on the harness where none is declared, for one that compares tasks where only a part of the suite is seen, nor when flags replace the runs that the config declares.",
    fix: "Unsafe: takes the rule out of the comment, and the comment away with its last rule. A launch that task-lint was not told of may still need it.",
    bad: "tags: [smoke] # task-lint: ignore[invalid-value] once upper case",
    good: "tags: [smoke]",
  },
  on: {
    ignore({ comment: { at }, unused }, { report }) {
      if (unused.length > 0)
        report({
          at,
          message: `Nothing here is reported by ${listOf(unused, "or")}. Remove it from the comment.`,
          fixes: [
            unsafe("Remove the unused ignore", { op: "unignore", file: at.file, start: at.start, rules: unused }),
          ],
        });
    },
  },
});
