import { lineEnd, lineStart } from "../../base/text.ts";
import type { Splice } from "../../yaml/edit-layout.ts";

/** Takes rules out of the ignore comment at an offset. With the last one the comment goes, and so does a line of its own. */
export function unignore(text: string, start: number, rules: readonly string[]): Splice {
  const [line, end] = [lineStart(text, start), lineEnd(text, start)];
  const list = { start: text.indexOf("[", start) + 1, end: text.indexOf("]", start) };
  const names = text.slice(list.start, list.end).match(/[\w-]+/g) ?? [];
  const kept = names.filter((name) => !rules.includes(name));
  if (kept.length > 0) return { ...list, text: kept.join(", ") };
  const before = text.slice(line, start).trimEnd();
  if (before !== "") return { start: line + before.length, end, text: "" };
  return { start: line, end: end + (/^(?:\r\n?|\n)?/.exec(text.slice(end, end + 2))?.[0].length ?? 0), text: "" };
}
