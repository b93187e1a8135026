import type { Span } from "../../base/text.ts";
import { defineRule } from "../rule.ts";
import { IF_PART_MISSES, jsonToolOf, onValidPattern, useOf } from "./patterns.ts";

/** Each escape, with what follows a doubled backslash. */
const ESCAPE = /\\(?:\\(?=(.?)(.?.?))|(.))/gs;
const CLASS_LETTER = /[sdwbSDWB]/;

export const regexDoubleEscape = defineRule({
  id: "regex-double-escape",
  severity: "warning",
  summary: "A pattern has `\\\\s` where `\\s` is meant.",
  docs: {
    why: "Only double quotes turn `\\\\` into one backslash. In every other style of YAML both reach Python, and `\\\\s` is a literal backslash followed by the letter s. The rule is silent on a pattern that also has a class with one backslash (outside `command_executed`, any such escape), on `\\\\.`, on Windows paths, and on tools other than Bash, whose arguments are searched as JSON.",
    bad: String.raw`
      success_criteria:
        - { type: command_executed, description: Commits., command_pattern: 'git\\s+commit' }`,
    good: String.raw`
      success_criteria:
        - { type: command_executed, description: Commits., command_pattern: 'git\s+commit' }`,
    fix: "Unsafe: halves the backslashes.",
  },
  on: {
    regex: onValidPattern((input) => {
      const { text } = input;
      const within = text.includes("\\\\") && !jsonToolOf(input) ? doubledClass(text) : undefined;
      // A file may hold a regex of its own, and one backslash elsewhere shows that the author knows the difference.
      if (!within || (!input.criterion.as("command_executed") && text.replaceAll("\\\\", "").includes("\\")))
        return undefined;
      const letter = text.charAt(within.end - 1);
      return {
        within,
        message: `This matches a backslash and the letter ${letter}, so ${IF_PART_MISSES[useOf(input)]}. Write \\${letter}; a backslash is doubled only in double quotes.`,
        mended: { title: "Halve the backslashes", text: text.replaceAll("\\\\", "\\") },
      };
    }),
  },
});

function doubledClass(text: string): Span | undefined {
  let found: Span | undefined;
  for (const { index, 1: letter = "", 2: after = "", 3: single = "" } of text.matchAll(ESCAPE)) {
    const isFolder = /[^\Wsdwbntr]/i.test(letter) && !"AZ".includes(letter);
    const isDrive = /^\W?[A-Z]:$/.test(text.slice(Math.max(0, index - 3), index)) && /^\w\w/.test(letter + after);
    if (CLASS_LETTER.test(single) || isFolder || isDrive) return undefined;
    // `\\src` and `\\b\.txt` are names of files, and `\\d\+` looks for a regex.
    if (CLASS_LETTER.test(letter) && !/^(?:\w|\\[^\\]|\.\w)/.test(after) && !isOneLetterFolder(text, index))
      found ??= { start: index, end: index + 3 };
  }
  return found;
}

/** As in `a\\b\\src`, where a word follows the next backslash. */
function isOneLetterFolder(text: string, index: number): boolean {
  return /^\\\\\w\w/.test(text.slice(index + 3, index + 7));
}
