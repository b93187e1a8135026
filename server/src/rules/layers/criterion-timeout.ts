import { launchesOf } from "../inputs/launches.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "../shell/example.ts";

export const criterionTimeout = defineRule({
  id: "criterion-timeout",
  severity: "error",
  summary: "A criterion's timeout leaves it no time, or can never be reached.",
  docs: {
    why: "A `timeout` of 0 or less does not lift the limit: the command times out at once and scores 0. Grading also counts against `task_timeout`, so a timeout that is at least as long never applies, and a command that hangs drops all scores. That is info.",
    bad: checkThat("pytest -q", "timeout: 0"),
    good: checkThat("pytest -q", "timeout: 120"),
  },
  on: {
    criterion({ criterion, task }, { report }) {
      const timeout = criterion.as("run_command")?.get("timeout") ?? criterion.as("agent_judge")?.get("turn_timeout");
      const seconds = timeout?.isWritten ? timeout.value : undefined;
      if (!timeout || seconds === undefined) return;
      if (seconds <= 0) {
        report({
          at: timeout,
          message: `A timeout of ${seconds} does not lift the limit: the command times out at once and scores 0. Give it seconds to run.`,
        });
        return;
      }
      for (const { config } of launchesOf(task)) {
        const limit = config.get("run_limits").get("task_timeout");
        if (!limit.isAuthored || seconds < (limit.value ?? Infinity)) continue;
        report({
          at: timeout,
          severity: "info",
          message: `Grading counts against the task_timeout of ${limit.value} s, so this one never applies: a check that hangs drops all scores. Lower it.`,
          related: [{ at: limit, message: "task_timeout is set here" }],
        });
      }
    },
  },
});
