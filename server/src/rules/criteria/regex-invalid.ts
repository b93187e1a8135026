import { RegexError } from "../../syntax/regex/tree.ts";
import { defineRule } from "../rule.ts";
import { type PatternFault, patternFix } from "./patterns.ts";
import { inRow } from "./rows.ts";

const OUTCOME = "The task loads, and the check scores 0 after the agent has run, even as a guard.";

export const regexInvalid = defineRule({
  id: "regex-invalid",
  severity: "error",
  summary: "Python refuses a pattern or its flags.",
  docs: {
    why: "A pattern is compiled only at grading, so the run is paid for before it scores 0. Python's syntax is not JavaScript's or grep's: it has no `(?<name>)`, `\\p{L}` or `\\z`, a lookbehind has one fixed length, and `(?i)` comes first. Forms that only Python has, such as `\\A`, `(?P<name>)` and `a++`, are fine.",
    bad: `
      success_criteria:
        - { type: file_matches_regex, description: Says done., path: out.txt, pattern: '^(?i)done' }`,
    good: `
      success_criteria:
        - { type: file_matches_regex, description: Says done., path: out.txt, pattern: '(?i)^done' }`,
    fix: "Unsafe: moves a late `(?i)` to the front.",
  },
  on: {
    regex(input, { report }) {
      const { regex: error, pattern, owner, row } = input;
      // Where the file does not load because of it, a Load rule has said so.
      if (!(error instanceof RegexError) || owner.problems.some(({ at }) => at === pattern.origin)) return;
      if (error.code === "too-deep") {
        report({ at: pattern, severity: "info", message: `This pattern is not checked: ${error.message}.` });
      } else if (error.code === "bad-flags" && owner.child("flags").isSet) {
        report({ at: owner.child("flags"), message: `Python refuses these flags: ${error.message}. ${OUTCOME}` });
      } else {
        report({
          at: pattern,
          within: error.span,
          message: `${inRow(row, pattern)}Python refuses this pattern: ${error.message}. ${OUTCOME}`,
          fixes: patternFix(input, withFlagsFirst(pattern.value ?? "", error)),
        });
      }
    },
  },
});

function withFlagsFirst(text: string, { code, span }: RegexError): PatternFault["mended"] {
  if (code !== "late-flags") return undefined;
  const flags = text.slice(span.start, span.end);
  const rest = text.slice(0, span.start) + text.slice(span.start).replaceAll(flags, "");
  return { title: `Move ${flags} to the front`, text: rest.startsWith(flags) ? rest : flags + rest };
}
