import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { OverlayReader } from "../../../server/src/base/overlay-reader.ts";
import { lint, openWorkspace } from "../../../server/src/lint/lint.ts";
import { CLI, taskLint, temporaryFolder } from "../../support/command.ts";
import { checkRule, openFixture, ROOT } from "../../support/fixture.ts";
import { EMPTY_DISK } from "../../support/memory.ts";
import { experiment, task } from "../../support/tasks.ts";

const local = (file) => file.slice(ROOT.length + 1);
const tasksAt = (...paths) => Object.fromEntries(paths.map((path, index) => [path, task(`t${index}`)]));

function outcome(files, paths = []) {
  const result = lint(openFixture(files).workspace, paths);
  return {
    checked: result.files.map(local).sort(),
    leftOut: Object.fromEntries(result.leftOut.map(({ file, reason }) => [local(file), reason])),
  };
}

test("every YAML file inside include is checked or named with the reason, and so is a nested suite", () => {
  const files = {
    "task-lint.yaml": "include: [tasks]\nexclude: [tasks/drafts, '**/*.old.yaml']\nruns: [{ experiment: e/e.yaml }]",
    "e/e.yaml": experiment(),
    ...tasksAt(
      "tasks/a.yaml",
      "tasks/fixtures/b.yaml",
      "tasks/drafts/x/c.yaml",
      "tasks/d.old.yaml",
      "elsewhere/e.yaml",
    ),
    "tasks/compose.yaml": "services: {}",
    "tasks/x/node_modules/p/ci.yml": "on: push",
    "tasks/runs/1/run.json": '{"task_results": []}',
    "tasks/runs/1/default/a/00/artifacts/a.yaml": task("t0"),
    "more/evals/task-lint.yaml": "",
    "more/evals/f.yaml": task("f"),
  };
  expect(outcome(files)).toEqual({
    checked: ["e/e.yaml", "tasks/a.yaml", "tasks/fixtures/b.yaml"],
    leftOut: {
      "more/evals/task-lint.yaml": "the config of another suite, outside include",
      "tasks/compose.yaml": "not a task or experiment",
      "tasks/d.old.yaml": "excluded by the config",
      "tasks/drafts/x/c.yaml": "excluded by the config",
      "tasks/runs/1/default/a/00/artifacts/a.yaml": "part of a finished run",
      "tasks/x/node_modules/p/ci.yml": "among installed packages",
    },
  });
});

test("what a run takes is checked, whatever its folder is called, and other samples are named", () => {
  const files = {
    "task-lint.yaml": 'runs: [{ tasks: ["tasks/**"] }]',
    ...tasksAt("tasks/templates/a.yaml", "templates/b.yaml"),
    "templates/ci.yml": "on: push",
    "task-template.yaml": task("<name>"),
  };
  expect(outcome(files)).toEqual({
    checked: ["tasks/templates/a.yaml"],
    leftOut: {
      "task-template.yaml": "a template whose id is a placeholder",
      "templates/b.yaml": "in a folder of templates or fixtures",
    },
  });
});

