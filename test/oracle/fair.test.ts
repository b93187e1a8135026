import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { draftFair } from "../../server/src/features/parity/fair/fair.ts";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { corpus } from "../support/suites.ts";
import { ask, SAMPLES } from "./oracle.ts";

/** coder-eval is asked about one task in this many. With TASK_LINT_SAMPLES=20 it is asked about each. */
const STRIDE = Math.ceil(20 / SAMPLES);

test("--fair keeps most of the corpus's nightly, and coder-eval gives three harnesses the same task", async () => {
  const cwd = corpus();
  const experiment = join(temporaryFolder(), "fair.yaml");
  const { fair, text, release } = draftFair(openWorkspace(disk, { cwd, runs: ["nightly"] }), "tests/tasks", experiment);
  writeFileSync(experiment, text);
  expect(fair.tasks.length).toBeGreaterThan(4 * fair.leftOut.length);
  const after = JSON.parse(taskLint(["parity", "tests/tasks", "-e", experiment, "--format", "json"], { cwd }).stdout);
  expect(after.comparable).toEqual(expect.arrayContaining(fair.tasks));

  const launch = { cwd: join(cwd, fair.cwd), experiment, env: { SKILLS_REPO_PATH: cwd } };
  const asked = fair.tasks.filter((_, index) => (index + 1) % STRIDE === 0);
  const requests = asked.map((task) => ({ id: task, task: join(cwd, task), ...launch }));
  const alike = [];
  for await (const line of ask(release, "resolve.py", requests)) {
    const { id, runs = [] } = JSON.parse(line);
    const given = ["claude-code", "codex", "antigravity"].map((harness) =>
      runs
        .filter(({ config }) => config.agent.type === harness)
        .map(({ config: { agent, initial_prompt, run_limits } }) =>
          JSON.stringify([initial_prompt, run_limits, agent.permission_mode, agent.allowed_tools, agent.system_prompt]),
        )
        .join(),
    );
    if (given.every((each) => each !== "" && each === given[0])) alike.push(id);
  }
  expect(alike).toEqual(asked);
});
