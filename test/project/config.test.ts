import { describe, expect, test } from "vitest";
import { lint } from "../../server/src/lint/lint.ts";
import { declaredRuns } from "../../server/src/project/runs.ts";
import { frameworkAt } from "../../server/src/project/shared-layers.ts";
import { openFile, subjectOf } from "../../server/src/project/subject.ts";
import { lintFixture, openFixture, ROOT } from "../support/fixture.ts";
import { experiment, task } from "../support/tasks.ts";

const levels = (files, flags) =>
  lintFixture(files, flags).map(
    ({ file, start, rule, severity }) => `${file.slice(ROOT.length + 1)}:${start.line} ${rule} ${severity}`,
  );

describe("the runs of a task", () => {
  const CONFIG = `runs:
  - { experiment: night.yaml, exclude-tags: [slow], harnesses: [as-written, codex], set: { run_limits.max_turns: 7 } }
  - { experiment: smoke.yaml, tags: [smoke, quick], tasks: ["tasks/**"], exclude-tasks: [tasks/ui] }`;

  function plansOf(path, tags, flags = {}) {
    const files = {
      "task-lint.yaml": CONFIG,
      "night.yaml": experiment(),
      "smoke.yaml": experiment(),
      [path]: task("a", `tags: [${tags}]`),
    };
    const { workspace } = openFixture(files, flags);
    return subjectOf(workspace, openFile(workspace, `${ROOT}/${path}`)).plans.map(({ run, harness, config }) => {
      const name = run.isDeclared ? run.experiment.source.path.slice(ROOT.length + 1) : "default";
      return `${name} ${harness}${config.get("run_limits").get("max_turns").isAuthored ? ` ${config.get("run_limits").get("max_turns").value}` : ""}`;
    });
  }

  test.each([
    ["tasks/a.yaml", "", ["night.yaml claude-code 7", "night.yaml codex 7"]],
    ["tasks/a.yaml", "slow, quick", ["smoke.yaml claude-code"]],
    ["tasks/ui/a.yaml", "slow, smoke", ["default claude-code"]],
    ["a.yaml", "slow, smoke", ["default claude-code"]],
  ])("%s with tags [%s]", (path, tags, plans) => {
    expect(plansOf(path, tags)).toEqual(plans);
  });

  test("are replaced by -e, and changed by --type and -D", () => {
    expect(plansOf("a.yaml", "", { experiment: "smoke.yaml" })).toEqual(["smoke.yaml claude-code"]);
    expect(plansOf("a.yaml", "", { types: ["pi"], defines: ["run_limits.max_turns=3"] })).toEqual(["night.yaml pi 3"]);
  });
});

describe("levels", () => {
  const owned = (...paths) => Object.fromEntries(paths.map((path, index) => [path, task(`t${index}`, "owner: x")]));

  test("come from rules, then from each override that matches", () => {
    const config = `rules: { unknown-key: error }
overrides:
  - { files: [old], rules: { unknown-key: off } }
  - { files: ["old/keep*"], rules: { unknown-key: info } }`;
    expect(levels({ "task-lint.yaml": config, ...owned("a.yaml", "old/b.yaml", "old/keep.yaml") })).toEqual([
      "a.yaml:5 unknown-key error",
      "old/keep.yaml:5 unknown-key info",
    ]);
  });

  test("come from the nearest config alone, unless one is named", () => {
    const files = {
      "task-lint.yaml": "rules: { unknown-key: off }",
      "inner/task-lint.yaml": "",
      ...owned("a.yaml", "inner/b.yaml"),
    };
    expect(levels(files)).toEqual(["inner/b.yaml:5 unknown-key warning"]);
    expect(levels(files, { config: "task-lint.yaml" })).toEqual([]);
  });
});

describe("an ignore comment", () => {
  const IGNORE = "# task-lint: ignore[unknown-key] ours";

  test.each([
    ["at the end of the line", `owner: x ${IGNORE}\nteam: y`, [6]],
    ["above the node, past other comments", `${IGNORE}\n# more\n\nowner: x\nteam: y`, [9]],
    ["on a mapping, for all in it", `run_limits: ${IGNORE}\n  foo: 1\n  bar: 2\nteam: y`, [8]],
    ["on one item of a list", `pre_run:\n  ${IGNORE}\n  - command: ls\n    foo: 1\n  - command: ls\n    foo: 1`, [10]],
    ["for the file", "owner: x\nteam: y\n# task-lint: ignore-file[unknown-key] ours", []],
    ["nowhere from inside a text", `owner: "${IGNORE}"`, [5]],
  ])("counts %s", (_, extra, lines) => {
    for (const end of ["\n", "\r\n"])
      expect(
        lintFixture({ "a.yaml": task("a", extra).replaceAll("\n", end) }).map(({ rule, start }) => [rule, start.line]),
      ).toEqual(lines.map((line) => ["unknown-key", line]));
  });

  test.each([
    ["tags: [] # task-lint: ignore[unknown-key] ours", "unused-ignore"],
    ["tags: [] # task-lint: ignore unknown-key", "invalid-ignore"],
    ["tags: [] # task-lint: ignore[unknown-kye] ours", "invalid-ignore"],
  ])("%j is an %s", (extra, rule) => {
    expect(lintFixture({ "a.yaml": task("a", extra) })).toMatchObject([{ rule }]);
  });

  test("in an experiment holds when only a task under it is checked", () => {
    const files = {
      "task-lint.yaml": "coder-eval: 0.11.2\nruns: [{ experiment: e.yaml, harnesses: [codex], model-from-cli: true }]",
      "a.yaml": task("a"),
    };
    const capped = (comment) => ({
      ...files,
      "e.yaml": experiment(`defaults: { run_limits: { max_turns: 5 } } ${comment}`),
    });
    expect(lintFixture(capped(""), {}, ["a.yaml"])).toHaveLength(1);
    expect(lintFixture(capped("# task-lint: ignore[max-turns-unit] meant"), {}, ["a.yaml"])).toEqual([]);
  });
});

