// Where entries, items, comments and indents lie in a text that is to be edited.

import type { Key, KeyPath } from "../base/key-path.ts";
import { lineEnd, lineStart, type Span } from "../base/text.ts";
import {
  childNode,
  keyNodeOf,
  type MappingNode,
  nodeAt,
  placeOf,
  type SequenceNode,
  type YamlDocument,
  type YamlNode,
} from "./nodes.ts";

export interface Splice extends Span {
  readonly text: string;
}

export type Collection = MappingNode | SequenceNode;

/** An entry of a mapping or an item of a list, from its key or dash to the end of its value. */
export interface Slot extends Span {
  readonly holder: Collection;
  readonly node: YamlNode;
  /** The offset after its `:` or `-`. */
  readonly afterIndicator: number;
}

export function applySplices(text: string, splices: readonly Splice[]): string {
  let result = "";
  let done = 0;
  for (const splice of splices.toSorted((left, right) => left.start - right.start || left.end - right.end)) {
    result += text.slice(done, splice.start) + splice.text;
    done = splice.end;
  }
  return result + text.slice(done);
}

/** How much two texts have in common at each end. Neither cut splits a CRLF or a surrogate pair. */
export function sharedEnds(left: string, right: string): { prefix: number; suffix: number } {
  const shortest = Math.min(left.length, right.length);
  let [prefix, suffix] = [0, 0];
  while (prefix < shortest && left[prefix] === right[prefix]) prefix++;
  if (/[\r\ud800-\udbff]/.test(left.charAt(prefix - 1))) prefix--;
  while (prefix + suffix < shortest && left.at(-1 - suffix) === right.at(-1 - suffix)) suffix++;
  const splits = (text: string): boolean =>
    /^(?:\r\n|.[\udc00-\udfff])/s.test(text.slice(text.length - suffix - 1, text.length - suffix + 1));
  return { prefix, suffix: suffix > 0 && (splits(left) || splits(right)) ? suffix - 1 : suffix };
}

export function insertion(offset: number, text: string): Splice {
  return { start: offset, end: offset, text };
}

export function lineBreakOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

export function isCollection(node: YamlNode | undefined): node is Collection {
  return node?.kind === "mapping" || node?.kind === "sequence";
}

/** Finds what the tree leaves out: colons, dashes, commas, comments and indentation. `text` ends in a line break. */
export class Layout {
  readonly lineBreak: string;
  /** How far the file indents a block. */
  readonly step: number;

  constructor(
    readonly text: string,
    readonly document: YamlDocument,
  ) {
    this.lineBreak = lineBreakOf(text);
    this.step = /^\uFEFF?[\w-]+: *\r?\n( {2,8})\w/m.exec(text)?.[1]?.length ?? 2;
  }

  nodeAt(path: KeyPath): YamlNode | undefined {
    return nodeAt(this.document.root, path);
  }

  slotAt(path: KeyPath): Slot | undefined {
    const holder = this.nodeAt(path.slice(0, -1));
    return isCollection(holder) && path.length > 0 ? this.slotIn(holder, path.at(-1) as Key) : undefined;
  }

  slotIn(holder: Collection, key: Key): Slot | undefined {
    const node = childNode(holder, key);
    if (!node) return undefined;
    const { start, end } = placeOf(node);
    const keyNode = keyNodeOf(holder, key);
    if (keyNode) return { holder, node, start: keyNode.start, end, afterIndicator: this.nextContent(keyNode.end) + 1 };
    if (holder.flow) return { holder, node, start, end, afterIndicator: start };
    const previous = childNode(holder, Number(key) - 1);
    const dash = this.nextContent(previous ? placeOf(previous).end : holder.start);
    return { holder, node, start: dash, end, afterIndicator: dash + 1 };
  }

  column(offset: number): number {
    return offset - lineStart(this.text, offset);
  }

  startsLine(offset: number): boolean {
    return this.text.slice(lineStart(this.text, offset), offset).trim() === "";
  }

  nextLine(offset: number): number {
    const end = lineEnd(this.text, offset);
    return end + (this.text.startsWith("\r\n", end) ? 2 : 1);
  }

  /** The first offset from here on that is neither white space nor in a comment. */
  nextContent(offset: number): number {
    const blank = /(?:\s+|#[^\r\n]*)*/y;
    blank.lastIndex = offset;
    return offset + (blank.exec(this.text)?.[0].length ?? 0);
  }

  /** The end of the last content before an offset. */
  previousContent(offset: number): number {
    const end = this.text.slice(0, offset).trimEnd().length;
    const comment = this.document.comments.find((span) => span.start < end && end <= span.end);
    return comment ? this.previousContent(comment.start) : end;
  }

  lines(lines: readonly string[], column: number): string {
    return lines.map((line) => (line && " ".repeat(column) + line) + this.lineBreak).join("");
  }

  /** The lines of comment right above a key, at its indentation. Those that open the file are about all of it. */
  commentsAbove(key: number): Span | undefined {
    if (!this.startsLine(key)) return undefined;
    const end = lineStart(this.text, key);
    let start = end;
    for (const comment of this.document.comments.toReversed()) {
      const isAligned = this.nextLine(comment.start) === start && this.column(comment.start) === this.column(key);
      if (isAligned && this.startsLine(comment.start)) start = lineStart(this.text, comment.start);
    }
    return start < end && this.text.slice(0, start).trim() !== "" ? { start, end } : undefined;
  }

  /** Puts the comments of a span that is about to go on lines of their own above it. */
  keepComments({ start, end }: Span): Splice {
    const comments = this.document.comments.filter((comment) => start <= comment.start && comment.start < end);
    const line = lineStart(this.text, start);
    const indent = Math.max(0, this.text.slice(line, lineEnd(this.text, line)).search(/\S/));
    const texts = comments.map((comment) => this.text.slice(comment.start, comment.end).trimEnd());
    return insertion(line, this.lines(texts, indent));
  }
}
