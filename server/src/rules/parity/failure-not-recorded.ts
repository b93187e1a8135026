import { theyDo } from "../../base/words.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import { acceptsAnyCount, gates } from "../criteria/grading.ts";
import { harnessesToAsk } from "../inputs/plans.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import { countsShellCalls } from "./tool-calls.ts";

export const failureNotRecorded = defineRule<null>({
  id: "failure-not-recorded",
  severity: "warning",
  speculates: true,
  summary: "require_success has no effect on a harness that records every command as a success.",
  docs: {
    why: "A command that exits with an error counts there, and on no other harness. The rule is silent for tools other than the shell, whose errors are recorded, and it is info for an advisory criterion.",
    bad: `
      success_criteria:
        - { type: command_executed, description: Builds., command_pattern: make, require_success: true }`,
    good: `
      success_criteria:
        - { type: run_command, description: It builds., command: make }`,
    flags: { release: "0.12.16", types: ["opencode"] },
  },
  on: {
    criterion({ criterion, task }, { matrix, release, report }) {
      const check = criterion.as("command_executed");
      if (!check?.get("require_success").value || acceptsAnyCount(criterion) || !countsShellCalls(check)) return;
      const severity = gates(criterion, release) === false ? "info" : "warning";
      for (const harness of harnessesToAsk(task)) {
        const restsOn = matrix.trait("failed commands", harness);
        if (isIgnored(restsOn)) report({ at: check.get("require_success"), harness, restsOn, severity, data: null });
      }
    },
  },
  describe: (cases) =>
    `${theyDo(harnessesOf(cases), "record")} a command that fails as a success, so require_success has no effect there. Check the command's result with run_command or a file criterion.`,
});
