// Words a syntax error by its likely cause, which often lies before the place where parsing stopped.

import { lineEnd, lineStart, type Span } from "../base/text.ts";
import { OPEN_QUOTE } from "./build-scalar.ts";
import type { SyntaxFault } from "./fault.ts";
import type { SyntaxProblem } from "./nodes.ts";
import { TAB_MESSAGE } from "./tokens.ts";

/** Slips that the parser notices only as a token out of place, each known by the look of its line. */
const SLIPS: readonly (readonly [RegExp, string])[] = [
  [/^ *\t/, TAB_MESSAGE],
  [/^[ \xa0]*\xa0|^ *(?:- +)?(?:[\w.-]+:|-)\xa0/, "This line has a no-break space (U+00A0). Use a plain space."],
  [/^ *-[^\s-]/, "An item needs a space after the dash."],
  [/^ *(?:- +)?[\w.-]+: +-(?: |$)/, "A list starts on the next line. Quote a value that starts with a dash."],
  [/^ *(?:- +)?(?:[\w.-]+: +)?'[^']*'[^\s':].*' *$/, "Inside single quotes, write '' for an apostrophe."],
  [/^ *(?:- +)?(?:[\w.-]+: +)?"(?:[^"\\]|\\.)*"[^\s:].*" *$/, 'Inside double quotes, write \\" for a quote.'],
];

const AFTER_A_VALUE = / *(?:[#,\]}\r\n]|$)/y;

/**
 * The likeliest cause of a fault. `longQuote` is the latest quoted text that spans lines, and `source` is the text
 * before its rare line breaks were made line feeds.
 */
export function blame(fault: SyntaxFault, longQuote: Span | undefined, text: string, source: string): SyntaxProblem {
  const start = Math.min(fault.problem.start, text.length);
  AFTER_A_VALUE.lastIndex = longQuote?.end ?? 0;
  // The quote that seems to close it opens a later value.
  if (longQuote && start >= longQuote.end && !AFTER_A_VALUE.test(text))
    return { start: longQuote.start, end: longQuote.start + 1, message: OPEN_QUOTE };
  const [from, to] = [lineStart(text, start), lineEnd(text, start)];
  const span = { start, end: Math.max(start, Math.min(fault.problem.end, to)) };
  if (text.startsWith("```", from))
    return { start: from, end: to, message: "This line is a Markdown code fence, which is not YAML. Delete it." };
  if (fault.reach !== "structure") return { ...fault.problem, ...span };
  if (/[\x85\u2028\u2029]/.test(source.charAt(from - 1)))
    return {
      ...span,
      message: `YAML ends a line at the invisible ${codeOf(source, from - 1)} before this. Delete it.`,
    };
  const line = text.slice(from, to);
  return { ...span, message: SLIPS.find(([looks]) => looks.test(line))?.[1] ?? fault.problem.message };
}

export function codeOf(text: string, offset: number): string {
  return `U+${text.charCodeAt(offset).toString(16).toUpperCase().padStart(4, "0")}`;
}
