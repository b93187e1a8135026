import { quoted } from "../../base/words.ts";
import { findBlowup } from "../../syntax/regex/ambiguity.ts";
import { defineRule } from "../rule.ts";
import { onValidPattern } from "./patterns.ts";

export const regexExponential = defineRule({
  id: "regex-exponential",
  severity: "warning",
  summary: "A pattern can take exponential time to fail.",
  docs: {
    why: "Where a repeat can match the same text in two ways, Python tries every combination before it gives up. Grading counts against `task_timeout`, and overrunning that drops all scores. In a command pattern `.` also matches a line break, so `\\\\\\n` and `\\\\.` overlap. The rule is silent on branches that cannot overlap, on merely polynomial patterns, and on a repeat after which nothing can fail.",
    bad: String.raw`
      success_criteria:
        - type: command_executed
          description: Deploys with force.
          command_pattern: 'deploy(?:[^;\n\\]|\\\n|\\.)*--force'`,
    good: String.raw`
      success_criteria:
        - type: command_executed
          description: Deploys with force.
          command_pattern: 'deploy(?:[^;\n\\]|\\[\s\S])*--force'`,
  },
  on: {
    regex: onValidPattern(({ regex, text }) => {
      const blowup = text.includes(")") ? findBlowup(regex.branches) : undefined;
      if (!blowup) return undefined;
      const advice = /^\\\r?\n$/.test(blowup.text)
        ? "Write one branch, \\\\[\\s\\S], for a backslash and what follows it."
        : "Rewrite it so that each character can be matched in one way only.";
      return {
        within: blowup.repeat,
        message: `This repeat matches ${quoted(blowup.text.replaceAll("\\", "\\\\"))} in two ways, so each one in the text doubles the time that a failing search takes, and grading can overrun task_timeout. ${advice}`,
      };
    }),
  },
});
