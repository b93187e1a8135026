import { callFunction } from "./functions.ts";
import type { Comparator, Expression } from "./tree.ts";
import { compare, EvaluationError, isEqual, isObject, isOrdered, isTrue } from "./values.ts";

/**
 * Gives what Python's `jmespath` gives, or throws an `EvaluationError`. The package's own interpreter does not: there a
 * missing key is less than 1, and `starts_with('a-a', 'a')` is false.
 */
export function evaluate(root: Expression, data: unknown, variables: Readonly<Record<string, unknown>> = {}): unknown {
  const project = (items: unknown, take: Expression): unknown =>
    Array.isArray(items) ? items.map((item) => visit(take, item)).filter((result) => result !== null) : null;

  function visit(node: Expression, value: unknown): unknown {
    switch (node.type) {
      case "Identity":
        return value;
      case "Literal":
        return node.value;
      case "Variable":
        return variables[node.name];
      case "Field":
        return isObject(value) && Object.hasOwn(value, node.name) ? value[node.name] : null;
      case "Index":
        return Array.isArray(value) ? (value.at(node.value) ?? null) : null;
      case "Slice":
        return Array.isArray(value) ? slice(value, node.bounds) : null;
      case "ExpressionReference":
        return (item: unknown) => visit(node.children[0], item);
      case "Function":
        return callFunction(
          node.name,
          node.children.map((child) => visit(child, value)),
        );
      case "MultiSelectList":
        return value === null ? null : node.children.map((child) => visit(child, value));
      case "MultiSelectHash":
        return value === null
          ? null
          : Object.fromEntries(node.children.map((child, index) => [node.keys[index], visit(child, value)]));
    }
    const left = visit(node.children[0], value);
    switch (node.type) {
      case "NotExpression":
        return !isTrue(left);
      case "Flatten":
        return Array.isArray(left) ? left.flat() : null;
      case "Subexpression":
      case "IndexExpression":
      case "Pipe":
        return visit(node.children[1], left);
      case "OrExpression":
        return isTrue(left) ? left : visit(node.children[1], value);
      case "AndExpression":
        return isTrue(left) ? visit(node.children[1], value) : left;
      case "Comparator":
        return holds(node.name, left, visit(node.children[1], value));
      case "Projection":
        return project(left, node.children[1]);
      case "ValueProjection":
        return project(isObject(left) && Object.values(left), node.children[1]);
      case "FilterProjection": {
        const [, take, condition] = node.children;
        return project(Array.isArray(left) && left.filter((item) => isTrue(visit(condition, item))), take);
      }
    }
  }

  return visit(root, data);
}

function holds(comparator: Comparator, left: unknown, right: unknown): boolean | null {
  if (comparator === "EQ" || comparator === "NE") return isEqual(left, right) === (comparator === "EQ");
  if (!isOrdered(left) || !isOrdered(right)) return null;
  const order = compare(left, right);
  return { GT: order > 0, GTE: order >= 0, LT: order < 0, LTE: order <= 0 }[comparator];
}

function slice(items: readonly unknown[], [start, stop, written]: readonly (number | null)[]): unknown[] {
  const step = written ?? 1;
  if (step === 0) throw new EvaluationError("a slice cannot have a step of 0");
  // A backward slice is a forward one over the reversed list.
  const bound = (index: number | null | undefined): number | undefined =>
    typeof index === "number" ? (step < 0 ? -index - 1 : index) : undefined;
  return (step < 0 ? items.toReversed() : items)
    .slice(bound(start), bound(stop))
    .filter((_, index) => index % step === 0);
}
