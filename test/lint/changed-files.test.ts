import { describe, expect, test } from "vitest";
import { LIMITS } from "../../server/src/base/limits.ts";
import { lint } from "../../server/src/lint/lint.ts";
import { lint as lintDisk } from "../../server/src/node/index.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { openFixture, ROOT } from "../support/fixture.ts";
import { experiment, task } from "../support/tasks.ts";

const local = (file) => file.slice(ROOT.length + 1);

/** What a hook does with the files of a commit. */
function commit(files, changed, flags = {}) {
  const result = lint(openFixture({ ".git/HEAD": "", ...files }, flags).workspace, changed);
  expect(result.failures).toEqual([]);
  return {
    checked: result.files.map(local).sort(),
    skipped: result.skipped.map(local),
    found: result.findings.map(({ file, rule }) => `${local(file)} ${rule}`),
  };
}

const TWO = { "tasks/a.yaml": task("a", "tags: [smoke]"), "tasks/b.yaml": task("b") };
const BOTH = Object.keys(TWO);

test("only the changed task is checked, and files that are excluded or not ours are skipped", () => {
  const files = {
    ...TWO,
    "task-lint.yaml": "exclude: [drafts]",
    "drafts/c.yaml": task("c", "x: ["),
    "ci.yml": "on: push",
    "a.py": "",
  };
  expect(commit(files, ["tasks/a.yaml", "./tasks/a.yaml", "drafts/c.yaml", "ci.yml", "a.py"])).toEqual({
    checked: ["tasks/a.yaml"],
    skipped: ["a.py", "ci.yml", "drafts/c.yaml"],
    found: [],
  });
});

describe("a task_id that an untouched file has", () => {
  const rest = task("x").replace("task_id: x\n", "");

  test.each([
    ["plain", `task_id: same\n${rest}`],
    ["with a comment", `task_id: same # why\n${rest}`],
    ["quoted", `"task_id": 'same'\n${rest}`],
    ["with an escape", `task_id: "s\\x61me"\n${rest}`],
    ["on the next line", `task_id: # why\n  same\n${rest}`],
    ["as a block", `task_id: >2-\n  same\n${rest}`],
    ["with a tag and an anchor", `task_id: !!str &id same\n${rest}`],
    ["by an alias", `tags: [&id same]\ntask_id: *id\n${rest}`],
    ["by a merge", `<<: { task_id: same }\n${rest}`],
    ["under an explicit key", `? task_id\n: same\n${rest}`],
    ["twice", `task_id: first\n${rest}task_id: "same"\n`],
    ["in an indented file", `task_id: same\n${rest}`.replace(/^/gm, "  ")],
    ["with a BOM and CRLF", `\uFEFFtask_id: same\n${rest}`.replaceAll("\n", "\r\n")],
    ["in JSON", JSON.stringify({ description: "d", task_id: "same", initial_prompt: "p", success_criteria: [] })],
  ])("is found when written %s", (_, text) => {
    expect(commit({ "a.yaml": task("same"), "old/b.yaml": text }, ["a.yaml"]).found).toEqual([
      "a.yaml duplicate-task-id",
    ]);
  });

  test("is read whole where it goes on to a second line", () => {
    const files = { "a.yaml": task("one two"), "b.yaml": task("one\n  two"), "c.yaml": task("one") };
    expect(commit(files, ["a.yaml"]).found).toEqual(["a.yaml duplicate-task-id"]);
    expect(commit(files, ["c.yaml"]).found).toEqual([]);
  });

  test.each([
    ["excluded", { "task-lint.yaml": "exclude: [old]" }],
    ["under a config of its own", { "old/task-lint.yaml": "" }],
    ["in another run", { "task-lint.yaml": "runs: [{ tasks: [old] }, { exclude-tasks: [old] }]" }],
  ])("is no clash where that file is %s", (_, more) => {
    expect(commit({ "a.yaml": task("same"), "old/b.yaml": task("same"), ...more }, ["a.yaml"]).found).toEqual([]);
  });
});

