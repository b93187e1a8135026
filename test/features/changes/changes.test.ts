import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changesSince } from "../../../server/src/features/changes/changes.ts";
import { sectionsOf } from "../../../server/src/features/changes/sections.ts";
import { openWorkspace } from "../../../server/src/lint/lint.ts";
import { select } from "../../../server/src/lint/select.ts";
import { disk } from "../../../server/src/node/disk.ts";
import { openPast } from "../../../server/src/node/past.ts";
import { taskLint } from "../../support/command.ts";
import { commitAll, edit, temporaryRepository } from "../../support/git.ts";
import { experiment, task } from "../../support/tasks.ts";

const nightly = (defaults = "", variants = "[{ variant_id: v }]") => ({
  "nightly.yaml": `experiment_id: nightly\ndefaults: { ${defaults} }\nvariants: ${variants}\n`,
});
const config = (run = "", more = "") => ({
  "task-lint.yaml": `runs: [{ experiment: nightly.yaml, cwd: ., ${run} }${more}]\n`,
});
const suite = (files) =>
  temporaryRepository({ ".coder-eval-version": "0.12.16\n", ...config(), ...nightly(), ...files });
const checking = (id, criterion, more) =>
  task(id, more).replace("file_exists, description: d, path: a", `${criterion}, description: d`);
const TWO = { "a.yaml": task("a"), "b.yaml": task("b") };

function changesIn(cwd, flags = {}) {
  const workspace = openWorkspace(disk, { cwd, ...flags });
  const selection = select(workspace);
  const report = changesSince(workspace, selection, openPast(workspace, selection, "HEAD"));
  const lines = sectionsOf(report, cwd).flatMap((section) => section.lines);
  return { ...report, listed: report.tasks.map(({ file }) => file), lines };
}

function changesOf(files, change, flags) {
  const cwd = suite(files);
  edit(cwd, change);
  return changesIn(cwd, flags);
}

describe("settings", () => {
  test("are grouped over the tasks that inherit them", () => {
    const files = {
      ...TWO,
      "c.yaml": task("c", "run_limits: { turn_timeout: 5 }"),
      ...nightly("run_limits: { turn_timeout: 900 }"),
    };
    expect(changesOf(files, nightly("run_limits: { turn_timeout: 450 }"))).toMatchObject({
      tasks: ["a.yaml", "b.yaml"].map((file) => ({ file, why: ["run_limits.turn_timeout"] })),
      settings: [{ key: "run_limits.turn_timeout", from: 900, to: 450, tasks: 2 }],
      lines: ["run_limits.turn_timeout 900 to 450 in 2 tasks under nightly"],
    });
  });

  test("name the runs and variants in which a dropped key mattered", () => {
    const files = {
      ...config("", ", { experiment: e.yaml }"),
      ...nightly("driver: docker"),
      "e.yaml": "experiment_id: e\nvariants: [{ variant_id: x, driver: docker }, { variant_id: y }]",
      "a.yaml": task("a", "sandbox: { driver: docker }"),
    };
    expect(changesOf(files, { "a.yaml": task("a") }).lines).toEqual([
      "sandbox.driver docker to tempdir in a.yaml under e/y",
    ]);
  });

  test("of a list say what it gains and loses, wherever the item stands", () => {
    const files = {
      "a.yaml": task("a", "tags: [x]"),
      "b.yaml": task("b", "tags: [y, x]\npost_run: [{ command: own }]"),
    };
    const change = {
      "a.yaml": task("a", "tags: [z]"),
      "b.yaml": task("b", "tags: [y, z]\npost_run: [{ command: own }]"),
      ...nightly("post_run: [{ command: clean up }]"),
    };
    expect(changesOf(files, change).lines).toEqual([
      'post_run[] gains "clean up" in 2 tasks under nightly',
      "tags gains z and loses x in 2 tasks under nightly",
    ]);
  });

  test("include what a mutation does to a row's text", () => {
    const rows = task("a", "dataset: { rows: [{ id: r, q: red }] }").replace("prompt: p", `prompt: \${row.q}`);
    const replacing = (pattern) =>
      nightly(`prompt_mutations: [{ type: replace, pattern: ${pattern}, replacement: blue }]`);
    expect(changesOf({ ...TWO, "a.yaml": rows }, replacing("red")).lines).toEqual([
      "initial_prompt red to blue in a.yaml under nightly",
    ]);
    expect(changesOf({ "a.yaml": rows }, replacing("green")).listed).toEqual([]);
  });

  test("include a new pin, without the keys that it adds", () => {
    const { listed, lines } = changesOf(
      { ...TWO, ".coder-eval-version": "0.11.0" },
      { ".coder-eval-version": "0.11.3" },
    );
    expect(listed).toEqual(["a.yaml", "b.yaml"]);
    expect(lines).toEqual([
      "coder-eval 0.11.0 to 0.11.3 for 2 tasks",
      "run_limits.max_turns 20 to 100 in 2 tasks under nightly",
      expect.stringMatching(/^sandbox.docker.image /),
    ]);
  });
});

