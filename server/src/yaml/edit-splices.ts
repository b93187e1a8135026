// Turns one change of the data into small replacements in the text.

import type { Key, KeyPath } from "../base/key-path.ts";
import { lineEnd, lineStart, type Span } from "../base/text.ts";
import { type Collection, insertion, type Layout, type Slot, type Splice } from "./edit-layout.ts";
import { patchScalar } from "./edit-scalar.ts";
import { block, entryLines, flowPair, inline, isMapping, itemLines, Verbatim } from "./edit-write.ts";
import { childKeys, keyNodeOf, type MappingNode, placeOf, type SequenceNode, type YamlNode } from "./nodes.ts";

/** The ways to write one change, the most faithful first. The caller takes the first that reads back as intended. */
export type Attempts = Generator<readonly Splice[]>;

export function nested(path: KeyPath, value: unknown): unknown {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value);
}

/** The longest start of `path` that is written. */
export function writtenPart(layout: Layout, path: KeyPath): KeyPath {
  return path.length === 0 || layout.nodeAt(path) ? path : writtenPart(layout, path.slice(0, -1));
}

export function* setAt(layout: Layout, path: KeyPath, value: unknown): Attempts {
  const written = writtenPart(layout, path);
  const [key, ...below] = path.slice(written.length);
  const node = layout.nodeAt(written);
  const slot = layout.slotAt(written);
  if (key !== undefined && node?.kind === "mapping") yield* addEntry(layout, node, String(key), nested(below, value));
  else if (slot) yield* replaceValue(layout, slot, nested(path.slice(written.length), value));
}

function* replaceValue(layout: Layout, slot: Slot, value: unknown): Attempts {
  const { node, holder, afterIndicator, end } = slot;
  const scalar = node.kind === "scalar" && !node.alias ? node : undefined;
  const patch = scalar && typeof value === "string" && patchScalar(layout, scalar, value, holder.flow);
  if (patch) yield [patch];
  const { head, body } = block(value, layout.step);
  const span = { start: afterIndicator, end };
  const staysFlow = holder.flow || ("flow" in node && node.flow && childKeys(node).length > 0);
  if (body.length > 0 && !staysFlow) {
    const lines = layout.lines(body, layout.column(slot.start));
    yield [layout.keepComments(span), { ...span, text: head }, insertion(layout.nextLine(end), lines)];
  }
  const text = inline(value, holder.flow, styleOf(node));
  const place = placeOf(node);
  if (place.start < place.end && place.end <= lineEnd(layout.text, afterIndicator)) yield [{ ...place, text }];
  yield [layout.keepComments(span), { ...span, text: ` ${text}` }];
}

function* addEntry(layout: Layout, mapping: MappingNode, key: string, value: unknown): Attempts {
  const pair = flowPair(key, value);
  if (mapping.alias) {
    const { start, end } = mapping.alias;
    yield [{ start, end, text: `{ <<: ${layout.text.slice(start, end)}, ${pair} }` }];
  } else if (mapping.flow) yield appendInFlow(layout, mapping, pair);
  else {
    yield appendLines(layout, mapping, entryLines(key, value, layout.step));
    yield appendLines(layout, mapping, [pair]);
  }
}

export function* addItem(layout: Layout, list: SequenceNode, at: "start" | "end", value: unknown): Attempts {
  const first = layout.slotIn(list, 0);
  const neighbour = list.items.at(at === "start" ? 0 : -1);
  const text = inline(value, list.flow, styleOf(neighbour));
  if (list.flow) {
    if (!first || at === "end") yield appendInFlow(layout, list, text);
    else yield [insertion(first.start, `${text},${separatorBefore(layout, first.start)}`)];
    return;
  }
  const isOneLine = !isMapping(value) || (neighbour?.kind === "mapping" && neighbour.flow);
  for (const lines of [...(isOneLine ? [] : [itemLines(value, layout.step)]), [`- ${text}`]]) {
    if (!first || at === "end") yield appendLines(layout, list, lines);
    else yield [insertion(lineStart(layout.text, first.start), layout.lines(lines, layout.column(first.start)))];
  }
}

/** `keepsComments` is false where they travel with the text. */
export function* removeAt(layout: Layout, path: KeyPath, keepsComments = true): Attempts {
  const slot = layout.slotAt(path);
  if (!slot) return;
  const { holder } = slot;
  const emptied = childKeys(holder).length === 1 && layout.slotAt(path.slice(0, -1));
  const span = holder.flow ? flowSpan(layout, slot) : blockSpan(layout, slot);
  const removal = [...(keepsComments ? [layout.keepComments(span)] : []), { ...span, text: "" }];
  if (emptied && !holder.alias) {
    const empty = holder.kind === "mapping" ? {} : [];
    // A block with nothing left in it would be null.
    if (!holder.flow) yield [...removal, insertion(emptied.afterIndicator, ` ${inline(empty, false)}`)];
    yield* replaceValue(layout, emptied, empty);
  }
  yield removal;
}

