import { memoized, memoizedLately } from "../../base/collections.ts";
import type { Criterion, CriterionOf } from "../../framework/fields/criteria.ts";
import type { Setting } from "../../framework/setting.ts";
import { FUNCTIONS } from "../../syntax/jmespath/functions.ts";
import { parseExpression } from "../../syntax/jmespath/parse.ts";
import { type Expression, ExpressionError } from "../../syntax/jmespath/tree.ts";
import type { JsonType } from "../../syntax/jmespath/values.ts";
import { knownText } from "./rows.ts";

type Written = CriterionOf<"json_check">["assertions"][number];

export interface Assertion {
  readonly expression: Setting<string>;
  readonly operator: Setting<Written["operator"]>;
  readonly expected: Setting;
  /** Unset where the expression is invalid or not known. */
  readonly tree?: Expression;
  readonly error?: ExpressionError;
}

/** Empty for a criterion that is no json_check. */
export function assertionsOf(criterion: Setting<Criterion>): readonly Assertion[] {
  return criterion.as("json_check")?.get("assertions").items().map(parsedAssertion) ?? [];
}

const parsedExpression = memoizedLately(parseExpression);
const parsedAssertion = memoized(readAssertion);

function readAssertion(assertion: Setting<Written>): Assertion {
  const expression = assertion.get("expression");
  const text = knownText(expression);
  const result = text === undefined ? undefined : parsedExpression(text);
  return {
    expression,
    operator: assertion.get("operator"),
    expected: assertion.child("expected"),
    ...(result instanceof ExpressionError ? { error: result } : { tree: result }),
  };
}

/** The part of an expression that gives its result. */
export function lastStep(node: Expression): Expression {
  return node.type === "Pipe" || node.type === "Subexpression" ? lastStep(node.children[1]) : node;
}

/** The type of every result but null, where the expression alone tells. */
export function resultType(expression: Expression): JsonType | undefined {
  const node = lastStep(expression);
  if (node.type === "Function") return FUNCTIONS.get(node.name)?.gives;
  if (node.type === "AndExpression" || node.type === "OrExpression")
    return node.children.every((child) => resultType(child) === "boolean") ? "boolean" : undefined;
  return node.type === "Comparator" || node.type === "NotExpression" ? "boolean" : undefined;
}
