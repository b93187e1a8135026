import { asLiteral, mistakenKeys } from "../../syntax/jmespath/mistaken-keys.ts";
import { defineRule } from "../rule.ts";
import { assertionsOf } from "./assertions.ts";
import { inRow, rewrite } from "./rows.ts";

export const jmespathFieldAsLiteral = defineRule({
  id: "jmespath-field-as-literal",
  severity: "warning",
  summary: "An expression compares with a key where a value is meant.",
  docs: {
    why: 'In JMESPath `"done"`, `true` and `false` are names of keys. No such key exists, so the comparison is with null. A text takes single quotes, and a boolean backticks. The rule is silent on other bare names, on a quoted key that is compared with a literal, and on `null`, which works by accident.',
    bad: `
      success_criteria:
        - type: json_check
          description: One job is done.
          path: out.json
          assertions:
            - expression: length(jobs[?state == "done"])
              expected: 1`,
    good: `
      success_criteria:
        - type: json_check
          description: One job is done.
          path: out.json
          assertions:
            - expression: length(jobs[?state == 'done'])
              expected: 1`,
    fix: "Unsafe: writes `'done'` or `` `true` ``.",
  },
  on: {
    criterion({ criterion, row }, { report }) {
      for (const { expression: at, tree } of assertionsOf(criterion)) {
        const fields = tree ? mistakenKeys(tree) : [];
        const [first] = fields;
        if (!first) continue;
        const text = at.value ?? "";
        const mended = fields.reduceRight(
          (whole, field) => whole.slice(0, field.span.start) + asLiteral(field) + whole.slice(field.span.end),
          text,
        );
        report({
          at,
          within: first.span,
          message: `${inRow(row, at)}JMESPath reads ${text.slice(first.span.start, first.span.end)} as the name of a key, so this compares with null. Write ${asLiteral(first)}.`,
          fixes: rewrite("Write it as a literal", at, mended),
        });
      }
    },
  },
});
