import { lineEnd, lineStart } from "../base/text.ts";
import { blame, codeOf } from "./blame.ts";
import { TreeBuilder } from "./build-tree.ts";
import { SyntaxFault } from "./fault.ts";
import type { SyntaxProblem, YamlDocument } from "./nodes.ts";
import type { Dialect } from "./scalars.ts";
import { readTokens } from "./tokens.ts";

const MAX_REPAIRS = 5;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that PyYAML refuses
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/g;
const RARE_BREAK = /\r(?!\n)|[\x85\u2028\u2029]/g;
const SEPARATOR = /[\u2028\u2029]/;
const CONFLICT_MARKER = /^(?:<{7}|>{7}|\|{7})(?: .*)?$|^={7}$/m;
const LEADING_KEY = /^[ \t]*(?:- +)*(?:[\w.-]+:(?=\s|$))?/;

/**
 * Reads a text as PyYAML's `safe_load` does. One bad line would lose all later keys, so after an error that line and
 * its block are blanked, which keeps every offset, and the rest is read again.
 */
export function parseYaml(source: string, dialect: Dialect = "pyyaml"): YamlDocument {
  if (last?.source !== source || last.dialect !== dialect)
    last = { source, dialect, document: parseAnew(source, dialect) };
  return last.document;
}

/** A text is often parsed twice in a row: for a hover and a check, after an edit by a fix, or under two releases. */
let last: { readonly source: string; readonly dialect: Dialect; readonly document: YamlDocument } | undefined;

function parseAnew(source: string, dialect: Dialect): YamlDocument {
  const problems: SyntaxProblem[] = [];
  const brokenValues = new Set<number>();
  // Python reads a lone carriage return as a line break, and PyYAML three more characters.
  let text = withoutUnprintables(source.replace(RARE_BREAK, "\n"), problems);
  for (let repairs = 0; repairs <= MAX_REPAIRS; repairs++) {
    const builder = new TreeBuilder(text, withSeparators(text, source), dialect, brokenValues);
    try {
      const { tokens, comments } = readTokens(text);
      return { root: builder.stream(tokens), problems, repeatedKeys: builder.repeatedKeys, comments };
    } catch (fault) {
      if (!(fault instanceof SyntaxFault)) throw fault;
      const conflict = CONFLICT_MARKER.exec(text);
      if (conflict) {
        const message = "A merge conflict marker is left in the file.";
        return unreadable({ start: conflict.index, end: conflict.index + conflict[0].length, message });
      }
      const problem = blame(fault, builder.lastLongQuote, text, source);
      if (problems.length === 0 || fault.reach === "value") problems.push(problem);
      const repaired = blankBlock(text, problem.start, brokenValues);
      if (fault.reach === "limit" || repaired === text) break;
      text = repaired;
    }
  }
  return unreadable(...problems.slice(0, 1));
}

export function unreadable(...problems: SyntaxProblem[]): YamlDocument {
  return { root: undefined, problems, repeatedKeys: [], comments: [] };
}

/** U+2028 and U+2029 end a line, and yet stay themselves in a value. */
function withSeparators(text: string, source: string): string {
  if (!SEPARATOR.test(source)) return text;
  return text.replace(/\n/g, (feed, offset: number) => SEPARATOR.exec(source.charAt(offset))?.[0] ?? feed);
}

function withoutUnprintables(text: string, problems: SyntaxProblem[]): string {
  const start = text.search(UNPRINTABLE);
  if (start < 0) return text;
  const message = `YAML does not allow the control character ${codeOf(text, start)}. Delete it.`;
  problems.push({ start, end: start + 1, message });
  return text.replace(UNPRINTABLE, " ");
}

/** Blanks the line at `offset` and the lines indented under it. A key before `offset` stays, with a broken value. */
function blankBlock(text: string, offset: number, brokenValues: Set<number>): string {
  const start = lineStart(text, offset);
  let end = lineEnd(text, offset);
  const line = text.slice(start, end);
  const lead = LEADING_KEY.exec(line)?.[0] ?? "";
  const keepsKey = lead.endsWith(":") && !lead.includes("\t") && start + lead.length <= offset;
  if (keepsKey) brokenValues.add(start + lead.length - 1);
  const indent = keepsKey ? lead.search(/[\w.][\w.-]*:$/) : line.search(/\S|$/);
  const deeperLines = new RegExp(`(?:\\r?\\n(?: {${Math.max(indent, 0) + 1}}.*| *(?=\\r?\\n)))*`, "y");
  deeperLines.lastIndex = end;
  end += deeperLines.exec(text)?.[0].length ?? 0;
  const from = keepsKey ? start + lead.length : start;
  return text.slice(0, from) + text.slice(from, end).replace(/[^\r\n]/g, " ") + text.slice(end);
}