export function* renameAt(layout: Layout, path: KeyPath, name: string): Attempts {
  const key = keyNodeOf(layout.nodeAt(path.slice(0, -1)), path.at(-1));
  if (key) yield [{ ...placeOf(key), text: inline(name, true, key.style) }];
}

/** Puts another entry where one stands. */
export function* replaceEntry(layout: Layout, slot: Slot, key: Key, value: unknown): Attempts {
  const { start, end, holder } = slot;
  if (holder.flow) yield [{ start, end, text: flowPair(String(key), value) }];
  else {
    const lines = layout.lines(entryLines(String(key), value, layout.step), layout.column(start));
    yield [{ start, end: layout.nextLine(end), text: lines.trimStart() }];
  }
}

/** A value's own text, with the comments in it and after it. */
export function verbatim(layout: Layout, { start, end, holder, afterIndicator }: Slot): Verbatim {
  const text = layout.text.slice(afterIndicator, holder.flow ? end : lineEnd(layout.text, end));
  const [head = "", ...body] = text.split(/\r\n?|\n/);
  const indent = new RegExp(`^ {0,${layout.column(start)}}`);
  return new Verbatim(
    head,
    body.map((line) => line.replace(indent, "")),
  );
}

function styleOf(node: YamlNode | undefined): "single" | "double" | undefined {
  if (node?.kind === "sequence") return styleOf(node.items[0]);
  return node?.kind === "scalar" && (node.style === "single" || node.style === "double") ? node.style : undefined;
}

function appendLines(layout: Layout, holder: Collection, lines: readonly string[]): Splice[] {
  const column = layout.column(layout.nextContent(holder.start));
  return [insertion(endOfBlock(layout, holder.end, column), layout.lines(lines, column))];
}

/** Comments that are indented deeper belong to the value above them. */
function endOfBlock(layout: Layout, end: number, column: number): number {
  const next = layout.nextLine(end);
  const line = layout.text.slice(next, lineEnd(layout.text, next));
  return line.search(/\S/) > column ? endOfBlock(layout, next, column) : next;
}

function appendInFlow(layout: Layout, holder: Collection, text: string): Splice[] {
  const close = holder.end - 1;
  const end = layout.previousContent(close);
  const lastKey = childKeys(holder).at(-1);
  const last = lastKey === undefined ? undefined : layout.slotIn(holder, lastKey);
  if (!last) return [insertion(end, holder.kind === "mapping" && end === close ? ` ${text} ` : text)];
  const hasComma = layout.text[end - 1] === ",";
  const [before, after] = hasComma ? ["", ","] : [",", ""];
  if (!layout.startsLine(last.start) || !layout.startsLine(close)) return [insertion(end, `${before} ${text}${after}`)];
  return [
    insertion(end, before),
    insertion(layout.nextLine(end), layout.lines([text + after], layout.column(last.start))),
  ];
}

function separatorBefore(layout: Layout, offset: number): string {
  return layout.startsLine(offset) ? layout.lineBreak + " ".repeat(layout.column(offset)) : " ";
}

function blockSpan(layout: Layout, { start, end }: Slot): Span {
  // After a dash, the next key moves up to take its place.
  if (!layout.startsLine(start)) return { start, end: layout.nextContent(end) };
  const lines = { start: lineStart(layout.text, start), end: layout.nextLine(end) };
  const isBlank = (offset: number): boolean => /^ *$/.test(layout.text.slice(offset, lineEnd(layout.text, offset)));
  const previous = lineStart(layout.text, lines.start - layout.lineBreak.length);
  const holdsComment = layout.keepComments(lines).text !== "";
  // A paragraph of its own takes one of the blank lines around it along.
  return previous > 0 && !holdsComment && isBlank(previous) && isBlank(lines.end)
    ? { ...lines, start: previous }
    : lines;
}

function flowSpan(layout: Layout, { start, end }: Slot): Span {
  const next = layout.nextContent(end);
  const hasComma = layout.text[next] === ",";
  const afterComma = hasComma ? next + 1 : end;
  const following = layout.nextContent(afterComma);
  const endsLine = following > lineEnd(layout.text, afterComma);
  if (endsLine && layout.startsLine(start))
    return { start: lineStart(layout.text, start), end: layout.nextLine(afterComma) };
  const previous = layout.previousContent(start);
  if (hasComma) return endsLine ? { start: previous, end: afterComma } : { start, end: following };
  return { start: layout.text[previous - 1] === "," ? previous - 1 : start, end };
}
