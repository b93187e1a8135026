import type { Key, KeyPath } from "../base/key-path.ts";
import type { Span } from "../base/text.ts";

/** A scalar value with the Python type that it has. `printed` is `str(value)`, where JavaScript would lose it. */
export type Datum =
  | { readonly type: "string" | "binary"; readonly value: string }
  | { readonly type: "int"; readonly value: number; readonly printed?: string }
  | { readonly type: "float"; readonly value: number }
  | { readonly type: "bool"; readonly value: boolean }
  | { readonly type: "date"; readonly value: string; readonly printed: string }
  | { readonly type: "null"; readonly value: null };

export type ScalarStyle = "plain" | "single" | "double" | "block";

/** A node's span covers its content: no anchor, tag, trailing comment or final line break. */
interface Located extends Span {
  /** Where `*name` stands, if the node is reached through one. The span is then that of the anchored node. */
  readonly alias?: Span;
}

export interface ScalarNode extends Located {
  readonly kind: "scalar";
  readonly datum: Datum;
  readonly style: ScalarStyle;
}

export interface SequenceNode extends Located {
  readonly kind: "sequence";
  readonly items: readonly YamlNode[];
  readonly flow: boolean;
}

export interface MappingNode extends Located {
  readonly kind: "mapping";
  /** What PyYAML ends up with: `<<` is applied, and the last of a repeated key has won. */
  readonly entries: ReadonlyMap<string, Entry>;
  readonly flow: boolean;
}

/** The value of a key whose line has a syntax error. */
export interface BrokenNode extends Located {
  readonly kind: "broken";
}

export type YamlNode = ScalarNode | SequenceNode | MappingNode | BrokenNode;

export interface Entry {
  readonly key: ScalarNode;
  readonly value: YamlNode;
}

export interface SyntaxProblem extends Span {
  readonly message: string;
  readonly isOurLimit?: boolean;
}

export interface YamlDocument {
  /** Undefined for an empty text, and for one that is beyond repair. */
  readonly root: YamlNode | undefined;
  readonly problems: readonly SyntaxProblem[];
  readonly repeatedKeys: readonly { readonly lost: Entry; readonly kept: Entry }[];
  readonly comments: readonly Span[];
}

export function childNode(node: YamlNode | undefined, key: Key): YamlNode | undefined {
  if (node?.kind === "mapping") return node.entries.get(String(key))?.value;
  return node?.kind === "sequence" && typeof key === "number" ? node.items[key] : undefined;
}

export function keyNodeOf(holder: YamlNode | undefined, key: Key | undefined): ScalarNode | undefined {
  return holder?.kind === "mapping" ? holder.entries.get(String(key))?.key : undefined;
}

/** Where a node is written: for an alias, that is the alias. */
export function placeOf(node: YamlNode): Span {
  const { start, end } = node.alias ?? node;
  return { start, end };
}

export function nodeAt(root: YamlNode | undefined, path: KeyPath): YamlNode | undefined {
  return path.reduce(childNode, root);
}

export function childKeys(node: YamlNode | undefined): Key[] {
  return node?.kind === "mapping" ? [...node.entries.keys()] : node?.kind === "sequence" ? [...node.items.keys()] : [];
}

export function childNodes(node: YamlNode | undefined): YamlNode[] {
  return childKeys(node).flatMap((key) => childNode(node, key) ?? []);
}

export function lastLeaf(node: YamlNode | undefined): YamlNode | undefined {
  const key = childKeys(node).at(-1);
  return key === undefined ? node : lastLeaf(childNode(node, key));
}

export function toPlain(node: YamlNode | undefined): unknown {
  switch (node?.kind) {
    case "scalar":
      return node.datum.value;
    case "sequence":
      return node.items.map(toPlain);
    case "mapping":
      return Object.fromEntries([...node.entries].map(([key, entry]) => [key, toPlain(entry.value)]));
    default:
      return null;
  }
}
