// The `# task-lint:` comments of a file: those that silence a finding, and the examples beside a pattern.
import { attempt } from "../base/errors.ts";
import { lineEnd, lineStart, type Position, type Span } from "../base/text.ts";
import type { Origin, Source } from "../framework/origin.ts";
import { childKeys } from "../yaml/nodes.ts";
import { comparePositions, type Location, locate } from "./location.ts";

export interface IgnoreComment {
  readonly at: Location;
  readonly rules: readonly string[];
  /** Unset for a comment that is malformed or stands by no node. */
  readonly covers?: "file" | { readonly start: Position; readonly end: Position };
}

const DIRECTIVE = /#\s*task-lint\s*:/;
const EXAMPLE = /^#\s*task-lint:\s*(matches|rejects)\s+(.+)/s;
const WELL_FORMED = /^#\s*task-lint:\s*ignore(-file)?\[\s*([\w-]+(?:\s*,\s*[\w-]+)*)\s*,?\s*\]/;

/** Each comment that speaks to us, and its part from `# task-lint:` on. */
function directivesOf({ text, document }: Source): { comment: Span; span: Span; words: string }[] {
  return (text.includes("task-lint") ? document.comments : []).flatMap((comment) => {
    const whole = text.slice(comment.start, comment.end).trimEnd();
    const offset = whole.search(DIRECTIVE);
    const span = { start: comment.start + offset, end: comment.start + whole.length };
    return offset < 0 ? [] : { comment, span, words: whole.slice(offset) };
  });
}

export function ignoreCommentsOf(source: Source): IgnoreComment[] {
  return directivesOf(source).flatMap(({ comment, span, words }): IgnoreComment | [] => {
    if (EXAMPLE.test(words)) return [];
    const at = locate(source.root, span);
    const [, isForFile, names] = WELL_FORMED.exec(words) ?? [];
    const rules = names?.split(",").map((name) => name.trim()) ?? [];
    if (isForFile) return { at, rules, covers: "file" };
    const target = names && nodesOnLine(source.root, targetLine(source.text, comment));
    if (!target) return { at, rules };
    // The examples of a pattern stand between the comment and its node.
    const start = source.lines.position(Math.min(target.start, comment.end));
    return { at, rules, covers: { start, end: source.lines.position(target.end) } };
  });
}

/** `# task-lint: matches TEXT` or `rejects TEXT`, which is tried on a pattern. */
export interface ExampleComment {
  readonly span: Span;
  readonly mustMatch: boolean;
  /** The rest of the line, or the value of a JSON string. */
  readonly text: string;
  /** The line that it speaks of, and all that starts there. */
  readonly target: Span | undefined;
}

export function exampleCommentsOf(source: Source): ExampleComment[] {
  return directivesOf(source).flatMap(({ comment, span, words }) => {
    const [, verb, rest = ""] = EXAMPLE.exec(words) ?? [];
    if (!verb) return [];
    return {
      span,
      mustMatch: verb === "matches",
      text: (/^".*"$/.test(rest) ? attempt(() => JSON.parse(rest) as string) : undefined) ?? rest,
      target: nodesOnLine(source.root, targetLine(source.text, comment)),
    };
  });
}

export function suppresses({ rules, covers }: IgnoreComment, rule: string, { start }: Location): boolean {
  if (!covers || !rules.includes(rule)) return false;
  return covers === "file" || (comparePositions(covers.start, start) <= 0 && comparePositions(start, covers.end) <= 0);
}

/** The comment's own line if content comes before it, else the next line with content. */
function targetLine(text: string, comment: Span): Span {
  let start = lineStart(text, comment.start);
  if (text.slice(start, comment.start).trim() === "") {
    const nextContent = /(?:\s|#.*|^-{3}(?=\s))*/my;
    nextContent.lastIndex = comment.end;
    start = comment.end + (nextContent.exec(text)?.[0].length ?? 0);
  }
  return { start, end: lineEnd(text, start) };
}

/** The outermost nodes that start on a line. */
function nodesOnLine(holder: Origin, line: Span): Span | undefined {
  const children = childKeys(holder.node).map((key) => holder.child(key));
  const starting = children.map(({ extent }) => extent).filter(({ start }) => line.start <= start && start <= line.end);
  if (starting.length > 0) return { start: line.start, end: Math.max(...starting.map(({ end }) => end)) };
  const around = children.find(({ extent }) => extent.start < line.start && line.start <= extent.end);
  return around && (nodesOnLine(around, line) ?? (childKeys(around.node).length === 0 ? around.extent : undefined));
}
