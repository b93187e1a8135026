import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { updatedBaselines } from "../../../server/src/lint/baseline/baseline.ts";
import { lint, lintBeforeBaseline, openWorkspace } from "../../../server/src/lint/lint.ts";
import { select } from "../../../server/src/lint/select.ts";
import { lint as lintDisk } from "../../../server/src/node/index.ts";
import { temporaryFolder } from "../../support/command.ts";
import { openFixture, ROOT } from "../../support/fixture.ts";
import { memoryDisk } from "../../support/memory.ts";
import { experiment, task } from "../../support/tasks.ts";

const found = (files, paths = []) =>
  lint(openFixture(files).workspace, paths).files.map((file) => file.slice(ROOT.length + 1));
const tasksAt = (...paths) => Object.fromEntries(paths.map((path, index) => [path, task(`t${index}`)]));

describe("among other YAML", () => {
  test.each([
    ["a task", task("b")],
    ["an experiment", experiment()],
    ["a task in a list", `- ${task("b").replaceAll("\n", "\n  ")}`],
    ["a task under task:", `task:\n  ${task("b").replaceAll("\n", "\n  ")}`],
    ["a task that has only begun", "task_id: b"],
    ["a task with a misspelt id", task("b").replace("task_id", "taskid")],
    [
      "a task in JSON that lacks a comma",
      '{\n  "task_id": "b"\n  "initial_prompt": "Go.",\n  "x": [\n    {\n "a": 1 }]\n}',
    ],
    [
      "an indented task that does not parse",
      task("b").replace("description: d", "description: [").replace(/^/gm, "  "),
    ],
    ["a task that does not parse", task("b").replace("description: d", "description: a: b: [")],
  ])("%s is ours", (_, text) => {
    expect(found({ "b.YML": text })).toEqual(["b.YML"]);
  });

  test.each([
    [
      "a workflow that mentions our keys",
      "on: push\njobs: { a: { steps: [{ run: 'grep task_id: success_criteria' }] } }",
    ],
    ["another tool's task", "task_id: extract\noperator: BashOperator"],
    ["a prose specification", "title: Login\nsuccess_criteria: [It works]"],
    ["another tool's experiment", "experiment_id: 7\nartifact_location: s3"],
    ["a list", "- task_id: a"],
    ["a plan in prose", "tasks: [{ task_id: a, success_criteria: [It works] }]"],
    ["an empty file", ""],
  ])("%s is not", (_, text) => {
    expect(found({ "a.yaml": task("a"), "other/b.yaml": text })).toEqual(["a.yaml"]);
  });

  test.each([
    ["tasks/a.yaml", "tasks/b.yaml"],
    ["tasks/a/task.yaml", "tasks/b/task.yaml"],
  ])("beside the task %s, a task_id is enough", (sure, doubtful) => {
    expect(found({ [sure]: task("a"), [doubtful]: "task_id: b\nprompt: Go.\ncriteria: []" })).toEqual([sure, doubtful]);
  });
});

describe("the search", () => {
  test("passes over installed packages, fixtures and templates", () => {
    const files = tasksAt("a.yaml", "node_modules/b.yaml", ".venv/c.yaml", "x/fixtures/d.yaml", "templates/e.yaml");
    expect(found({ ...files, "task-template.yaml": task("<name>") })).toEqual(["a.yaml"]);
    expect(found(files, ["x/fixtures"])).toEqual(["x/fixtures/d.yaml"]);
  });

  test("follows include and exclude", () => {
    const files = tasksAt(
      "a.yaml",
      "tasks/b.yaml",
      "tasks/fixtures/c.yaml",
      "tasks/x/drafts/d.yaml",
      "more/e.yaml",
      "more/f.yml",
    );
    const config = 'include: [./tasks/, "more/*.yaml"]\nexclude: ["**/drafts/**"]';
    expect(found({ ...files, "task-lint.yaml": config })).toEqual([
      "more/e.yaml",
      "tasks/b.yaml",
      "tasks/fixtures/c.yaml",
    ]);
  });

  test("takes a linked file once, by its own name, and ends on loops and broken links", () => {
    const root = temporaryFolder({
      "suite/z/a.yaml": task("a", "owner: x"),
      "shared/b.yaml": task("b", "owner: x"),
      "beside.yaml": task("c", "owner: x"),
    });
    const links = {
      alias: "z",
      "copy.yaml": "z/a.yaml",
      "z/loop": "..",
      up: "..",
      "self.yaml": "self.yaml",
      "gone.yaml": "nowhere",
      shared: "../shared",
      "../shared/back": "../suite",
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, "suite", name));
    const { findings, failures } = lintDisk([], { cwd: join(root, "suite") });
    expect(findings.map(({ file }) => file)).toEqual(["shared/b.yaml", "z/a.yaml"]);
    expect(failures).toBeUndefined();
  });

  test("takes a file once when it is named through a link too", () => {
    const cwd = temporaryFolder({ "task-lint.yaml": "", "tasks/a.yaml": task("a") });
    symlinkSync("tasks", join(cwd, "alias"));
    expect(lintDisk(["alias/a.yaml"], { cwd }).findings).toEqual([]);
    expect(lintDisk(["alias", "tasks"], { cwd })).toMatchObject({ files: 1, findings: [] });
  });
});

describe.each(["C:/suite", "C:", "//server/share/suite"])("on Windows, in %s", (root) => {
  const open = (more = {}) => {
    const reader = memoryDisk();
    const files = {
      ".git/HEAD": "",
      ".coder-eval-version": "0.11.2",
      "task-lint.yaml":
        "exclude: [tasks/drafts]\nruns: [{ experiment: e.yaml, tasks: [tasks], harnesses: [codex], model-from-cli: true }]",
      "e.yaml": experiment("defaults: { run_limits: { max_turns: 5 } }"),
      "tasks/a.yaml": task("a", "dataset: { paths: [../rows.jsonl] }"),
      "rows.jsonl": '{"id": "one"}\n',
      ...tasksAt("tasks/drafts/b.yaml"),
      ...more,
    };
    for (const [path, text] of Object.entries(files)) reader.set(`${root}/${path}`, text);
    return openWorkspace(reader, { cwd: root === "C:" ? "C:/" : root });
  };

  test.each([[[]], [["tasks\\a.yaml", ".\\e.yaml"]], [[`${root}/e.yaml`.replaceAll("/", "\\")]]])(
    "%j finds the config, pin, files and runs",
    (paths) => {
      const { files, findings, pins } = lint(open(), paths);
      expect(files.toSorted()).toEqual([`${root}/e.yaml`, `${root}/tasks/a.yaml`]);
      expect(findings).toMatchObject([{ rule: "max-turns-unit", file: `${root}/e.yaml` }]);
      expect(pins).toMatchObject([{ release: "0.11.2", file: `${root}/.coder-eval-version` }]);
    },
  );

  test("a baseline has the same paths as elsewhere", () => {
    const [{ after: text }] = updatedBaselines(open(), lintBeforeBaseline(open(), select(open())));
    expect(JSON.parse(text).findings).toMatchObject([{ file: "e.yaml" }]);
    expect(lint(open({ "task-lint-baseline.json": text }), []).findings).toEqual([]);
  });
});
