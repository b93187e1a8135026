import { matchesEveryText } from "../../syntax/regex/empty-match.ts";
import { allNodes } from "../../syntax/regex/tree.ts";
import { defineRule } from "../rule.ts";
import { onValidPattern, type PatternUse, useOf, type ValidPattern } from "./patterns.ts";

const ANY_TEXT = /^(?:\(\?\w+\))?\^?(?:\.\*\??)?\$?$/;

export const regexAlwaysMatches = defineRule({
  id: "regex-always-matches",
  severity: "warning",
  summary: "A pattern is found in every text.",
  docs: {
    why: "Patterns are searched for, so one that can match nothing at all is always found: a stray `|`, a pattern that is optional as a whole, or a `(?!.*x)` without `^`, which holds at the end of any text. A lone `.*` is left alone where it plainly means every call (beside `tool_name`, `exclude_pattern`, a `max_count` or a `min_count` above 1), or any value of a flag or a JSON key.",
    bad: `
      success_criteria:
        - { type: file_matches_regex, description: No errors., path: out.txt, pattern: '(?!.*error)' }`,
    good: `
      success_criteria:
        - { type: file_matches_regex, description: No errors., path: out.txt, pattern: error, must_match: false }`,
  },
  on: {
    regex: onValidPattern((input) => {
      const branch = input.regex.branches.find(matchesEveryText);
      if (!branch) return undefined;
      const use = useOf(input);
      if (use === "exclusion" || meansAnyText(input)) return undefined;
      const [first, last] = [branch[0], branch.at(-1)];
      const cause = allNodes([branch]).some((node) => node.kind === "group" && node.type === "not-ahead")
        ? "A negative lookahead holds at the end of any text. Start with \\A, or forbid the text itself."
        : first
          ? "It can match without taking a single character."
          : input.text === ""
            ? "It is empty."
            : "One side of a | is empty.";
      return {
        within: first && last && { start: first.start, end: last.end },
        message: `This pattern is found in every text, so ${outcomeOf(use, input)}. ${cause}`,
      };
    }),
  },
});

function meansAnyText({ criterion, text }: ValidPattern): boolean {
  if (!ANY_TEXT.test(text)) return false;
  const check = criterion.as("command_executed");
  // The flag or the key still has to be there.
  if (!check) return text !== "" && criterion.as("cli_called", "json_check") !== undefined;
  const filters = [check.get("tool_name"), check.get("exclude_pattern"), check.get("max_count")];
  return filters.some(({ isSet }) => isSet) || (check.get("min_count").value ?? 0) > 1;
}

function outcomeOf(use: PatternUse, { criterion }: ValidPattern): string {
  if (criterion.as("command_executed", "cli_called"))
    return use === "forbidden" ? "the guard fails on calls that it is not meant for" : "it tells no call from another";
  return use === "forbidden" ? "the guard can never pass" : "no text can fail the check";
}
