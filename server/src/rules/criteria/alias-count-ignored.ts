import { Setting } from "../../framework/setting.ts";
import { defineRule } from "../rule.ts";

export const aliasCountIgnored = defineRule({
  id: "alias-count-ignored",
  severity: "warning",
  summary: "`command_not_executed` overwrites a count with 0.",
  docs: {
    why: "`command_not_executed` is `command_executed` with both counts forced to 0, whatever the file says. To allow a few calls, use `command_executed` with `min_count: 0` and a `max_count`. A count of 0 is left alone.",
    bad: `
      success_criteria:
        - { type: command_not_executed, description: Few retries., command_pattern: retry, max_count: 2 }`,
    good: `
      success_criteria:
        - { type: command_executed, description: Few retries., command_pattern: retry, min_count: 0, max_count: 2 }`,
  },
  on: {
    criterion({ criterion }, { report }) {
      const written = (key: string): Setting => Setting.raw(criterion.origin.child(key));
      if (!criterion.as("command_executed") || written("type").value !== "command_not_executed") return;
      for (const count of [written("min_count"), written("max_count")]) {
        if (!count.isSet || Number(count.value) === 0) continue;
        report({
          at: count,
          message: `command_not_executed overwrites ${count.name} with 0, so one matching call fails it. Remove ${count.name}, or use command_executed to allow calls.`,
        });
      }
    },
  },
});
