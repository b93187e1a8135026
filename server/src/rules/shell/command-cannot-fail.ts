import { type SureSuccess, sureSuccessOf } from "../../syntax/shell-status.ts";
import { gates } from "../criteria/grading.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

export const commandCannotFail = defineRule({
  id: "command-cannot-fail",
  severity: "warning",
  summary: "A check exits with 0 whatever the agent did.",
  docs: {
    why: "Only the exit code of the last step counts: the shell runs without `-e` and `pipefail`. So a command that ends in `|| true`, `echo`, a bare `find`, or a pipe into `head`, `cat` or `wc` is free weight. The rule is silent where the output is checked, where `exit`, `set -e` or `&&` can end the command (other than after a leading `cd`), and on a criterion that does not gate.",
    bad: checkThat("grep done out.txt | head -1"),
    good: checkThat("grep -q done out.txt"),
  },
  on: {
    command({ command, script, criterion }, { release, report }) {
      if (!script || criterion?.get("expected_exit_code").value !== 0) return;
      if (criterion.get("expected_stdout").value !== null || criterion.get("score_from_stdout").value !== false) return;
      // A misspelt key may be the one that checks the output.
      const success = criterion.problems.length === 0 && sureSuccessOf(script);
      if (!success || !gates(criterion, release)) return;
      report({ at: command, within: success.script.span(success.call.node), message: explain(success) });
    },
  },
});

function explain({ call: { program }, why, afterCd }: SureSuccess): string {
  if (why === "find")
    return "find exits with 0 whether or not it finds anything, so this check passes either way. Add | grep -q . to it.";
  if (why === "filter")
    return `A pipeline has the exit code of its last step, and ${program} gives 0, so ${afterCd ? "only the cd can fail this check" : "this check cannot fail"}. End with the step that decides, or set expected_stdout.`;
  return `The command ends in ${program}, which gives 0, so this check cannot fail. End with the step that decides, or set expected_stdout.`;
}