test.each([
  [
    "a comment and a restated default",
    { "a.yaml": task("a", "# Why.\nrun_limits: { task_timeout: 600 }\nskip: false") },
  ],
  ["a prompt that moves into a file", { "a.yaml": task("a").replace("prompt: p", "prompt_file: p.md"), "p.md": "p\n" }],
  ["a renamed variant", nightly("", "[{ variant_id: w }]")],
  ["a name for the run", config("name: all, model-from-cli: true")],
  [
    "a renamed experiment",
    { "nightly.yaml": null, "e.yaml": experiment(), "task-lint.yaml": "runs: [{ experiment: e.yaml }]" },
  ],
  ["a model that --model replaces", nightly("agent: { model: other }")],
  ["a file that nothing uses", { "README.md": "Hello." }],
])("%s changes nothing", (_, change) => {
  expect(changesOf({ ...TWO, ...config("model-from-cli: true") }, change)).toMatchObject({ tasks: [], lines: [] });
});

describe("tasks and rows", () => {
  test("added, removed and moved", () => {
    const rows = "dataset: { rows: [{ id: r }, { id: s }, { id: t }], sample_per_stratum: 2 }";
    const gone =
      "task_id: gone\ndescription: g\ninitial_prompt: g\nsuccess_criteria: [{ type: file_exists, description: g, path: g }]";
    const change = { "a.yaml": null, "moved/a.yaml": task("a"), "gone.yaml": null, "new.yaml": task("new", rows) };
    expect(changesOf({ ...TWO, "gone.yaml": gone, ...nightly("repeats: 3") }, change)).toMatchObject({
      tasks: [
        { file: "gone.yaml", why: ["removed"] },
        { file: "new.yaml", why: ["added"] },
      ],
      lines: ["Added: new.yaml", "Removed: gone.yaml", "Moved to: moved/a.yaml", "3 more under nightly"],
    });
  });

  test.each([
    [{ "a.yaml": task("a", "skip: true") }, ["a.yaml"], "No longer run under nightly (skip: true): a.yaml", -1],
    [{ "a.yaml": task("a", "tags: [Bad]") }, ["a.yaml"], "No longer run under nightly (it does not load): a.yaml", -1],
    [config("exclude-tasks: [a.yaml]"), [], "No longer run under nightly: a.yaml", -1],
    [
      config("harnesses: [as-written, codex]"),
      ["a.yaml", "b.yaml"],
      "Now run under nightly on codex: a.yaml and b.yaml",
      2,
    ],
    [
      nightly("", "[{ variant_id: w }, { variant_id: v }]"),
      ["a.yaml", "b.yaml"],
      "Now run under nightly/w: a.yaml and b.yaml",
      2,
    ],
    [nightly("repeats: 3"), [], "repeats 1 to 3 in 2 tasks under nightly", 4],
  ])("after %j", (change, listed, line, rows) => {
    expect(changesOf(TWO, change)).toMatchObject({
      listed,
      lines: expect.arrayContaining([line]),
      rows: { change: rows },
    });
  });

  test("a task that leaves the run that is asked for is not for that run", () => {
    const files = { ...config("tags: [x]"), "a.yaml": task("a", "tags: [x]") };
    expect(changesOf(files, { "a.yaml": task("a") }, { runs: ["nightly"] })).toMatchObject({
      listed: [],
      noLongerRun: [{ files: ["a.yaml"] }],
    });
  });

  test("a task that loads on neither side still counts when it is edited", () => {
    const files = { "a.yaml": task("a", "tags: [Bad]"), "b.yaml": task("b", "tags: [Bad]") };
    const change = { "a.yaml": task("a", "tags: [Worse]"), "b.yaml": task("b", "tags: [Bad] # Why.") };
    expect(changesOf(files, change).listed).toEqual(["a.yaml"]);
  });

  test("comparability is gained and lost", () => {
    const limited = (id) => task(id, "agent: { disallowed_tools: [Bash] }");
    const files = {
      ...config("harnesses: [claude-code, codex], model-from-cli: true"),
      "a.yaml": limited("a"),
      "b.yaml": task("b"),
    };
    expect(changesOf(files, { "a.yaml": task("a"), "b.yaml": limited("b") }).comparability).toMatchObject({
      gained: ["a.yaml"],
      lost: [{ file: "b.yaml", reasons: [{ setting: "agent.disallowed_tools" }] }],
    });
  });
});

