import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { experiment, task } from "../support/tasks.ts";

const many = (name, count, extra) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${name}${index}.yaml`, task(`${name}${index}`, extra(index))]),
  );

const SUITE = {
  ".coder-eval-version": "0.11.2",
  "task-lint.yaml": "runs: [{ experiment: e.yaml, harnesses: [claude-code, codex], model-from-cli: true }]",
  "e.yaml": experiment("defaults: { run_limits: { max_turns: 90 } }"),
  ...many("old", 12, () => "max_iterations: 2"),
  ...many("capped", 3, (index) => `run_limits: { max_turns: ${60 + index} }`),
  "denies.yaml": task("denies", "agent: { disallowed_tools: [Bash] }"),
};

function suite(files = SUITE) {
  const cwd = temporaryFolder(files);
  const run = (...args) => taskLint(args, { cwd });
  return {
    run,
    json: (...args) => JSON.parse(run("--format", "json", ...args).stdout),
    read: (file) => readFileSync(join(cwd, file), "utf8"),
  };
}

const levelsIn = ({ findings }) => [...new Set(findings.map(({ severity }) => severity))].sort();

describe("the default report", () => {
  test("says where to start, shows one cause once, and gives each fact of the info one line", () => {
    const { stdout } = suite().run();
    expect(stdout).toMatch(
      /^Where to start\n {2}1\. Mend the 1 error, .*\n {2}2\. task-lint --fix safely mends 12 findings\./,
    );
    expect(stdout).toContain("3. task-lint parity FOLDER --fair FILE");
    expect(stdout.match(/warning\[removed-key\]/g)).toHaveLength(1);
    expect(stdout).toContain("also 11 more in 11 files");
    expect(stdout.match(/^info.*/gm)).toEqual([
      "info[max-turns-unit] codex counts max_turns in another unit: 16 tasks. task-lint audit shows where a cap was hit.",
    ]);
    expect(stdout).toContain("1 error, 12 warnings, 4 info in 17 files.");
  });

  test("tells a suite that names no harness what the others would do", () => {
    const { stdout, status } = suite({ ".coder-eval-version": "0.11.2", "a.yaml": SUITE["denies.yaml"] }).run();
    expect(stdout).toMatch(/^info\[tool-policy-ignored\] codex.* ignore disallowed_tools: 1 task\./m);
    expect([status, stdout]).toEqual([0, expect.stringContaining("task-lint init declares yours")]);
  });
});

test("--level lists less, and changes neither the counts nor the exit code", () => {
  const { run, json } = suite();
  expect([json(), json("--level", "warning"), json("--level", "error")].map(levelsIn)).toEqual([
    ["error", "info", "warning"],
    ["error", "warning"],
    ["error"],
  ]);
  expect(run("--level", "error").stdout).not.toMatch(/warning\[|info\[/);
  expect(run("--level", "info").stdout).toContain("max_turns: 61");
  const hidden = run("--level", "error", "--strict", "old0.yaml");
  expect([hidden.status, hidden.stdout]).toEqual([1, expect.stringContaining("1 warning")]);
});

test("info goes into no baseline, and by default into no annotation or SARIF", () => {
  const { run, read } = suite();
  expect(
    [run("--format", "github"), run("--format", "github", "--level", "info")].map(({ stdout }) =>
      stdout.includes("::notice"),
    ),
  ).toEqual([false, true]);
  expect(JSON.parse(run("--format", "sarif").stdout).runs[0].results).toHaveLength(13);
  run("--update-baseline");
  expect(JSON.parse(read("task-lint-baseline.json")).findings).toHaveLength(13);
});

describe("--rule", () => {
  test("limits the report, the exit code and the fixes, and names every place", () => {
    const { run, read } = suite({ ...SUITE, "typo.yaml": task("typo", "run_limits: { max_turn: 5 }") });
    const { status, stdout } = run("--rule", "removed-key");
    expect([status, stdout.match(/also at/g).length]).toEqual([0, 11]);
    run("--rule", "removed-key", "--fix");
    expect([read("old0.yaml"), read("typo.yaml")]).toEqual([
      task("old0").trimEnd(),
      expect.stringContaining("max_turn:"),
    ]);
  });

  test("leaves the other rules' baseline entries alone", () => {
    const { run, read, json } = suite();
    run("--update-baseline");
    const before = read("task-lint-baseline.json");
    run("--update-baseline", "--rule", "removed-key");
    expect([read("task-lint-baseline.json"), json("--rule", "removed-key").baselines[0].stale]).toEqual([before, []]);
  });

  test("refuses an id that does not exist", () => {
    expect(suite().run("--rule", "removed-keys")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Did you mean removed-key?"),
    });
  });
});

describe("coder-eval's own selection", () => {
  const FILES = {
    "task-lint.yaml":
      "runs: [{ name: quick, tags: [smoke], harnesses: [codex], model-from-cli: true }, { experiment: nightly.yaml, exclude-tags: [slow] }]",
    "nightly.yaml": experiment(),
    "a.yaml": task("a", "tags: [smoke]\nowner: x\nagent: { disallowed_tools: [Bash] }"),
    "b.yaml": task("b", "tags: [slow]\nowner: x # task-lint: ignore[no-gate]"),
    "c.yaml": task("c", "owner: x"),
  };
  const found = (...args) =>
    suite(FILES)
      .json(...args)
      .findings.map(({ file, rule }) => `${file} ${rule}`);

  test.each([
    ["--run quick", ["a.yaml unknown-key", "a.yaml tool-policy-ignored"]],
    ["--run nightly --level warning", ["a.yaml unknown-key", "c.yaml unknown-key"]],
    ["-t slow,other", ["b.yaml task-in-no-run", "b.yaml unknown-key"]],
    ["--exclude-tags smoke --exclude-tags slow", ["c.yaml unknown-key"]],
  ])("%s checks just those tasks", (flags, expected) => {
    expect(found(...flags.split(" "))).toEqual(expected);
  });

  test("the others are named, and keep their baseline entries", () => {
    const { run, json, read } = suite(FILES);
    expect(json("--run", "quick").leftOut.map(({ file }) => file)).toEqual(["b.yaml", "c.yaml", "nightly.yaml"]);
    run("--update-baseline");
    run("--update-baseline", "--tags", "smoke");
    expect(read("task-lint-baseline.json")).toContain("c.yaml");
  });

  test("-T, -m and --driver reach the resolved task", () => {
    const { stdout } = suite(FILES).run(
      "resolve",
      "c.yaml",
      "-T",
      "codex",
      "-m",
      "gpt-5",
      "--driver",
      "Docker",
      "--format",
      "json",
    );
    expect(JSON.parse(stdout).runs[0].config).toMatchObject({
      agent: { type: "codex", model: "gpt-5" },
      sandbox: { driver: "docker" },
    });
  });

  test.each([
    ["--run weekly", "It has quick and nightly."],
    ["--run quick -e nightly.yaml", "cannot be used"],
    ["--driver podman", "tempdir or docker"],
    ["upgrade 0.12.16 --coder-eval 0.10.2 --fix --tags smoke", "takes no --run or tags"],
  ])("%s is refused", (flags, message) => {
    expect(suite(FILES).run(...flags.split(" "))).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});
