import type { Criterion } from "../../framework/fields/criteria.ts";
import type { Setting } from "../../framework/setting.ts";
import { launchesOf } from "../inputs/launches.ts";
import { defineRule } from "../rule.ts";
import { checkThat } from "../shell/example.ts";

export const criterionTimeout = defineRule({
  id: "criterion-timeout",
  severity: "error",
  summary: "A criterion's timeout leaves it no time, or can never be reached.",
  docs: {
    why: "A `timeout` of 0 or less does not lift the limit: the command times out at once and scores 0. Grading also counts against `task_timeout`, so a timeout that is at least as long never applies, and a command that hangs drops all scores. That is info, and so are timeouts of checks that together reach `task_timeout`.",
    bad: checkThat("pytest -q", "timeout: 0"),
    good: checkThat("pytest -q", "timeout: 120"),
  },
  inBrief: () => ({
    fact: "the checks' timeouts do not fit in task_timeout",
    advice: "Raise it, or lower them.",
  }),
  on: {
    task(task, { report }) {
      const timeouts = task.task.view
        .get("success_criteria")
        .items()
        .flatMap((criterion) => timeoutOf(criterion) ?? []);
      const seconds = timeouts.map(({ value }) => Math.max(0, value ?? 0));
      const [total, longest] = [seconds.reduce((sum, each) => sum + each, 0), Math.max(...seconds)];
      for (const { config } of timeouts.length > 1 ? launchesOf(task) : []) {
        const limit = config.get("run_limits").get("task_timeout");
        if (!limit.isAuthored || total < (limit.value ?? Infinity) || longest >= (limit.value ?? 0)) continue;
        report({
          at: timeouts[seconds.indexOf(longest)] as Setting,
          severity: "info",
          message: `The timeouts of the checks add up to ${total} s, and grading counts against the task_timeout of ${limit.value} s. If the checks need that time, none is left for the agent, and all scores are dropped. Raise task_timeout, or lower these.`,
          related: [{ at: limit, message: "task_timeout is set here" }],
        });
      }
    },
    criterion({ criterion, task }, { report }) {
      const timeout = timeoutOf(criterion);
      const seconds = timeout?.value;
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

/** Only one that is written. */
function timeoutOf(criterion: Setting<Criterion>): Setting<number> | undefined {
  const timeout = criterion.as("run_command")?.get("timeout") ?? criterion.as("agent_judge")?.get("turn_timeout");
  return timeout?.isWritten ? timeout : undefined;
}
