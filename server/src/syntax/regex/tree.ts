import type { Span } from "../../base/text.ts";

/** The values of Python's `re` flags. */
export const Flag = {
  ignoreCase: 2,
  locale: 4,
  multiline: 8,
  dotAll: 16,
  unicode: 32,
  verbose: 64,
  ascii: 256,
} as const;

export type Category = "d" | "D" | "s" | "S" | "w" | "W";

export type SetItem = Span & ({ kind: "range"; from: number; to: number } | { kind: "category"; name: Category });

export type GroupKind = "capture" | "plain" | "atomic" | "ahead" | "not-ahead" | "behind" | "not-behind";

/** The fewest and the most characters that something can match. */
export interface Width {
  readonly min: number;
  readonly max: number;
}

/** Spans are offsets into the pattern. `flags` are those in force at the node. */
export type RegexNode = Span & { readonly flags: number } & (
    | { kind: "literal"; code: number }
    | { kind: "any" }
    | { kind: "category"; name: Category }
    | { kind: "set"; negated: boolean; items: SetItem[] }
    | { kind: "anchor"; name: "^" | "$" | "A" | "Z" | "b" | "B" }
    | { kind: "group"; type: GroupKind; index?: number; branches: Branch[] }
    | { kind: "repeat"; min: number; max: number; mode: "greedy" | "lazy" | "possessive"; body: RegexNode }
    | { kind: "backreference"; index: number; width: Width }
    | { kind: "conditional"; index: number; branches: Branch[] }
  );

/** One alternative: nodes that match one after the other. */
export type Branch = RegexNode[];

export interface Regex {
  readonly branches: Branch[];
  readonly flags: number;
  readonly groupCount: number;
  readonly groupNames: ReadonlyMap<string, number>;
}

export class RegexError extends Error {
  constructor(
    message: string,
    readonly span: Span,
    /** Set for the errors that a caller treats on their own. */
    readonly code?: "late-flags" | "bad-flags" | "too-deep" | "unknown-group-name",
  ) {
    super(message);
  }
}

export function isLookaround(node: RegexNode): boolean {
  return node.kind === "group" && (node.type.endsWith("ahead") || node.type.endsWith("behind"));
}

export function branchesOf(node: RegexNode): readonly Branch[] {
  return node.kind === "repeat" ? [[node.body]] : "branches" in node ? node.branches : [];
}

/** Every node, outer ones first. */
export function allNodes(branches: readonly Branch[], found: RegexNode[] = []): RegexNode[] {
  for (const branch of branches) {
    for (const node of branch) {
      found.push(node);
      if (node.kind === "repeat" || "branches" in node) allNodes(branchesOf(node), found);
    }
  }
  return found;
}
