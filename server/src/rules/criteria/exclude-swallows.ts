import { matchesEveryText } from "../../syntax/regex/empty-match.ts";
import { defineRule } from "../rule.ts";
import { acceptsAnyCount } from "./grading.ts";
import { IF_NOTHING_MATCHES, onValidPattern, useOf } from "./patterns.ts";

export const excludeSwallows = defineRule({
  id: "exclude-swallows",
  severity: "error",
  summary: "`exclude_pattern` excludes every call that could count.",
  docs: {
    why: "An empty `exclude_pattern` is found in every call, as is one with a stray `|`. One that equals `command_pattern` is found in every call that matches. A required call then can never pass, and a guard can never fail.",
    bad: `
      success_criteria:
        - { type: command_executed, description: Deploys., command_pattern: deploy, exclude_pattern: '' }`,
    good: `
      success_criteria:
        - { type: command_executed, description: Deploys., command_pattern: deploy, exclude_pattern: --help }`,
  },
  on: {
    regex: onValidPattern(({ pattern, owner, criterion, regex, text }) => {
      if (pattern.origin.key !== "exclude_pattern" || acceptsAnyCount(criterion)) return undefined;
      const counted = owner.child("command_pattern") as typeof pattern;
      const isEverywhere = regex.branches.some(matchesEveryText);
      if (!isEverywhere && counted.value !== text) return undefined;
      const cause = isEverywhere
        ? `${text === "" ? "is empty, and so " : ""}is found in every call`
        : "equals command_pattern";
      const outcome = IF_NOTHING_MATCHES[useOf({ pattern: counted, owner, criterion })];
      return { message: `exclude_pattern ${cause}. No call is left to count, so ${outcome}. Remove it, or narrow it.` };
    }),
  },
});