test.each([
  ["\ninclud: [tasks]", 2, "Did you mean include?"],
  ["include: tasks", 1, "list"],
  ["\ncoder-eval: 0.11", 2, "version such as"],
  ["rules:\n  unknown-key: fatal", 2, "error, warning, info or off"],
  ["overrides:\n  - files: [a]\n    rules:\n      unknown-kye: off", 4, "Did you mean unknown-key?"],
  ["runs:\n  - {}\n  - experiment: gone.yaml", 3, "no experiment file gone.yaml"],
  ["runs:\n  - set:\n      run_limits.max_turn: 3", 3, "Did you mean max_turns?"],
  ["runs:\n  - os: mac", 2, "linux or windows"],
  ["exclude: []\nexclude: [a]", 2, "also set on line 1"],
  ["\nruns: [", 2, "never closed"],
])("the config %j is refused at line %i", (config, line, cause) => {
  const { workspace } = openFixture({ "task-lint.yaml": config, "a.yaml": task("a") });
  const location = expect.objectContaining({
    file: `${ROOT}/task-lint.yaml`,
    start: expect.objectContaining({ line }),
  });
  expect(() => lint(workspace, [])).toThrow(
    expect.objectContaining({ location, message: expect.stringContaining(cause) }),
  );
});

describe("a launch that cannot be meant", () => {
  const run = (files, flags) => lint(openFixture({ "a.yaml": task("a"), ...files }, flags).workspace, []);

  test("set takes a path of any release, and the pin decides whether it is a finding", () => {
    const files = {
      "task-lint.yaml": "runs: [{ set: { run_limits.max_turns: 90, agent.effort: high } }]",
      "a.yaml": task("a"),
    };
    const inConfig = (release) => levels(files, { release }).filter((line) => line.startsWith("task-lint.yaml"));
    expect(inConfig("0.12.16")).toEqual(["task-lint.yaml:1 unknown-key error"]);
    expect(() => run(files, { release: "0.12.5" })).not.toThrow();
  });

  test.each([
    ["task-lint.yaml", "runs: [{ cwd: gone }]", "There is no folder gone."],
    ["task-lint.yaml", "runs: [{ experiment: a.yaml }]", "a.yaml is a task"],
    ["task-lint.yaml", "runs: [{}, { experiment: a.yaml, tags: [unused] }]", "a.yaml is a task"],
    ["task-lint.yaml", "runs: [{ set: { agent.efort: high } }]", "has no setting agent.efort"],
    ["task-lint.yml", "rules: {}", "Rename it to task-lint.yaml"],
    [".task-lint.yaml", "rules: {}", "Rename it to task-lint.yaml"],
  ])("%s with %s is refused", (name, text, message) => {
    expect(() => run({ [name]: text })).toThrow(message);
  });

  test.each([".github/workflows/task-lint.yml", ".github/workflows/task-lint.yaml", "task-lint.yml"])(
    "a workflow at %s is no config",
    (path) => {
      expect(run({ [path]: "on: push\njobs: {}" })).toMatchObject({ findings: [], failures: [] });
    },
  );

  test("flags", () => {
    expect(run({}, { experiment: "a.yaml" }).failures).toEqual([expect.stringContaining("a.yaml is a task")]);
    expect(() => run({}, { types: ["claude-code,codex"] })).toThrow("--type claude-code --type codex");
  });
});

test("a run carries its name, and whether it is guessed", () => {
  const { workspace } = openFixture({ "task-lint.yaml": "runs: [{ name: nightly, guessed: true }, {}]" });
  expect(
    declaredRuns(workspace, `${ROOT}/task-lint.yaml`, frameworkAt(workspace, ROOT).id).map(({ launch }) => launch),
  ).toMatchObject([
    { name: "nightly", isGuessed: true },
    { name: undefined, isGuessed: false },
  ]);
});
