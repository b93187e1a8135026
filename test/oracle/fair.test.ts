import { join } from "node:path";
import { expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { corpus } from "../support/suites.ts";
import { ask } from "./oracle.ts";

test("--fair keeps most of the corpus's nightly, and coder-eval gives three harnesses the same in each task", async () => {
  const cwd = corpus();
  const experiment = join(temporaryFolder(), "fair.yaml");
  const parity = (...args) =>
    JSON.parse(taskLint(["parity", "tests/tasks", "--format", "json", ...args], { cwd }).stdout);
  const { fair, tasks, comparable, release } = parity("--run", "nightly", "--fair", experiment);
  expect([comparable.length, fair.tasks.length + fair.leftOut.length]).toEqual([0, tasks]);
  expect(fair.tasks.length).toBeGreaterThan(0.8 * tasks);
  expect(parity("-e", experiment).comparable).toEqual(expect.arrayContaining(fair.tasks));

  const env = { SKILLS_REPO_PATH: cwd };
  const requests = fair.tasks.map((task) => ({
    id: task,
    cwd: join(cwd, fair.cwd),
    task: join(cwd, task),
    experiment,
    env,
  }));
  const sums = { tasks: 0, rows: 0, seconds: 0 };
  for await (const line of ask(release, "resolve.py", requests)) {
    const { id, errors, runs = [] } = JSON.parse(line);
    const givenTo = (harness) =>
      runs
        .filter(({ config }) => config.agent.type === harness)
        .map(({ config: { agent, initial_prompt, run_limits } }) =>
          JSON.stringify([initial_prompt, run_limits, agent.permission_mode, agent.allowed_tools, agent.system_prompt]),
        );
    expect([errors, givenTo("codex"), givenTo("antigravity")], id).toEqual([
      undefined,
      ...Array(2).fill(givenTo("claude-code")),
    ]);
    sums.tasks++;
    sums.rows += runs.length;
    for (const { config } of runs) sums.seconds += config.run_limits.task_timeout;
  }
  expect(sums).toEqual({ tasks: fair.tasks.length, rows: fair.rows, seconds: fair.seconds });
});