describe("a changed experiment", () => {
  const DROPS = experiment("defaults: { agent: { type: codex, model: null, disallowed_tools: [Bash] } }");

  test("checks the tasks of its runs, and its finding comes once", () => {
    const files = {
      ...TWO,
      "tasks/c.yaml": task("c", "tags: [smoke]"),
      "e.yaml": DROPS,
      "task-lint.yaml": "runs: [{ experiment: e.yaml, tags: [smoke] }, {}]",
    };
    expect(commit(files, ["e.yaml", "tasks/a.yaml"])).toEqual({
      checked: ["e.yaml", "tasks/a.yaml", "tasks/c.yaml"],
      skipped: [],
      found: ["e.yaml tool-policy-ignored"],
    });
  });

  test("checks them though include leaves it out", () => {
    const files = { ...TWO, "e.yaml": DROPS, "task-lint.yaml": "include: [tasks]\nruns: [{ experiment: e.yaml }]" };
    expect(commit(files, ["e.yaml"])).toEqual({
      checked: ["e.yaml", ...BOTH],
      skipped: [],
      found: ["e.yaml tool-policy-ignored"],
    });
  });

  test("checks them when it no longer parses", () => {
    const files = { ...TWO, "e.yaml": "variants: [", "task-lint.yaml": "runs: [{ experiment: e.yaml }]" };
    expect(commit(files, ["e.yaml"]).found).toEqual(["e.yaml yaml-syntax"]);
  });

  test("checks those of every suite that shares it", () => {
    const config = "runs: [{ experiment: ../e.yaml }]";
    const files = {
      "e.yaml": experiment(),
      "one/task-lint.yaml": config,
      "one/a.yaml": task("a"),
      "two/task-lint.yaml": config,
      "two/b.yaml": task("b"),
      "c.yaml": task("c"),
    };
    expect(commit(files, ["e.yaml"]).checked).toEqual(["e.yaml", "one/a.yaml", "two/b.yaml"]);
  });

  test("checks every task if it is the one given to -e, and none if it is in no run", () => {
    const files = { ...TWO, "e.yaml": experiment(), "f.yaml": experiment() };
    expect(commit(files, ["e.yaml"], { experiment: "e.yaml" }).checked).toEqual(["e.yaml", ...BOTH]);
    expect(commit(files, ["f.yaml"], { experiment: "e.yaml" }).checked).toEqual(["f.yaml"]);
    expect(commit(files, ["e.yaml"]).checked).toEqual(["e.yaml"]);
  });

  test("that was renamed from under the config is an error at the config's line", () => {
    const files = { ...TWO, "new.yaml": experiment(), "task-lint.yaml": "runs: [{ experiment: old.yaml }]" };
    expect(() => commit(files, ["new.yaml"])).toThrow("There is no experiment file old.yaml.");
  });
});

describe("a changed file that governs others", () => {
  test("a config checks its own files, and not those of one inside it", () => {
    const files = { ...TWO, "task-lint.yaml": "", "inner/task-lint.yaml": "", "inner/c.yaml": task("c") };
    expect(commit(files, ["task-lint.yaml"])).toMatchObject({ checked: BOTH, skipped: [] });
    expect(commit(files, ["inner/task-lint.yaml"]).checked).toEqual(["inner/c.yaml"]);
  });

  test.each([
    [".coder-eval-version", "0.11.2"],
    ["requirements.txt", "coder-eval==0.11.2"],
    ["Makefile", "CODER_EVAL_VERSION = 0.11.2"],
    [".github/workflows/ci.yml", "env: { CODER_EVAL_VERSION: 0.11.2 }"],
  ])("%s checks the tasks that it pins", (name, text) => {
    const files = { ...TWO, [name]: text, "own/.coder-eval-version": "0.12.0", "own/c.yaml": task("c") };
    expect(commit(files, [name])).toMatchObject({ checked: BOTH, skipped: [] });
  });

  test("a Makefile without the pin checks nothing", () => {
    expect(commit({ ...TWO, Makefile: "all:", ".coder-eval-version": "0.11.2" }, ["Makefile"]).checked).toEqual([]);
  });

  test("a baseline checks the suite", () => {
    const files = { ...TWO, "task-lint-baseline.json": '{"version": 1, "findings": []}' };
    expect(commit(files, ["task-lint-baseline.json"]).checked).toEqual(BOTH);
  });
});