describe("a file that a task stages", () => {
  const STAGED = "staged by a task, as a starting file or a reference";
  const template = (path) => `sandbox:\n  template_sources:\n    - type: template_dir\n      path: ${path}`;

  test.each([
    ["a template", template("start")],
    ["a flow mapping", 'sandbox: {template_sources: [{path: "./start/", type: template_dir}]}'],
    ["a folded path", template(">-\n        ../a/start")],
    ["a reference", "reference: { directory: start }"],
  ])("through %s is left out, also when it is named", (_, line) => {
    const files = { "a/task.yaml": task("a", line), "a/start/x/inner.yaml": task("a") };
    const leftOut = { "a/start/x/inner.yaml": STAGED };
    expect(outcome(files)).toEqual({ checked: ["a/task.yaml"], leftOut });
    expect(outcome(files, ["a/start/x/inner.yaml"])).toEqual({ checked: ["a/task.yaml"], leftOut });
  });

  test("from afar, through a variable or by an experiment is left out, and shares no id", () => {
    const files = {
      "task-lint.yaml": "variables: { KIT: kit }",
      "tasks/a.yaml": task("a", template("$KIT/one")),
      "e.yaml": experiment("defaults: { template_sources: [{ type: template_dir, path: kit/two }] }"),
      "kit/one/b.yaml": task("a"),
      "kit/two/c.yaml": task("a"),
    };
    expect(outcome(files).leftOut).toEqual({ "kit/one/b.yaml": STAGED, "kit/two/c.yaml": STAGED });
    expect(outcome(files, ["kit/one/b.yaml"]).checked).toEqual(["tasks/a.yaml"]);
    expect(lint(openFixture(files).workspace, ["tasks/a.yaml"]).findings).toEqual([]);
  });

  test.each([
    ["in a comment", `${template("start")}\n      # path: ../b`],
    ["that holds the task itself", template("..")],
    ["that a criterion reads", `${template("start")}\nx: { path: ../b }`],
  ])("a folder %s hides nothing", (_, line) => {
    expect(outcome({ "a/task.yaml": task("a", line), "b/task.yaml": task("b") }).leftOut).toEqual({});
  });

  test("hides nothing itself", () => {
    const files = {
      "a/task.yaml": task("a", template("start")),
      "a/start/i.yaml": task("i", template("../../b")),
      "b/task.yaml": task("b"),
    };
    expect(outcome(files).checked).toEqual(["a/task.yaml", "b/task.yaml"]);
  });
});

test("--fix edits neither a staged file nor one in a finished run, and the summary names them", () => {
  const old = task("b", "max_iterations: 2");
  const untouched = ["start/b.yaml", "runs/default/a/00/artifacts/b.yaml"];
  const cwd = temporaryFolder({
    "a.yaml": task("a", "sandbox: { template_sources: [{ type: template_dir, path: start }] }"),
    "runs/default/a/00/task.json": "{}",
    ...Object.fromEntries(untouched.map((file) => [file, old])),
  });
  const { status, stdout } = taskLint(["--fix", ".", ...untouched], { cwd });
  expect(untouched.map((file) => readFileSync(join(cwd, file), "utf8"))).toEqual([old, old]);
  expect(status).toBe(0);
  expect(stdout).toContain("Left out (part of a finished run): runs/default/a/00/artifacts/b.yaml.");
});

test("another tool's run.json hides nothing", () => {
  expect(outcome({ ...tasksAt("tests/a.yaml"), "tests/run.json": '{"command": "x"}' }).checked).toEqual([
    "tests/a.yaml",
  ]);
});

test("a broken link inside include is named", () => {
  const cwd = temporaryFolder({ "task-lint.yaml": "include: [tasks]", "tasks/a.yaml": task("a") });
  symlinkSync("nowhere", join(cwd, "tasks/b.yaml"));
  expect(taskLint([], { cwd }).stdout).toContain("Left out (a broken link, or not a regular file): tasks/b.yaml.");
});

test("a folder that cannot be read is exit 2", () => {
  const cwd = temporaryFolder(tasksAt("tasks/a.yaml", "tasks/locked/b.yaml"));
  // Root reads any folder, so the command runs as nobody, from copies that nobody can reach.
  cpSync(dirname(CLI), join(cwd, "dist"), { recursive: true });
  cpSync(process.execPath, join(cwd, "node"));
  chmodSync(cwd, 0o755);
  chmodSync(join(cwd, "tasks/locked"), 0);
  const uid = process.getuid() === 0 ? 65534 : undefined;
  const { status, stderr } = spawnSync("./node", ["dist/cli.cjs"], { cwd, uid, encoding: "utf8" });
  chmodSync(join(cwd, "tasks/locked"), 0o755);
  expect([status, stderr]).toEqual([2, "error: The folder tasks/locked cannot be read (check its permissions).\n"]);
});

