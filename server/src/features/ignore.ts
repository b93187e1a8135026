import { lineStart } from "../base/text.ts";
import { type Origin, Source } from "../framework/origin.ts";
import type { Finding } from "../lint/finding.ts";
import { ignoreCommentsOf, suppresses } from "../project/ignore-comments.ts";
import { lineBreakOf } from "../yaml/edit-layout.ts";

/** A new line, in two parts: the author's reason goes between them. */
export interface IgnoreLine {
  readonly offset: number;
  readonly before: string;
  readonly after: string;
}

/** The comment that silences a finding, above the innermost node that can take one. */
export function ignoreLineFor(source: Source, finding: Finding): IgnoreLine | undefined {
  const { path, kind, text, lines, document } = source;
  if (document.problems.length > 0) return undefined;
  const start = lines.offset(finding.start);
  for (let node: Origin | undefined = source.originAt(start); node; node = node.parent) {
    const offset = lineStart(text, node.extent.start);
    const indent = " ".repeat(text.slice(offset).search(/[^ ]|$/));
    const line = { offset, before: `${indent}# task-lint: ignore[${finding.rule}] `, after: lineBreakOf(text) };
    // Read back, because a line that starts inside a quoted text would take the comment into that text.
    const added = line.before + line.after;
    const trial = new Source(path, kind, text.slice(0, offset) + added + text.slice(offset));
    const moved = { ...finding, start: trial.lines.position(start + added.length) };
    const works = ignoreCommentsOf(trial).some((comment) => suppresses(comment, finding.rule, moved));
    if (works && trial.document.problems.length === 0) return line;
  }
  return undefined;
}