describe("a changed file that a task reads", () => {
  const withRows = { ...TWO, "tasks/c.yaml": task("c", "dataset:\n  paths:\n    - ../data/my rows.jsonl") };

  test("a dataset checks its task, and a file of the same name elsewhere does not", () => {
    const files = { ...withRows, "data/my rows.jsonl": "{broken\n", "my rows.jsonl": "" };
    expect(commit(files, ["data/my rows.jsonl"])).toMatchObject({
      checked: ["tasks/c.yaml"],
      skipped: [],
      found: [expect.stringContaining("invalid-dataset")],
    });
    expect(commit(files, ["my rows.jsonl"]).checked).toEqual([]);
  });

  test("a prompt checks its task, and not one that only expects a file of that name", () => {
    const files = {
      "prompt.md": "Do it.",
      "a.yaml": task("a").replace("initial_prompt: p", "initial_prompt_file: prompt.md"),
      "b.yaml": task("b").replace("path: a", "path: prompt.md"),
    };
    expect(commit(files, ["prompt.md"]).checked).toEqual(["a.yaml"]);
  });

  test("an experiment's prompt checks the tasks under it", () => {
    const files = {
      ...TWO,
      "prompt.md": "Do it.",
      "e.yaml": "experiment_id: e\nvariants: [{ variant_id: v, initial_prompt_file: prompt.md }]",
      "task-lint.yaml": "runs: [{ experiment: e.yaml }]",
    };
    expect(commit(files, ["prompt.md"]).checked).toEqual(["e.yaml", ...BOTH]);
  });

  const running = (id, command) =>
    task(id).replace("file_exists, description: d, path: a", `run_command, description: d, command: '${command}'`);
  const staging = (id, path) => task(id, `sandbox: { template_sources: [{ type: template_dir, path: ${path} }] }`);
  const AROUND = {
    "tasks/a/task.yaml": running("a", "python3 $TASK_DIR/check.py"),
    "tasks/a/check.py": "import sys, os\nsys.path.insert(0, os.path.dirname(__file__) + '/../../lib')\nimport shared\n",
    "tasks/b/task.yaml": running("b", "sh $TASK_DIR/../../lib/check.sh"),
    "tasks/c/task.yaml": staging("c", "../../start"),
    "tasks/d/task.yaml": staging("d", "."),
    "tasks/d/data/in.csv": "",
    "lib/shared.py": "",
    "lib/unused.py": "",
    "lib/check.sh": "",
    "start/deep/settings.yaml": "a: 1",
  };

  test.each([
    ["tasks/a/check.py", "a"],
    ["lib/shared.py", "a"],
    ["lib/check.sh", "b"],
    ["start/deep/settings.yaml", "c"],
    ["tasks/d/data/in.csv", "d"],
    ["lib/unused.py", ""],
  ])("%s checks the tasks that depend on it", (file, ids) => {
    expect(commit(AROUND, [file]).checked).toEqual([...ids].map((id) => `tasks/${id}/task.yaml`));
  });

  test("a folder that an experiment stages checks the tasks of its run", () => {
    const files = {
      ...TWO,
      "start/in.csv": "",
      "e.yaml": experiment("defaults: { template_sources: [{ type: template_dir, path: start }] }"),
      "task-lint.yaml": "runs: [{ experiment: e.yaml, tags: [smoke] }]",
    };
    expect(commit(files, ["start/in.csv"]).checked).toEqual(["tasks/a.yaml"]);
  });

  test("a deleted dataset shows in the whole suite, and naming it is an error", () => {
    expect(commit(withRows, []).found).toEqual(["tasks/c.yaml missing-path"]);
    expect(() => commit(withRows, ["data/my rows.jsonl"])).toThrow("does not exist");
  });
});

test.each([
  ["plainly", "same", task("same")],
  ["with a BOM and CRLF", "same", `\uFEFF${task("same").replaceAll("\n", "\r\n")}`],
  ["with accents", "déjà", task("déjà")],
  ["after a comment with accents and a word like the key", "same", `# voilà, check_id\n${task("same")}`],
  ["again after a line separator", "same", `${task("first")}\n# c\u2028task_id: same\n`],
  ["twice, after a BOM", "same", `\uFEFFtask_id: first\n${task("same")}`],
])("on disk, another file's id is found when it is written %s", (_, id, text) => {
  const cwd = temporaryFolder({ "task-lint.yaml": "", "a.yaml": task(id), "old/b.yaml": text });
  expect(lintDisk(["a.yaml"], { cwd }).findings.map(({ rule }) => rule)).toContain("duplicate-task-id");
});

test("on disk, a file past the limit that has the same id does not stop the lint of another", () => {
  const huge = `${task("same")}\n#${" ".repeat(LIMITS.yamlBytes)}`;
  const cwd = temporaryFolder({ "task-lint.yaml": "", "a.yaml": task("same"), "b.yaml": huge });
  expect(lintDisk(["a.yaml"], { cwd })).toMatchObject({ files: 1, findings: [] });
});

test("a task that speaks of experiments is checked though another project's config is broken", () => {
  const cwd = temporaryFolder({
    ".git/HEAD": "",
    "a/task-lint.yaml": "",
    "a/t.yaml": task("t", "# writes experiment_id and variant_id"),
    "b/task-lint.yaml": "bogus: 1",
  });
  expect(taskLint(["a/t.yaml"], { cwd })).toMatchObject({ status: 0, stderr: "" });
});
