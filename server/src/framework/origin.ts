import { describeFailure, type FileReader, type ReadFailure } from "../base/file-reader.ts";
import type { Key, KeyPath } from "../base/key-path.ts";
import { LIMITS } from "../base/limits.ts";
import { LineIndex, lineEnd, type Span } from "../base/text.ts";
import { childKeys, childNode, type ScalarNode, type YamlDocument, type YamlNode } from "../yaml/nodes.ts";
import { parseYaml, unreadable } from "../yaml/parse.ts";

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
    readonly document: YamlDocument = parseYaml(text, kind === "config" ? "yaml-1.2" : "pyyaml"),
  ) {
    this.root = new Origin(this, document.root);
  }

  get lines(): LineIndex {
    this.index ??= new LineIndex(this.text);
    return this.index;
  }

  /** The innermost key or item that is written at an offset. */
  originAt(offset: number): Origin {
    for (let origin = this.root; ; ) {
      const holder = origin;
      const inner = childKeys(holder.node)
        .map((key) => holder.child(key))
        .find(({ extent }) => extent.start <= offset && offset <= extent.end);
      if (!inner) return holder;
      origin = inner;
    }
  }
}

export function parseFile(text: string, isUtf8: boolean, kind?: SourceKind): YamlDocument {
  if (isUtf8 && !text.includes("\0")) return parseYaml(text, kind === "config" ? "yaml-1.2" : "pyyaml");
  if (/^.{0,4}\0.\0.\0/s.test(text))
    return unreadable({ start: 0, end: 1, message: "The file is UTF-16. Save it as UTF-8." });
  if (isUtf8) return parseYaml(text);
  const start = Math.max(0, text.indexOf("\uFFFD"));
  return unreadable({ start, end: start + 1, message: "This character is not UTF-8. Save the file as UTF-8." });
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
    const holder = this.parent?.node;
    return holder?.kind === "mapping" ? holder.entries.get(String(this.key))?.key : undefined;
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
    const endOfLine = lineEnd(source.text, start);
    if (node.end <= endOfLine && node.end > start) return { start, end: node.end };
    return keyNode ? { start, end: keyNode.end } : { start, end: Math.min(Math.max(node.end, start), endOfLine) };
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
