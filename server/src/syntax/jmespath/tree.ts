import type { Span } from "../../base/text.ts";

export type Comparator = "EQ" | "NE" | "GT" | "GTE" | "LT" | "LTE";

type Pair = readonly [Expression, Expression];

/** A parsed expression, with the place of each name. */
export type Expression =
  | { readonly type: "Field"; readonly name: string; readonly isQuoted: boolean; readonly span: Span }
  | { readonly type: "Literal"; readonly value: unknown; readonly span: Span }
  | { readonly type: "Variable"; readonly name: string }
  | { readonly type: "Identity" }
  | { readonly type: "Index"; readonly value: number }
  | { readonly type: "Slice"; readonly bounds: readonly (number | null)[] }
  | { readonly type: "Function"; readonly name: string; readonly span: Span; readonly children: readonly Expression[] }
  | { readonly type: "Comparator"; readonly name: Comparator; readonly children: Pair }
  | { readonly type: "Subexpression" | "IndexExpression" | "Pipe"; readonly children: Pair }
  | { readonly type: "Projection" | "ValueProjection" | "OrExpression" | "AndExpression"; readonly children: Pair }
  /** The list, what is taken from each item, and the condition. */
  | { readonly type: "FilterProjection"; readonly children: readonly [Expression, Expression, Expression] }
  | { readonly type: "Flatten" | "NotExpression" | "ExpressionReference"; readonly children: readonly [Expression] }
  | { readonly type: "MultiSelectList"; readonly children: readonly Expression[] }
  | { readonly type: "MultiSelectHash"; readonly keys: readonly string[]; readonly children: readonly Expression[] };

export class ExpressionError extends Error {
  constructor(
    message: string,
    readonly span: Span,
    /** Set where the expression may be valid. */
    readonly code?: "too-large",
  ) {
    super(message);
  }
}

/** Every node, outer ones first. */
export function subexpressions(node: Expression): Expression[] {
  return [node, ...("children" in node ? node.children.flatMap(subexpressions) : [])];
}
