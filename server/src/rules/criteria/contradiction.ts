import { groupBy } from "../../base/collections.ts";
import { quoted } from "../../base/words.ts";
import type { CriterionOf } from "../../framework/fields/criteria.ts";
import type { Setting } from "../../framework/setting.ts";
import { defineRule } from "../rule.ts";
import { gates, scoreWithOneMiss, wellFormed } from "./grading.ts";
import { inRow, knownText } from "./rows.ts";

type Count = Setting<CriterionOf<"command_executed">>;

export const contradiction = defineRule({
  id: "contradiction",
  severity: "error",
  summary: "Checks ask for something and forbid it too.",
  docs: {
    why: "Excludes are plain substrings, so one that is part of an include, or is empty, is found in every file that has the includes. Likewise no agent can make a call that one criterion requires and another forbids. The rule is silent where a threshold allows the miss, where `exclude_pattern` is set, and where the two criteria count different tools.",
    bad: `
      success_criteria:
        - { type: file_contains, description: Reports it., path: out.txt, includes: [invalid], excludes: [valid] }`,
    good: `
      success_criteria:
        - { type: file_contains, description: Reports it., path: out.txt, includes: [invalid], excludes: [is valid] }`,
  },
  on: {
    criterion({ criterion, row }, { report }) {
      const check = wellFormed(criterion, "file_contains", "file_check");
      if (!check?.get("excludes").isSet) return;
      const [includes, excludes] = [check.get("includes"), check.get("excludes") as Setting<string[]>];
      const allowsMissIn = (group: Setting<string[]>): boolean =>
        scoreWithOneMiss(criterion, group) >= (check.get("pass_threshold").value ?? 0);
      for (const exclude of excludes.items()) {
        const text = knownText(exclude);
        if (text === undefined || allowsMissIn(excludes)) continue;
        if (text === "") {
          const message = "Every file holds the empty text, so this criterion can never pass.";
          report({ at: exclude, message: inRow(row, exclude) + message });
          continue;
        }
        const include = includes.items().find((item) => knownText(item)?.includes(text));
        if (!include || allowsMissIn(includes)) continue;
        report({
          at: exclude,
          message: `${inRow(row, exclude, include)}Every file that holds ${quoted(include.value ?? "")} holds ${quoted(text)}, so this criterion can never pass.`,
          related: [{ at: include, message: "It is required here" }],
        });
      }
    },
    task({ criteria }, { release, report }) {
      const counts = criteria.flatMap(({ criterion, row }) => {
        const check = wellFormed(criterion, "command_executed");
        return check && !check.get("exclude_pattern").isSet ? [{ check, row, criterion }] : [];
      });
      if (!counts.some(({ check }) => check.get("max_count").isSet)) return;
      const gating = counts.filter(({ criterion }) => gates(criterion, release));
      for (const alike of groupBy(gating, ({ check }) => check.get("command_pattern").value).values()) {
        const demands = groupBy(
          alike.filter(({ check }) => check.get("min_count").value),
          ({ row }) => row,
        );
        for (const guard of alike.filter(({ check }) => check.get("max_count").isSet)) {
          // Two rows are two tasks.
          const rivals = guard.row
            ? [demands.get(undefined) ?? [], demands.get(guard.row) ?? []]
            : [...demands.values()];
          const demand = rivals.flat().find(({ check }) => cannotBothPass(check, guard.check));
          if (!demand) continue;
          const [needed, allowed] = [demand.check.get("min_count").value, guard.check.get("max_count").value];
          report({
            at: guard.check,
            message: `${inRow(guard.row ?? demand.row, guard.check, demand.check)}This allows ${allowed || "none"} of the calls of which ${demand.check.name} needs ${needed}, so the task can never pass.`,
            related: [{ at: demand.check, message: "They are required here" }],
          });
        }
      }
    },
  },
});

function cannotBothPass({ value: demand }: Count, { value: guard }: Count): boolean {
  if (!demand || !guard || guard.max_count === null || demand.min_count <= guard.max_count) return false;
  if (guard.tool_name !== null && guard.tool_name !== demand.tool_name) return false;
  if (guard.require_success && !demand.require_success) return false;
  return demand.max_count !== null || guard.max_count / demand.min_count < demand.pass_threshold;
}