describe("files", () => {
  const FILES = {
    ...nightly("agent: { plugins: [{ type: local, path: . }] }"),
    "script/task.yaml": checking("script", "run_command, command: python3 $TASK_DIR/check.py"),
    "script/check.py": "import sys, os\nsys.path.append(os.path.dirname(__file__) + '/../lib')\nimport shared\n",
    "lib/shared.py": "",
    "staged.yaml": task("staged", "sandbox: { template_sources: [{ type: template_dir, path: start }] }"),
    "start/in.csv": "",
    "start/other.csv": "",
    "judged.yaml": task("judged", "reference: { directory: answer }"),
    "answer/a": "",
    "rows.yaml": task("rows", "dataset: { paths: [rows.jsonl] }"),
    "rows.jsonl": '{"id": "r"}\n',
    "skill.yaml": checking("skill", "skill_triggered, skill_name: one, expected_skill: one"),
    "skills/one/SKILL.md": "",
    "skills/two/SKILL.md": "",
  };

  test.each([
    ["script/check.py", "pass", "script/task.yaml", "script"],
    ["lib/shared.py", "x = 1", "script/task.yaml", "imported module"],
    ["lib/shared.py", null, "script/task.yaml", "imported module"],
    ["start/new/in.csv", "", "staged.yaml", "staged files"],
    ["start/in.csv", null, "staged.yaml", "staged files"],
    ["answer/a", "42", "judged.yaml", "reference"],
    ["rows.jsonl", '{"id": "s"}\n', "rows.yaml", "dataset"],
    ["skills/one/notes/more.md", "", "skill.yaml", "skill"],
  ])("%s as %j lists %s", (path, text, file, why) => {
    expect(changesOf(FILES, { [path]: text })).toMatchObject({
      tasks: [{ file, why: [`${why}: ${path}`] }],
      plugins: [],
    });
  });

  test("the rest of a plugin is stated apart", () => {
    expect(
      changesOf(FILES, { "skills/two/SKILL.md": "More.", "hooks/hooks.json": "{}", "README.md": "" }),
    ).toMatchObject({
      tasks: [],
      plugins: [{ plugin: ".", changed: ["hooks/hooks.json", "skills/two/SKILL.md"], tasks: 5 }],
    });
  });

  test("a folder that moves whole changes nothing, until a file in it does", () => {
    const cwd = suite(FILES);
    renameSync(join(cwd, "script"), join(cwd, "moved"));
    expect(changesIn(cwd)).toMatchObject({ tasks: [], moved: [{ from: "script/task.yaml", to: "moved/task.yaml" }] });
    edit(cwd, { "moved/check.py": "pass" });
    expect(changesIn(cwd).listed).toEqual(["moved/task.yaml"]);
  });

  test("links count by what they lead to", () => {
    const cwd = suite({ ...FILES, "lib/one.py": "1", "lib/two.py": "2", data: "" });
    const link = (target, name) => {
      edit(cwd, { [name]: null });
      symlinkSync(target, join(cwd, name));
    };
    link("../lib/one.py", "script/check.py");
    link("../data", "start/data");
    commitAll(cwd);
    link("../lib/two.py", "script/check.py");
    edit(cwd, { data: "more" });
    expect(changesIn(cwd).listed).toEqual(["script/task.yaml", "staged.yaml"]);
  });
});

describe("the command", () => {
  test("prints paths for coder-eval, words for people, and Markdown in which text stays text", () => {
    const cwd = suite({ "tasks/-a.yaml": task("a"), "tasks/é b.yaml": task("b"), "tasks/c.yaml": task("c") });
    edit(cwd, { ...nightly("agent: { model: '<b>@x' }"), "tasks/c.yaml": null });
    const changes = (...args) => taskLint(["changes", "HEAD", ...args], { cwd: join(cwd, "tasks") });
    expect(changes("--format", "paths")).toEqual({ status: 0, stdout: "./-a.yaml\né b.yaml\n", stderr: "" });
    expect(changes("é b.yaml", "--format", "paths").stdout).toBe("é b.yaml\n");
    expect(changes().stdout).toMatch(/^Settings\n {2}- agent.model .*\n2 tasks to run again since HEAD \(\w{7}\)/s);
    expect(changes("--format", "markdown").stdout).toContain("to \\<b\\>\\@x in 2 tasks");
    expect(JSON.parse(changes("--format", "json").stdout)).toMatchObject({ version: 1, removed: ["c.yaml"] });
  });

  test("exits 2 in a folder without tasks", () => {
    const cwd = join(suite({ ...TWO, "docs/a.md": "" }), "docs");
    expect(taskLint(["changes", "HEAD"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("no task"),
    });
  });

  test("exits 2 for an unknown revision, and prints no path", () => {
    expect(taskLint(["changes", "nope", "--format", "paths"], { cwd: suite(TWO) })).toMatchObject({
      status: 2,
      stdout: "",
    });
  });
});
