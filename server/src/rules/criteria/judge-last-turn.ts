import { JUDGE_TYPES } from "../../framework/fields/criteria.ts";
import { set, unsafe } from "../fix.ts";
import { defineRule } from "../rule.ts";
import { wellFormed } from "./grading.ts";

export const judgeLastTurn = defineRule({
  id: "judge-last-turn",
  severity: "warning",
  summary: "In a dialog, a judge sees the last turn only.",
  docs: {
    why: "`include_agent_output` and `include_tool_calls` cover the agent's last turn, which in a simulated dialog is often a goodbye. `include_dialog` shows every turn. Nothing shows earlier tool calls, so that finding is info. A dialog of one turn is left alone.",
    bad: `
      simulation: { enabled: true, persona: A user., goal: Learn why the job failed. }
      success_criteria:
        - { type: llm_judge, description: Finds it., prompt: Rate the diagnosis., include_agent_output: true }`,
    good: `
      simulation: { enabled: true, persona: A user., goal: Learn why the job failed. }
      success_criteria:
        - { type: llm_judge, description: Finds it., prompt: Rate the diagnosis., include_dialog: true }`,
    fix: "Unsafe: sets `include_dialog: true`. Only the editor offers to replace a `false` that is written.",
  },
  inBrief: () => ({
    fact: "a judge sees only the last turn of a dialog",
    advice: "Check earlier calls with command_executed.",
  }),
  on: {
    criterion({ criterion, task }, { report }) {
      const judge = wellFormed(criterion, ...JUDGE_TYPES);
      if (!judge?.get("enabled").value) return;
      const [output, dialog, calls] = [
        judge.get("include_agent_output"),
        judge.get("include_dialog"),
        judge.get("include_tool_calls"),
      ];
      const missesTurns = output.value && dialog.value === false;
      if (!missesTurns && !calls.value) return;
      const simulation = task.plans
        .map(({ config }) => config.get("simulation"))
        .find((each) => each.get("enabled").value && (each.get("max_turns").value ?? 0) > 1);
      if (!simulation) return;
      const related = [{ at: simulation.get("enabled"), message: "The dialog is turned on here" }];
      const opening = `The dialog has up to ${simulation.get("max_turns").value} turns, and the judge sees`;
      if (missesTurns) {
        const needsChoice = dialog.isWritten ? "the criterion turns include_dialog off itself" : undefined;
        report({
          at: output,
          related,
          message: `${opening} only what the agent said in the last one. Add include_dialog: true.`,
          fixes: [{ ...unsafe("Show the judge the whole dialog", set(dialog, true)), needsChoice }],
        });
      }
      if (calls.value) {
        const message = `${opening} only the tool calls of the last one. Check earlier calls with command_executed.`;
        report({ at: calls, related, severity: "info", message });
      }
    },
  },
});
