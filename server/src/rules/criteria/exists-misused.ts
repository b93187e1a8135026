import type { Expression } from "../../syntax/jmespath/tree.ts";
import { defineRule } from "../rule.ts";
import { assertionsOf, lastStep, resultType } from "./assertions.ts";

export const existsMisused = defineRule({
  id: "exists-misused",
  severity: "warning",
  summary: "`exists` passes on a result that means no.",
  docs: {
    why: "`exists` only asks that the result is not null, and ignores `expected`. A filter that finds nothing gives `[]`, its length is 0, and a comparison or `contains()` that fails gives false: all of these exist. A filter that ends in `| [0]` gives null when it finds nothing, and is fine.",
    bad: `
      success_criteria:
        - type: json_check
          description: A job is done.
          path: out.json
          assertions: [{ expression: "jobs[?state == 'done']", operator: exists }]`,
    good: `
      success_criteria:
        - type: json_check
          description: A job is done.
          path: out.json
          assertions: [{ expression: "jobs[?state == 'done'] | [0]", operator: exists }]`,
  },
  on: {
    criterion({ criterion }, { report }) {
      for (const { operator, expected, tree } of assertionsOf(criterion)) {
        if (operator.value !== "exists") continue;
        if (expected.value === false) {
          const message =
            "exists ignores expected, so this passes when the value is there. To ask for its absence, use equals with expected: null.";
          report({ at: expected, message });
        } else {
          const message = tree && whyItExists(tree);
          if (message) report({ at: operator, message });
        }
      }
    },
  },
});

function whyItExists(tree: Expression): string | undefined {
  const step = lastStep(tree);
  if (resultType(step) === "boolean")
    return "This expression gives true or false, and false exists too, so the assertion passes either way. Use equals with expected: true.";
  if (isFiltered(step))
    return "A filter that finds nothing gives [], which exists, so the assertion passes either way. End the expression with | [0].";
  const counted = step.type === "Function" && step.name === "length" ? step.children[0] : undefined;
  if (counted && isFiltered(counted.type === "Identity" && tree.type === "Pipe" ? tree.children[0] : counted))
    return "A filter that finds nothing has the length 0, which exists, so the assertion passes either way. Use gt with expected: 0.";
  return undefined;
}

function isFiltered(expression: Expression): boolean {
  const node = lastStep(expression);
  if (node.type === "Projection") return node.children.some(isFiltered);
  return node.type === "Flatten" ? isFiltered(node.children[0]) : node.type === "FilterProjection";
}
