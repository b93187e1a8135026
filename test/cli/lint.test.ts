import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { task } from "../support/tasks.ts";

const inFolder = (files, args = [], options = {}) => taskLint(args, { cwd: temporaryFolder(files), ...options });

describe("the exit code", () => {
  test.each([
    ["", [], 0],
    ["owner: qa", [], 0],
    ["owner: qa", ["--strict"], 1],
    ["tags: [Smoke]", [], 1],
    ["tags: [Smoke]", ["--exit-zero"], 0],
  ])("of %j with %j is %i", (extra, args, status) => {
    expect(inFolder({ "a.yaml": task("a", extra) }, args).status).toBe(status);
  });

  test("is 0 for named files that are not ours, which are counted", () => {
    const { status, stdout } = inFolder({ "compose.yaml": "services: {}\n", "notes.md": "" }, [
      "compose.yaml",
      "notes.md",
    ]);
    expect(status).toBe(0);
    expect(stdout).toContain("Left out (not a task or experiment): compose.yaml and notes.md.");
  });
});

describe("bad input exits 2 with its cause", () => {
  test.each([
    [["--frobnicate"], {}, "--frobnicate"],
    [["--coder-eval", "0.7.0"], {}, '"0.7.0" is not a release'],
    [["explain", "max-turn-unit"], {}, "Did you mean max-turns-unit?"],
    [["gone.yaml"], {}, "gone.yaml does not exist"],
    [["docs"], { "docs/a.md": "" }, "no task or experiment files in docs"],
    [["-e", "gone.yaml"], {}, "gone.yaml does not exist"],
    [["-D", "run_limits.max_turn=3"], {}, "Did you mean max_turns?"],
    [["--config", "gone.yaml"], {}, "gone.yaml does not exist"],
    [[], { "task-lint.yaml": "rules:\n  max-turn-unit: off\n" }, "task-lint.yaml:2:3: There is no rule"],
    [[], { "task-lint.yaml": "include: [.]\nruns: [\n" }, "task-lint.yaml:2:7:"],
  ])("%j", (args, files, cause) => {
    const { status, stderr } = inFolder({ "a.yaml": task("a"), ...files }, [...args]);
    expect(stderr).toContain(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect(status).toBe(2);
  });

  test("a file that cannot be read fails even with --exit-zero, and the rest is still checked", () => {
    const cwd = temporaryFolder({ "a.yaml": task("a", "tags: [Smoke]"), "huge.yaml": task("b") });
    truncateSync(join(cwd, "huge.yaml"), 5 * 2 ** 20);
    execFileSync("mkfifo", [join(cwd, "pipe.yaml")]);
    const { status, stdout, stderr } = taskLint(["--exit-zero", "a.yaml", "huge.yaml", "pipe.yaml"], { cwd });
    expect(stderr).toContain("huge.yaml is larger than the limit of 4 MiB");
    expect(stderr).toContain("pipe.yaml is not a regular file");
    expect(stdout).toContain("invalid-value");
    expect(status).toBe(2);
  });
});

describe("the pretty format", () => {
  const five = (extra) => Object.fromEntries([..."abcde"].map((id) => [`${id}.yaml`, task(id, extra)]));

  test("shows one cause once, and names every place of an error", () => {
    const { stdout } = inFolder(five("tags: [Smoke]"));
    expect(stdout.match(/\^{5}/g)).toHaveLength(1);
    expect(stdout.match(/also at [b-e]\.yaml:5:8/g)).toHaveLength(4);
  });

  test("counts further warnings", () => {
    expect(inFolder(five("owner: qa")).stdout).toContain("also 4 more in 4 files");
  });

  test("shows the experiment's line that a value comes from", () => {
    const files = {
      "a.yaml": task("a"),
      "e.yaml": "experiment_id: e\nvariants:\n  - variant_id: a\n    agent: {type: none}\n",
    };
    expect(inFolder(files, ["-e", "e.yaml", "a.yaml"]).stdout).toMatch(
      /e\.yaml:4:13: type is set here\n +4 \| +agent: \{type: none\}/,
    );
  });

  test("has no colour in a pipe, and passes on no escape of the user's", () => {
    const { stdout } = inFolder({ "a.yaml": task("a", 'tags: ["\\e[31m"]') }, [], { env: { FORCE_COLOR: "1" } });
    expect(stdout).toContain("invalid-value");
    expect(stdout).not.toContain("\x1b");
  });
});

test("the JSON format has the documented fields", () => {
  const args = ["--format", "json", "--coder-eval", "0.11.2", "--type", "codex", "--model", "gpt-5"];
  const report = JSON.parse(inFolder({ "tasks/a.yaml": task("a", "run_limits:\n  max_turns: 2\n") }, args).stdout);
  expect(report).toMatchObject({ version: 1, release: "0.11.2", files: 1 });
  expect(report.findings).toEqual([
    {
      rule: "max-turns-unit",
      severity: "warning",
      message: expect.stringContaining("tool calls"),
      file: "tasks/a.yaml",
      key: "run_limits.max_turns",
      start: { line: 6, column: 3 },
      end: { line: 6, column: 15 },
      harnesses: ["codex"],
      related: [],
      fixes: expect.any(Array),
    },
  ]);
});

test("--stdin-filename checks standard input in place of the file", () => {
  const { stdout } = inFolder({ "a.yaml": task("a") }, ["--stdin-filename", "a.yaml", "--format", "concise"], {
    input: task("a", "tags: [Smoke]"),
  });
  expect(stdout).toContain("a.yaml:5:8: error[invalid-value]");
});

test.each([
  ["combining marks", "e\u0301e\u0301e\u0301", 3],
  ["wide characters", "日本語", 6],
  ["a joined emoji", "👩‍👩‍👧", 2],
])("the carets stand under the value after %s", (_, text, columns) => {
  const cwd = temporaryFolder({
    "a.yaml": `task_id: a\ndescription: d\ninitial_prompt: p\nsuccess_criteria: []\nagent: {model: ${text}, typo: 1}\n`,
  });
  expect(taskLint([], { cwd }).stdout).toContain(`| ${" ".repeat("agent: {model: , ".length + columns)}^^^^\n`);
});
