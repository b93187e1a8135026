import { formatKeyPath, type Key, type KeyPath, startsWithPath } from "../base/key-path.ts";
import { lineStart } from "../base/text.ts";
import { type Change, changed, differences, EditRefused, valueAt } from "./edit-data.ts";
import { applySplices, insertion, Layout, lineBreakOf } from "./edit-layout.ts";
import {
  type Attempts,
  addItem,
  nested,
  removeAt,
  renameAt,
  replaceEntry,
  setAt,
  verbatim,
  writtenPart,
} from "./edit-splices.ts";
import {
  childKeys,
  childNode,
  keyNodeOf,
  lastLeaf,
  nodeAt,
  toPlain,
  type YamlDocument,
  type YamlNode,
} from "./nodes.ts";
import { parseYaml } from "./parse.ts";
import type { Dialect } from "./scalars.ts";

export interface EditOptions {
  readonly dialect?: Dialect;
  /** Top-level keys that only hold anchors, and so may change along with their aliases. */
  isScratch?(key: Key): boolean;
}

interface Parsed {
  readonly text: string;
  readonly document: YamlDocument;
}

/**
 * Makes changes with the fewest splices, and reads each result back: its data has to be what the change intends, and no
 * comment may be lost. List indexes are those of `text`, whatever is inserted or removed on the way.
 * @throws EditRefused
 */
export function editYaml(text: string, changes: readonly Change[], options: EditOptions = {}): string {
  let current: Parsed = { text, document: parseYaml(text, options.dialect) };
  if (current.document.problems.length > 0) throw new EditRefused("the file has a syntax error");
  for (let [change, ...rest] = changes; change; [change, ...rest] = rest) {
    const made = change;
    const twins = rest.filter((later) => isTwin(current.document.root, made, later));
    current = editOnce(current, made, twins, options);
    rest = rest.filter((later) => !twins.includes(later)).map((later) => following(later, made));
  }
  return current.text;
}

function editOnce(
  before: Parsed,
  change: Change,
  twins: readonly Change[],
  { dialect, isScratch }: EditOptions,
): Parsed {
  const { root } = before.document;
  const intended = (change.op === "rename" ? renamedEverywhere(root, change) : [change, ...twins]).reduce(
    changed,
    toPlain(root),
  );
  const comments = commentsOf(before);
  let reason = `${formatKeyPath(change.path)} is written in a way that cannot be edited safely`;
  for (const text of candidates(before, change, dialect)) {
    const after = { text, document: parseYaml(text, dialect) };
    const [problem] = after.document.problems;
    if (problem && text[problem.start] === "*") reason = "an alias needs the anchor that it would take away";
    if (problem || after.document.repeatedKeys.length > before.document.repeatedKeys.length) continue;
    const [stray] = differences(intended, toPlain(after.document.root)).filter(([key]) => !isScratch?.(key ?? ""));
    if (!stray && commentsOf(after) === comments) return after;
    if (stray && !startsWithPath(change.path, stray) && !startsWithPath(stray, change.path))
      reason = `it would also change ${formatKeyPath(stray)}`;
  }
  throw new EditRefused(reason);
}

/** The splices work on whole lines, so a missing final line break is lent to them. */
function* candidates(before: Parsed, change: Change, dialect: Dialect | undefined): Generator<string> {
  const { text, document } = before;
  if (/[\r\n]$/.test(text)) return yield* textsAfter(new Layout(text, document), change, dialect);
  const lineBreak = lineBreakOf(text);
  const unpadded = (result: string): string =>
    result.endsWith(lineBreak) ? result.slice(0, -lineBreak.length) : result;
  for (const result of textsAfter(new Layout(text + lineBreak, document), change, dialect))
    yield* [unpadded(result), result];
  // A block of text that ends the file would gain a line break if anything came after it.
  const last = lastLeaf(document.root);
  if (last?.kind !== "scalar" || last.style !== "block") return;
  const stripped = applySplices(text + lineBreak, [insertion(last.start + 1, "-")]);
  for (const result of textsAfter(new Layout(stripped, parseYaml(stripped, dialect)), change, dialect))
    yield unpadded(result);
}

function* textsAfter(layout: Layout, change: Change, dialect: Dialect | undefined): Generator<string> {
  if (change.op !== "move") return yield* applied(layout, attemptsAt(layout, change));
  yield* textsAfterMoveWithComments(layout, change.path, change.to, dialect);
  yield* textsAfterMove(layout, change.path, change.to, dialect);
}

