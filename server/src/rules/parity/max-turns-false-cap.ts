import { theyDo } from "../../base/words.ts";
import type { Task } from "../../framework/fields/task.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import type { Setting } from "../../framework/setting.ts";
import { plansOf } from "../inputs/plans.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import { isTight } from "./tight-cap.ts";

export const maxTurnsFalseCap = defineRule<{ cap: number; isDialog: boolean }>({
  id: "max-turns-false-cap",
  severity: "info",
  summary: "A harness can report the cap as hit when it was not.",
  docs: {
    why: "The cap stops claude-code by its model calls, but the row is flagged by its tool calls. An agent that makes twelve calls in one reply finishes in two model calls, and is flagged under a cap of 10. The flag ends a dialog, so there it is a warning, unless only what is said is graded. The rule speaks only of a tight cap, as `max-turns-unit` defines it, and outside a dialog only where no harness of the task counts or ignores the cap differently.",
    bad: "run_limits: { max_turns: 10 }",
    good: "run_limits: { max_turns: 100 }",
  },
  on: {
    plan({ config, harness }, { matrix, subject, report }) {
      const setting = config.get("run_limits").get("max_turns");
      const cap = setting.isAuthored && setting.value;
      // Under a cap of 1, any tool call is a real cut.
      if (!cap || cap === 1 || !matrix.cell("max_turns", harness).flagsByToolCalls || !isTight(cap, config)) return;
      const isDialog = config.get("simulation").get("enabled").value === true;
      // Another rule has then advised against this cap already.
      const isUneven = plansOf(subject).some((other) => {
        const cell = matrix.cell("max_turns", other.harness);
        return cell.state === "partial" || isIgnored(cell);
      });
      if (isUneven && !isDialog) return;
      report({
        at: setting,
        harness,
        severity: isDialog && !isOnlyTalk(config) ? "warning" : "info",
        data: { cap, isDialog },
      });
    },
  },
  describe(cases) {
    const { cap, isDialog } = cases[0].data;
    const effect = isDialog
      ? "That ends the dialog. Raise the cap, and bound the dialog with simulation.max_turns."
      : "A failing row then reads MAX_TURNS_EXHAUSTED. task-lint audit tells a real cut from that.";
    return `${theyDo(harnessesOf(cases), "flag")} a row as capped after ${cap} tool calls, even if it finished in fewer model calls. ${effect}`;
  },
});

/** Where no criterion looks at a file or a call, nothing says that the agent uses tools at all. */
function isOnlyTalk(config: Setting<Task>): boolean {
  const judges = config
    .get("success_criteria")
    .items()
    .map((criterion) => criterion.as("llm_judge")?.value);
  return judges.every((judge) => judge?.files.length === 0 && !judge.include_tool_calls);
}
