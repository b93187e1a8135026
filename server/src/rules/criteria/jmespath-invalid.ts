import { parseExpression } from "../../syntax/jmespath/parse.ts";
import { ExpressionError } from "../../syntax/jmespath/tree.ts";
import { defineRule } from "../rule.ts";
import { assertionsOf } from "./assertions.ts";
import { inRow, rewrite } from "./rows.ts";

/** Texts in quotes, which stay; a root sign; a key that needs quotes; a number that needs backticks. */
const MENDABLE =
  /(["'`])(?:\\.|(?!\1)[^\\])*\1|^(\s*(?:\$?\.(?=[\w"[])|\$(?=\[)))|((?:[@$]|\b)[A-Za-z_]\w*(?:-\w+)*)|(?<=[=<>,(]\s*)(-?\d+(?:\.\d+)?)(?!\w)/gs;

export const jmespathInvalid = defineRule({
  id: "jmespath-invalid",
  severity: "error",
  summary: "An assertion's expression is not valid JMESPath.",
  docs: {
    why: "An expression is compiled only at grading, and its assertion then fails. JMESPath is not jq or JSONPath: it has no leading `.` or `$.`, a key with `-` needs double quotes, and a number needs backticks. Unknown functions and wrong numbers of arguments fail in the same way. A bare word in backticks is a text, and is fine.",
    bad: `
      success_criteria:
        - type: json_check
          description: Exits cleanly.
          path: out.json
          assertions: [{ expression: result.exit-code, expected: 0 }]`,
    good: `
      success_criteria:
        - type: json_check
          description: Exits cleanly.
          path: out.json
          assertions: [{ expression: 'result."exit-code"', expected: 0 }]`,
    fix: "Unsafe: quotes the key, puts the number in backticks, or drops the leading `$.`, if that makes the expression valid.",
  },
  on: {
    criterion({ criterion, row }, { report }) {
      for (const { expression: at, error } of assertionsOf(criterion)) {
        if (error?.code) report({ at, severity: "info", message: `This expression is not checked: ${error.message}.` });
        if (!error || error.code) continue;
        const mended = mend(at.value ?? "");
        report({
          at,
          within: error.span,
          message: `${inRow(row, at)}This is not JMESPath: ${error.message}. The task loads, and the assertion fails after the agent has run.${mended ? ` Write ${mended}` : ""}`,
          fixes: rewrite("Write it as JMESPath", at, mended),
        });
      }
    },
  },
});

function mend(text: string): string | undefined {
  const mended = text.replace(MENDABLE, (whole, _quote, root?: string, key?: string, number?: string) => {
    if (root) return "";
    return number ? `\`${number}\`` : key && /\W/.test(key) ? `"${key}"` : whole;
  });
  return parseExpression(mended) instanceof ExpressionError ? undefined : mended;
}
