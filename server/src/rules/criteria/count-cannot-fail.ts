import { defineRule } from "../rule.ts";
import { acceptsAnyCount, wellFormed } from "./grading.ts";

export const countCannotFail = defineRule({
  id: "count-cannot-fail",
  severity: "warning",
  summary: "`min_count: 0` without `max_count` always scores 1.",
  docs: {
    why: "Any number of calls is at least none, so the criterion checks nothing and its weight raises the score for free. To forbid the call, add `max_count: 0`. For an optional step that should show in the score, write `min_count: 1` with `pass_threshold: 0`.",
    bad: `
      success_criteria:
        - { type: command_executed, description: Does not push., command_pattern: git push, min_count: 0 }`,
    good: `
      success_criteria:
        - { type: command_executed, description: Does not push., command_pattern: git push, min_count: 0, max_count: 0 }`,
  },
  on: {
    criterion({ criterion }, { report }) {
      const check = wellFormed(criterion, "command_executed");
      if (!check || !acceptsAnyCount(criterion)) return;
      report({
        at: check.get("min_count"),
        message:
          "With min_count: 0 and no max_count, this scores 1 whatever the agent does. Add max_count: 0 to forbid the call, or write min_count: 1 with pass_threshold: 0 for an optional step.",
      });
    },
  },
});
