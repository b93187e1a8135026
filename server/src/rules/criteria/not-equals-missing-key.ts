import { type Key, type KeyPath, startsWithPath } from "../../base/key-path.ts";
import type { Criterion } from "../../framework/fields/criteria.ts";
import type { Setting } from "../../framework/setting.ts";
import { perFile, type TaskSubject } from "../../project/subject.ts";
import type { Expression } from "../../syntax/jmespath/tree.ts";
import { defineRule } from "../rule.ts";
import { type Assertion, assertionsOf } from "./assertions.ts";
import { gates } from "./grading.ts";

export const notEqualsMissingKey = defineRule({
  id: "not-equals-missing-key",
  severity: "warning",
  summary: "`not_equals` passes when the key is missing.",
  docs: {
    why: 'A missing key gives null, and null differs from every other value. With `expected: ""`, which is meant as "is filled in", that is a warning: use `regex` with `\\S`. With another value it is info. The rule is silent where another assertion on the file fails without the key, or a schema may.',
    bad: `
      success_criteria:
        - type: json_check
          description: Has an id.
          path: out.json
          assertions: [{ expression: job.id, operator: not_equals, expected: "" }]`,
    good: String.raw`
      success_criteria:
        - type: json_check
          description: Has an id.
          path: out.json
          assertions: [{ expression: job.id, operator: regex, expected: '\S' }]`,
  },
  on: {
    criterion({ criterion, task }, { report }) {
      for (const { operator, expected, tree } of assertionsOf(criterion)) {
        const path = operator.value === "not_equals" && expected.isSet && tree ? keyPathOf(tree) : undefined;
        if (!path?.length) continue;
        const written = writtenChecksOf(task);
        const own = written[Number(criterion.origin.key)];
        const others = written.filter((other) => other !== own && other.file === own?.file && other.isGating);
        const isCovered = [checkOf(criterion), ...others].some(
          ({ hasSchema, assertions }) => hasSchema || assertions.some((sibling) => failsWithout(sibling, path)),
        );
        if (isCovered) continue;
        const isBlank = expected.value === "";
        report({
          at: operator,
          severity: isBlank ? "warning" : "info",
          message: `A missing key gives null, which passes not_equals too. ${isBlank ? "To ask for a text that is filled in, use regex with expected: '\\S'." : "Add an exists assertion if the key has to be there."}`,
        });
      }
    },
  },
});

function checkOf(criterion: Setting<Criterion>): { hasSchema: boolean; assertions: readonly Assertion[] } {
  return { hasSchema: criterion.child("json_schema").isSet, assertions: assertionsOf(criterion) };
}

/** As written, since each criterion may have an instance for every one of many rows. */
const writtenChecksOf = perFile(({ task, framework }: TaskSubject) =>
  task.view
    .get("success_criteria")
    .items()
    .map((criterion) => ({
      ...checkOf(criterion),
      file: criterion.child("path").value,
      isGating: gates(criterion, framework.release),
    })),
);

/** The keys of an expression that is nothing but keys and indexes. */
function keyPathOf(node: Expression): Key[] | undefined {
  if (node.type === "Field" || node.type === "Index") return [node.type === "Field" ? node.name : node.value];
  if (node.type === "Identity") return [];
  if (node.type !== "Subexpression" && node.type !== "IndexExpression" && node.type !== "Pipe") return undefined;
  const [left, right] = node.children.map(keyPathOf);
  return left && right && [...left, ...right];
}

/** True also where that cannot be told. */
function failsWithout({ tree, operator, expected }: Assertion, path: KeyPath): boolean {
  if (!tree) return true;
  const own = keyPathOf(tree);
  if (!own) return mentions(tree, path);
  if (!startsWithPath(own, path)) return false;
  if (operator.value === "equals" || operator.value === "not_equals")
    return expected.isSet === (operator.value === "equals");
  return operator.value !== "type" || expected.value !== "null";
}

function mentions(node: Expression, path: KeyPath): boolean {
  if (node.type === "Literal") return node.value === path.at(-1);
  const own = keyPathOf(node);
  return own ? startsWithPath(own, path) : "children" in node && node.children.some((child) => mentions(child, path));
}
