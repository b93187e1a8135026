// Where a value was written: its file, its layer and its key path.

import { describeFailure, type FileReader, type ReadFailure } from "../base/file-reader.ts";
import type { Key, KeyPath } from "../base/key-path.ts";
import { LIMITS } from "../base/limits.ts";
import { LineIndex, lineEnd, type Span } from "../base/text.ts";
import {
  childKeys,
  childNode,
  keyNodeOf,
  placeOf,
  type ScalarNode,
  type YamlDocument,
  type YamlNode,
} from "../yaml/nodes.ts";
import { parseYaml, unreadable } from "../yaml/parse.ts";
import type { Dialect } from "../yaml/scalars.ts";

export type SourceKind = "task" | "experiment" | "packaged" | "config" | "flags";

/** The five layers, lowest first. A run in task-lint.yaml stands for a command line. */
export type Layer = "default" | "experiment-defaults" | "task" | "variant" | "cli";

/** A parsed text. The path of one that is no file is in angle brackets. */
export class Source {
  readonly root: Origin;
  private index: LineIndex | undefined;

  constructor(
    readonly path: string,
    readonly kind: SourceKind,
    readonly text: string,
    readonly document: YamlDocument = parseYaml(text, dialectOf(kind)),
  ) {
    this.root = new Origin(this, document.root);
  }

  get lines(): LineIndex {
    this.index ??= new LineIndex(this.text);
    return this.index;
  }

  /** The innermost key or item that is written at an offset. */
  originAt(offset: number): Origin {
    let origin = this.root;
    for (let inner = childAt(origin, offset); inner; inner = childAt(origin, offset)) origin = inner;
    return origin;
  }
}

function childAt(holder: Origin, offset: number): Origin | undefined {
  const { node } = holder;
  const keys = node?.kind === "sequence" ? [firstItemReaching(node.items, offset)] : childKeys(node);
  return keys
    .map((key) => holder.child(key))
    .find(({ node, extent }) => node && extent.start <= offset && offset <= extent.end);
}

/** By bisection: a long list may have a finding in every item. */
function firstItemReaching(items: readonly YamlNode[], offset: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (placeOf(items[middle] as YamlNode).end < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function parseFile(text: string, isUtf8: boolean, kind?: SourceKind): YamlDocument {
  if (text.includes("\0") && /^.{0,4}\0.\0.\0/s.test(text))
    return unreadable({ start: 0, end: 1, message: "The file is UTF-16. Save it as UTF-8." });
  if (isUtf8) return parseYaml(text, dialectOf(kind));
  const start = Math.max(0, text.indexOf("\uFFFD"));
  return unreadable({ start, end: start + 1, message: "This character is not UTF-8. Save the file as UTF-8." });
}

function dialectOf(kind: SourceKind | undefined): Dialect {
  return kind === "config" ? "yaml-1.2" : "pyyaml";
}

export function readSource(reader: FileReader, path: string, kind: SourceKind): Source | ReadFailure {
  const content = reader.read(path, LIMITS.yamlBytes);
  return content.failure ?? new Source(path, kind, content.text, parseFile(content.text, content.isUtf8, kind));
}

export function cannotRead(path: string, failure: ReadFailure): string {
  return `${path} ${describeFailure(failure, LIMITS.yamlBytes)}.`;
}

/** A place in a source, by key path. Without a node, it is where a missing key would go. */
export class Origin {
  constructor(
    readonly source: Source,
    readonly node: YamlNode | undefined,
    readonly parent?: Origin,
    readonly key?: Key,
  ) {}

  child(key: Key): Origin {
    return new Origin(this.source, childNode(this.node, key), this, key);
  }

  get path(): KeyPath {
    return this.parent && this.key !== undefined ? [...this.parent.path, this.key] : [];
  }

  get keyNode(): ScalarNode | undefined {
    return keyNodeOf(this.parent?.node, this.key);
  }

  get layer(): Layer {
    const { kind } = this.source;
    if (kind === "experiment") return this.path[0] === "variants" ? "variant" : "experiment-defaults";
    return kind === "task" ? "task" : kind === "packaged" ? "default" : "cli";
  }

  /** What to underline: a key with its value if they share a line, else the key, else the first line. */
  get span(): Span {
    const { keyNode, source } = this;
    const node = this.node?.alias ?? this.node;
    if (!node) return this.parent?.keySpan ?? { start: 0, end: 0 };
    const { start } = keyNode ?? node;
    // The search stops at the node's end, since a file saved as JSON may be one long line.
    const end = lineEnd(source.text.slice(0, node.end), start);
    const isOnOneLine = end === node.end && end > start;
    return { start, end: keyNode && !isOnOneLine ? keyNode.end : end };
  }

  /** From the key to the end of the value. */
  get extent(): Span {
    const { start, end } = this.node?.alias ?? this.node ?? this.span;
    return { start: this.keyNode?.start ?? start, end };
  }

  get keySpan(): Span {
    const { start, end } = this.keyNode ?? this.span;
    return { start, end };
  }
}
