import { JUDGE_HOST_FILE } from "../../framework/commands.ts";
import { runsAgent } from "../../framework/matrix/matrix.ts";
import { defineRule } from "../rule.ts";
import { wellFormed } from "./grading.ts";

export const judgeBlind = defineRule({
  id: "judge-blind",
  severity: "error",
  summary: "A judge is shown nothing that the agent did.",
  docs: {
    why: "By default `llm_judge` and `system_one_judge` see only their prompt and the reference, and a file under `$TASK_DIR` is the author's own. Their score then says nothing of the agent. The rule is silent on `agent_judge`, which can open the sandbox's files, on a disabled judge, and on a task without an agent.",
    bad: `
      success_criteria:
        - { type: llm_judge, description: Is clear., prompt: Rate the summary. }`,
    good: `
      success_criteria:
        - { type: llm_judge, description: Is clear., prompt: Rate the summary., files: [out.txt] }`,
  },
  on: {
    criterion({ criterion, task }, { report }) {
      const judge = wellFormed(criterion, "llm_judge", "system_one_judge");
      if (!judge?.get("enabled").value) return;
      const views = [judge.get("include_agent_output"), judge.get("include_dialog"), judge.get("include_tool_calls")];
      if (
        views.some(({ value }) => value !== false) ||
        !judge.get("files").value?.every((file) => JUDGE_HOST_FILE.test(file))
      )
        return;
      if (!runsAgent(task.task.view.get("agent").get("type").value)) return;
      report({
        at: judge.get("type"),
        message:
          "This judge sees nothing that the agent did, so its score cannot depend on the agent. List files of the sandbox under files, or set include_agent_output, include_dialog or include_tool_calls.",
      });
    },
  },
});