test("an entry of include or of a run's tasks that matches nothing is a finding", () => {
  checkRule(
    "glob-matches-nothing",
    `
    # file: task-lint.yaml
    include:
      - "*.yaml"
      - drafts
      - task2 #! warning
    exclude: [drafts]
    runs:
      - tasks: [task.yaml]
      - tasks: ["smoke/**"] #! warning
    # file: drafts/b.yaml
    # file: smoke/README.md`,
  );
});

describe("a path", () => {
  const files = tasksAt("tasks/a.yaml", "tasks/x/b.yaml", "tasks/x/c.yml", "tasks/node_modules/d.yaml", "[x].yaml");

  test.each([
    ["tasks/**/*.yaml", ["tasks/a.yaml", "tasks/x/b.yaml"]],
    ["tasks\\*.yaml", ["tasks/a.yaml"]],
    [`${ROOT}/tasks/*/[bc].y*ml`, ["tasks/x/b.yaml", "tasks/x/c.yml"]],
    ["./*/x", ["tasks/x/b.yaml", "tasks/x/c.yml"]],
    ["[x].yaml", ["[x].yaml"]],
  ])("may be the glob %s", (glob, checked) => {
    expect(outcome(files, [glob]).checked).toEqual(checked);
  });

  test("that matches nothing is refused", () => {
    expect(() => outcome(files, ["task/**/*.yaml"])).toThrow("No YAML file matches task/**/*.yaml.");
  });

  test("is spelt as the disk has it, where the disk ignores case", () => {
    class IgnoringCase extends OverlayReader {
      kind = (path) => super.kind(path.toLowerCase());
    }
    const reader = new IgnoringCase(EMPTY_DISK)
      .set("/suite/task-lint.yaml", "include: [tasks]")
      .set("/suite/tasks/a.yaml", task("a"));
    const result = lint(openWorkspace(reader, { cwd: "/suite" }), ["Tasks\\A.yaml"]);
    expect(result).toMatchObject({ files: ["/suite/tasks/a.yaml"], findings: [] });
    expect(() => outcome(files, ["Tasks/a.yaml"])).toThrow("does not exist");
  });
});

test("a link inside include brings in what lies outside it", () => {
  const cwd = temporaryFolder({
    "task-lint.yaml": "include: [tasks]",
    ...tasksAt("tasks/a.yaml", "shared/b.yaml", "c.yaml"),
  });
  symlinkSync("../shared", join(cwd, "tasks/shared"));
  symlinkSync("../c.yaml", join(cwd, "tasks/c.yaml"));
  expect(taskLint([], { cwd }).stdout).toContain("No findings in 3 files.");
});

test("a numbered task folder with a task.json of its own is no finished run", () => {
  expect(outcome({ ...tasksAt("tasks/001/task.yaml"), "tasks/001/task.json": "{}" }).checked).toEqual([
    "tasks/001/task.yaml",
  ]);
});

test("the name of the checkout does not make a task a template", () => {
  const root = temporaryFolder({ "my-template/a.yaml": task('"a-{{x}}"') });
  expect(taskLint([], { cwd: join(root, "my-template") }).stdout).toContain("in 1 file");
});

test.each([{ "b/.coder-eval-version": "banana" }, { "b/task-lint.yaml": "runs: 5" }])(
  "a fault of another folder, %j, does not stop the lint of a task",
  (more) => {
    const files = { ".git/HEAD": "", "a/t.yaml": task("t"), "b/t.yaml": task("t"), ...more };
    expect([outcome(files, ["a/t.yaml"]).checked, outcome(files, ["a"]).checked]).toEqual([["a/t.yaml"], ["a/t.yaml"]]);
    expect(taskLint([], { cwd: temporaryFolder(files) }).status).toBe(2);
  },
);
