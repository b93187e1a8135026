import { lineEnd, lineStart, type Span } from "../base/text.ts";
import { type Layout, type Splice, sharedEnds } from "./edit-layout.ts";
import { canBePlain, escaped } from "./edit-write.ts";
import type { ScalarNode } from "./nodes.ts";
import { spanInScalar } from "./scalar-offsets.ts";

/** Rewrites only the part of a text that changes, so that its style, wrapping and escapes stay. */
export function patchScalar(layout: Layout, node: ScalarNode, value: string, inFlow: boolean): Splice | undefined {
  const { datum, style } = node;
  if (datum.type !== "string" || (style === "plain" && !canBePlain(value, inFlow))) return undefined;
  const changed = changedPart(datum.value, value);
  const span = spanInScalar(layout.text, node, changed);
  const piece = escaped(value.slice(changed.start, value.length - (datum.value.length - changed.end)), style);
  if (piece === undefined) return undefined;
  if (!piece.includes("\n")) return { ...span, text: piece };
  if (style !== "block") return undefined;
  const firstLine = lineStart(layout.text, span.start);
  const indent = /^ */.exec(layout.text.slice(firstLine, lineEnd(layout.text, firstLine)))?.[0];
  // Folding swallows one line break of each run.
  const breaks = (run: string): number => run.length + (layout.text[node.start] === ">" ? 1 : 0);
  return { ...span, text: piece.replace(/\n+/g, (run) => layout.lineBreak.repeat(breaks(run)) + indent) };
}

/** The part of `old` that differs, widened to whole words: white space has no sure place in the file. */
function changedPart(old: string, value: string): Span {
  const { prefix, suffix } = value.endsWith(old) ? { prefix: 0, suffix: old.length } : sharedEnds(old, value);
  const before = old.slice(0, prefix).trimEnd();
  const start = Math.max(before.lastIndexOf(" "), before.lastIndexOf("\n")) + 1;
  const end = old.length - suffix;
  return { start, end: end + (/^\s*\S+/.exec(old.slice(end))?.[0].length ?? 0) };
}