/** The comment lines right above a key go above the line that it moves to. */
function* textsAfterMoveWithComments(
  layout: Layout,
  from: KeyPath,
  to: KeyPath,
  dialect: Dialect | undefined,
): Generator<string> {
  const slot = layout.slotAt(from);
  const above = slot && layout.commentsAbove(slot.start);
  if (!above) return;
  const layoutOf = (text: string): Layout => new Layout(text, parseYaml(text, dialect));
  const comments = layout.text
    .slice(above.start, above.end)
    .trim()
    .split(/\s*[\r\n]\s*/);
  for (const text of textsAfterMove(layoutOf(applySplices(layout.text, [{ ...above, text: "" }])), from, to, dialect)) {
    const moved = layoutOf(text);
    const target = moved.slotAt(to);
    if (!target) continue;
    const line = lineStart(text, target.start);
    yield applySplices(text, [insertion(line, moved.lines(comments, moved.nextContent(line) - line))]);
  }
}

function* applied({ text }: Layout, attempts: Attempts): Generator<string> {
  for (const splices of attempts) yield applySplices(text, splices);
}

function attemptsAt(layout: Layout, change: Exclude<Change, { op: "move" }>): Attempts {
  const { path } = change;
  if (change.op === "set") return setAt(layout, path, change.value);
  if (change.op === "remove") return removeAt(layout, path);
  if (change.op === "rename") return renameAt(layout, path, change.key);
  const list = layout.nodeAt(path);
  return list?.kind === "sequence"
    ? addItem(layout, list, change.at, change.value)
    : setAt(layout, path, [change.value]);
}

function* textsAfterMove(layout: Layout, from: KeyPath, to: KeyPath, dialect: Dialect | undefined): Generator<string> {
  const slot = layout.slotAt(from);
  if (!slot) return;
  const asWritten = verbatim(layout, slot);
  const depth = from.length - 1;
  const isNewSibling = startsWithPath(to, from.slice(0, depth)) && writtenPart(layout, to).length === depth;
  for (const value of [asWritten, valueAt(toPlain(layout.document.root), from)]) {
    if (isNewSibling || startsWithPath(to, from)) {
      yield* applied(layout, replaceEntry(layout, slot, to[depth] as Key, nested(to.slice(depth + 1), value)));
    }
    for (const text of applied(layout, removeAt(layout, from, value !== asWritten))) {
      const rest = new Layout(text, parseYaml(text, dialect));
      yield* applied(rest, setAt(rest, to, value));
    }
  }
}

/** Whether two changes do the same to a key that is written once, and that aliases show in two places. */
function isTwin(root: YamlNode | undefined, one: Change, other: Change): boolean {
  const [key, otherKey] = [one, other].map(({ path }) => keyNodeOf(nodeAt(root, path.slice(0, -1)), path.at(-1)));
  if (!key || key !== otherKey || startsWithPath(one.path, other.path)) return false;
  return JSON.stringify({ ...one, path: [] }) === JSON.stringify({ ...other, path: [] });
}

/** A key that aliases share is spelt once, so it is renamed wherever it shows. */
function renamedEverywhere(root: YamlNode | undefined, change: Change): Change[] {
  const name = change.path.at(-1);
  const key = keyNodeOf(nodeAt(root, change.path.slice(0, -1)), name);
  const search = (node: YamlNode | undefined, path: KeyPath): Change[] =>
    keyNodeOf(node, name) === key
      ? [{ ...change, path: [...path, ...change.path.slice(-1)] }]
      : childKeys(node).flatMap((child) => search(childNode(node, child), [...path, child]));
  return key ? search(root, []) : [change];
}

/** A change as it reads once another has been made. */
function following(change: Change, made: Change): Change {
  const path = shifted(change.path, made);
  return change.op === "move" ? { ...change, path, to: shifted(change.to, made) } : { ...change, path };
}

/** Where a path points once a change has moved the items of a list. */
function shifted(path: KeyPath, change: Change): KeyPath {
  const last = change.path.at(-1);
  const isRemoval = change.op === "remove" && typeof last === "number";
  if (!isRemoval && !(change.op === "insert" && change.at === "start")) return path;
  const list = isRemoval ? change.path.slice(0, -1) : change.path;
  const index = path[list.length];
  if (typeof index !== "number" || !startsWithPath(path, list)) return path;
  return path.with(list.length, isRemoval ? index - Number(index > last) : index + 1);
}

function commentsOf({ text, document }: Parsed): string {
  return document.comments
    .map(({ start, end }) => text.slice(start, end).trimEnd())
    .sort()
    .join("\n");
}
