import { lineEnd, lineStart, type Span } from "../../base/text.ts";
import { type Origin, Source } from "../../framework/origin.ts";
import { closersOf } from "../../yaml/closers.ts";
import type { ScalarNode, ScalarStyle } from "../../yaml/nodes.ts";
import { thinnedOut } from "./thin-out.ts";

/** The scalar that is being typed. */
export interface Cursor {
  /** Its place in a mended copy of the file. A lone word is read as a key, though it may be an item of a list. */
  readonly origin: Origin;
  readonly isKey: boolean;
  /** The scalar without its quotes, in the real text. */
  readonly span: Span;
  readonly offset: number;
  /** From the start of the scalar to the cursor. */
  readonly typed: string;
  readonly style: ScalarStyle;
  readonly inFlow: boolean;
  /** The word is a key that has no colon yet. */
  readonly lacksColon: boolean;
  /** The word starts an item of a list, and has no dash yet. */
  readonly lacksDash: boolean;
}

/** Stands at the cursor, so that even an empty place holds a scalar. It is a private-use character. */
const MARK = "\uE000";
const LONE_WORD = /^ *(?:- +)*(?!-)([^\s:#'"[\]{},]*)$/;

/**
 * Half-typed YAML does not parse, or parses as something else. So the line is finished in each way that its author may
 * mean, and the first reading that has a scalar at the cursor is taken.
 */
export function cursorAt(source: Source, offset: number): Cursor | undefined {
  const text = thinnedOut(source, offset);
  const endOfLine = lineEnd(text, offset);
  const wordEnd = offset + (/^[\w./-]*/.exec(text.slice(offset, endOfLine))?.[0].length ?? 0);
  const word = LONE_WORD.exec(text.slice(lineStart(text, offset), offset))?.[1];
  const [before, marked] = [text.slice(0, offset), MARK + text.slice(offset, wordEnd)];
  const isLone = word !== undefined && /^\s*(?:#.*)?$/.test(text.slice(wordEnd, endOfLine));
  const dashed = `${text.slice(0, offset - (word?.length ?? 0))}- ${word}`;
  // What stands before the word and after it: as a key, a key in a new item, a value, a key before another in braces.
  const readings = [
    ...(isLone
      ? [
          [before, ": "],
          [dashed, ": "],
        ]
      : []),
    [before, ""],
    [before, ": ,"],
  ] as const;
  const read = (rest: string): Cursor | undefined => {
    for (const [head, tail] of readings) {
      const cursor = locate(source, head + marked + tail + rest, offset, head.length - offset);
      if (cursor) return cursor;
    }
    return undefined;
  };
  const asIs = read(text.slice(wordEnd));
  if (asIs && isSound(asIs)) return asIs;
  const closers = closersOf(text.slice(sectionStart(text, offset), offset) + MARK);
  const closed = closers === "" ? undefined : read(closers + text.slice(endOfLine));
  return closed && (!asIs || isSound(closed)) ? closed : asIs;
}

function isSound({ origin }: Cursor): boolean {
  return origin.source.document.problems.length === 0;
}

/** The start of the last line that has a key at the margin. */
function sectionStart(text: string, offset: number): number {
  let start = lineStart(text, offset);
  while (start > 1 && !/\w/.test(text.charAt(start))) start = lineStart(text, start - 1);
  return start;
}

/** `shift` is how much the mended text has gained before the cursor. */
function locate({ path, kind, text }: Source, mended: string, offset: number, shift: number): Cursor | undefined {
  const mark = offset + shift;
  const origin = new Source(path, kind, mended).originAt(mark);
  const holdsMark = (node: ScalarNode | undefined): node is ScalarNode =>
    node !== undefined && node.start <= mark && mark < node.end;
  const isKey = holdsMark(origin.keyNode);
  const node = isKey ? origin.keyNode : origin.node?.kind === "scalar" ? origin.node : undefined;
  if (!holdsMark(node)) return undefined;
  const quote = node.style === "single" || node.style === "double" ? 1 : 0;
  const span = { start: node.start - shift + quote, end: node.end - shift - MARK.length - quote };
  const runsIntoNextKey = isKey && !quote && /\s/.test(text.slice(span.start, span.end));
  if (span.start > offset || span.end < offset || runsIntoNextKey) return undefined;
  const holder = origin.parent?.node;
  return {
    origin,
    isKey,
    span,
    offset,
    typed: text.slice(span.start, offset),
    style: node.style,
    inFlow: holder !== undefined && "flow" in holder && holder.flow,
    lacksColon: isKey && !quote && !/^ *:/.test(text.slice(span.end, lineEnd(text, span.end))),
    lacksDash: shift > 0,
  };
}
