import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { updatedBaselines } from "../../server/src/lint/baseline/baseline.ts";
import { lint, lintBeforeBaseline } from "../../server/src/lint/lint.ts";
import { select } from "../../server/src/lint/select.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { openFixture, ROOT } from "../support/fixture.ts";
import { experiment, task } from "../support/tasks.ts";

const BASELINE = "task-lint-baseline.json";
const FLAGS = { release: "0.11.2", model: "m", types: ["claude-code", "codex"] };

const lintOf = (files, paths = [], flags = FLAGS) => lint(openFixture(files, flags).workspace, paths);
const placesOf = ({ findings }) =>
  findings.map(({ file, start, rule }) => `${file.slice(ROOT.length + 1)}:${start.line} ${rule}`);
const entriesOf = (text) => JSON.parse(text).findings.map(({ file, rule }) => `${file} ${rule}`);

/** Earlier releases recorded info too. It is still held back, and an update drops it. */
const withoutInfo = (text) => text.replace(/^.*"level":"info".*\n/gm, "");

/** The files with the baselines that an update writes. */
function recorded(files, paths = [], flags = FLAGS) {
  const { workspace } = openFixture(files, flags);
  const all = lintBeforeBaseline(workspace, select(workspace, ...paths));
  expect(all.findings).not.toEqual([]);
  const updates = updatedBaselines(workspace, all).map(({ file, after }) => [file.slice(ROOT.length + 1), after]);
  return { ...files, ...Object.fromEntries(updates) };
}

const criterion = (name, extra = "") => `  - { type: file_exists, description: ${name}, path: ${name}${extra} }\n`;
const bad = (name) => criterion(name, ", pth: x");
const matching = (name, pattern) =>
  `  - { type: file_matches_regex, description: d, path: ${name}, pattern: "${pattern}" }\n`;
const withCriteria = (...criteria) =>
  `task_id: a\ndescription: d\ninitial_prompt: p\nsuccess_criteria:\n${criteria.join("")}`;
const capped = (cap, more = "") => task("a", `run_limits:\n  max_turns: ${cap}\n${more}`);

describe("a known finding", () => {
  test.each([
    ["lines move", withCriteria(bad("old")), `# a note\n\n${withCriteria(bad("old"))}`],
    ["a criterion is added above", withCriteria(bad("old")), withCriteria(criterion("new"), bad("old"))],
    ["its criterion is edited", withCriteria(bad("old")), withCriteria(bad("renamed"))],
    ["the file gets a BOM and CRLF", capped(6), `\uFEFF${capped(6).replaceAll("\n", "\r\n")}`],
    ["the criterion around its value is edited", withCriteria(matching("a", "(")), withCriteria(matching("b", "("))],
    ["the value of its unknown key is edited", task("a", "owner: x"), task("a", "owner: y")],
    ["its cap is raised", capped(5), capped(60)],
  ])("stays known when %s", (_, before, after) => {
    const result = lintOf({ ...recorded({ "a.yaml": before }), "a.yaml": after });
    expect(result.findings).toEqual([]);
    expect(result.baselines).toMatchObject([{ hidden: 1, stale: [] }]);
  });

  test.each([
    ["above", [bad("new"), bad("old")], 5],
    ["below", [bad("old"), bad("new")], 6],
  ])("does not hide a second one %s it, and the new one is blamed", (_, criteria, line) => {
    const files = { ...recorded({ "a.yaml": withCriteria(bad("old")) }), "a.yaml": withCriteria(...criteria) };
    expect(placesOf(lintOf(files))).toEqual([`a.yaml:${line} unknown-key`]);
  });

  test.each([
    ["another regex in a new criterion", [matching("a", "a(")], [matching("a", "a"), matching("b", "[z")]],
    ["the same regex in a new criterion", [matching("a", "a(")], [matching("a", "a"), matching("b", "a(")]],
    ["another regex in its criterion", [criterion("x"), matching("a", "a(")], [criterion("x"), matching("a", "b(")]],
    ["the same stray key in a new criterion", [bad("old")], [criterion("old"), bad("new")]],
  ])("that is mended does not hide %s", (_, before, after) => {
    const result = lintOf({ ...recorded({ "a.yaml": withCriteria(...before) }), "a.yaml": withCriteria(...after) });
    expect(result).toMatchObject({ findings: [{ start: { line: 6 } }], baselines: [{ hidden: 0 }] });
  });

  test.each([
    ["run_limits: { task_timeout: 10 }", "run_limits: { task_timeout: soon }"],
    ["tags: [Bad]", "tags: [bad, Worse]"],
    ["# task-lint: ignore-file[one]", "# task-lint: ignore-file[other]"],
  ])("in %s does not hide %s", (before, after) => {
    const files = recorded({ "a.yaml": task("a", before) });
    expect(lintOf({ ...files, "a.yaml": task("a", after) }).findings).toHaveLength(1);
  });

  test("in a value that variants share has an entry for each of them", () => {
    const variants =
      "  - { variant_id: a, agent: &base { type: codex, permission_mode: plan } }\n  - { variant_id: b, agent: { <<: *base, model: b } }";
    const files = recorded(
      { "e.yaml": `experiment_id: e\ndefaults: { agent: { model: m } }\nvariants:\n${variants}\n` },
      [],
      {},
    );
    expect(entriesOf(files[BASELINE])).toEqual(Array(2).fill("e.yaml permission-mode-ignored"));
    expect(lintOf(files, [], {})).toMatchObject({ findings: [], baselines: [{ hidden: 1, stale: [] }] });
  });

  test.each([
    ["its level rises", {}, ""],
    ["it was tight already", {}, "  expected_turns: 50\n"],
    ["the config fixes its level", { "task-lint.yaml": "rules: { max-turns-unit: error }" }, ""],
  ])("comes back when the cap is cut from 60 to 5, where %s", (_, config, more) => {
    const files = { ...recorded({ ...config, "a.yaml": capped(60, more) }), "a.yaml": capped(5, more) };
    expect(placesOf(lintOf(files))).toContain("a.yaml:6 max-turns-unit");
  });

  test("comes back when the config raises its level", () => {
    const files = { ...recorded({ "a.yaml": capped(60) }), "task-lint.yaml": "rules: { max-turns-unit: error }" };
    expect(placesOf(lintOf(files))).toEqual(["a.yaml:6 max-turns-unit"]);
  });

  test("comes back for a new harness, and not for fewer", () => {
    const on = (...types) => ({ ...FLAGS, types });
    const files = recorded({ "a.yaml": capped(6) }, [], on("codex", "antigravity"));
    expect(lintOf(files, [], on("codex")).findings).toEqual([]);
    const narrow = recorded({ "a.yaml": capped(6) }, [], on("codex"));
    expect(lintOf(narrow, [], on("codex", "antigravity")).findings).toMatchObject([
      { harnesses: ["codex", "antigravity"] },
    ]);
  });

  test("of a missing script does not hide another one", () => {
    const running = (name, script) => ({
      "a.yaml": withCriteria(`  - { type: run_command, description: ${name}, command: python3 $TASK_DIR/${script} }\n`),
    });
    const files = recorded(running("old", "old.py"));
    expect(placesOf(lintOf({ ...files, ...running("new", "old.py") }))).toEqual([]);
    expect(placesOf(lintOf({ ...files, ...running("new", "new.py") }))).toEqual(["a.yaml:5 script-missing"]);
  });

  test("says nothing of another file", () => {
    const files = { ...recorded({ "a.yaml": task("a", "owner: x") }), "b.yaml": task("b", "owner: x") };
    expect(placesOf(lintOf(files))).toEqual(["b.yaml:5 unknown-key"]);
  });

  test("of a shared task_id holds for either file alone, and not for a third", () => {
    const files = recorded({ "task-lint.yaml": "", "a.yaml": task("x"), "b.yaml": task("x") });
    expect(lintOf(files, ["a.yaml"]).findings).toEqual([]);
    expect(lintOf(files, ["b.yaml"]).findings).toEqual([]);
    expect(recorded(files, ["a.yaml"])[BASELINE]).toBe(files[BASELINE]);
    expect(placesOf(lintOf({ ...files, "c.yaml": task("x") }, ["c.yaml"]))).toEqual(["c.yaml:1 duplicate-task-id"]);
  });

  test("on the command line is held too", () => {
    const flags = { ...FLAGS, defines: ["run_limits.max_turns=5"] };
    const files = recorded({ "a.yaml": task("a") }, [], flags);
    expect(entriesOf(files[BASELINE])).toEqual(["<command line> max-turns-unit"]);
    expect(lintOf(files, [], flags).findings).toEqual([]);
  });
});

describe("entries that no longer match", () => {
  const both = () => recorded({ "a.yaml": task("a", "owner: x"), "sub/b.yaml": task("b", "owner: x") });
  const staleIn = (...args) => lintOf(...args).baselines.flatMap(({ stale }) => stale.map(({ file }) => file));

  test("are reported only for checked files", () => {
    const files = { ...both(), "a.yaml": task("a"), "sub/b.yaml": task("b") };
    expect(staleIn(files)).toEqual(["/suite/a.yaml", "/suite/sub/b.yaml"]);
    expect(staleIn(files, ["a.yaml"])).toEqual(["/suite/a.yaml"]);
    expect(staleIn(files, ["sub"])).toEqual(["/suite/sub/b.yaml"]);
  });

  test("include those of a file that has left a checked folder", () => {
    const { "sub/b.yaml": _, ...files } = both();
    expect(staleIn(files)).toEqual(["/suite/sub/b.yaml"]);
    expect(staleIn(files, ["a.yaml"])).toEqual([]);
    expect(entriesOf(recorded(files)[BASELINE])).toEqual(["a.yaml unknown-key"]);
  });

  test("are not claimed of a file that does not parse", () => {
    expect(staleIn({ ...both(), "a.yaml": task("a", "tags: [") })).toEqual([]);
  });

  test("are not claimed under flags that change the config's runs", () => {
    const config = "coder-eval: 0.11.2\nruns: [{ harnesses: [codex], model-from-cli: true }]";
    const files = recorded({ "task-lint.yaml": config, "a.yaml": capped(60) }, [], {});
    expect(staleIn(files, [], { types: ["claude-code"] })).toEqual([]);
  });

  test("are not claimed of an experiment that only supports the checked task", () => {
    const config = "runs: [{ experiment: e.yaml }]";
    const files = recorded({ "task-lint.yaml": config, "e.yaml": experiment("owner: x"), "a.yaml": task("a") }, [], {});
    expect(lintOf(files, ["a.yaml"], {})).toMatchObject({ findings: [], baselines: [{ stale: [] }] });
  });

  test("go on an update of their file, while those of other files stay", () => {
    const files = recorded({ ...both(), "a.yaml": capped(5), "sub/b.yaml": task("b") }, ["a.yaml"]);
    expect(entriesOf(files[BASELINE])).toEqual(["a.yaml max-turns-unit", "sub/b.yaml unknown-key"]);
  });
});

describe("entries that were recorded under flags", () => {
  const PLAIN = { release: "0.12.16" };
  const UNDER_E = { ...PLAIN, experiment: "e.yaml" };
  const suite = (more = "owner: x") => ({
    "a.yaml": task("a", `run_limits: { turn_timeout: 200 }\n${more}`),
    "b.yaml": task("b", "owner: x"),
    "e.yaml": experiment("defaults: { run_limits: { task_timeout: 100, turn_timeout: 50 } }\n"),
  });
  const flagsIn = (files) => JSON.parse(files[BASELINE]).findings.map(({ file, rule, flags }) => [file, rule, flags]);

  test.each([
    [UNDER_E, PLAIN],
    [PLAIN, UNDER_E],
  ])("%j outlast an update under %j", (first, second) => {
    const files = recorded(recorded(suite(), [], first), [], second);
    expect(entriesOf(files[BASELINE])).toContain("a.yaml unreachable-turn-timeout");
    for (const flags of [first, second])
      expect(lintOf(files, [], flags)).toMatchObject({ findings: [], baselines: [{ stale: [] }] });
  });

  test("go once each lint that recorded them has been updated, or with their file", () => {
    const both = recorded(recorded(suite(), [], UNDER_E), [], PLAIN);
    const mended = recorded({ ...both, ...suite("") }, [], PLAIN);
    expect(flagsIn(mended)).toContainEqual(["a.yaml", "unknown-key", ["--coder-eval 0.12.16 -e e.yaml"]]);
    expect(entriesOf(recorded(mended, [], UNDER_E)[BASELINE])).not.toContain("a.yaml unknown-key");
    const { "a.yaml": _, ...rest } = both;
    expect(recorded(rest, [], PLAIN)[BASELINE]).not.toContain("a.yaml");
  });

  test("name the flags alike from any folder, and not the values of -D", () => {
    const files = { ".git": "", "e.yaml": experiment(), "sub/a.yaml": task("a", "owner: x") };
    const flags = {
      cwd: `${ROOT}/sub`,
      experiment: "../e.yaml",
      types: ["pi", "codex"],
      defines: ["agent.model=secret"],
    };
    expect(flagsIn(recorded(files, [], flags))).toContainEqual([
      "sub/a.yaml",
      "unknown-key",
      [expect.stringMatching(/^-e e.yaml --type codex --type pi -D agent.model=[\da-f]{8}$/)],
    ]);
  });
});

describe("the file", () => {
  // Never edit the samples: they stand for the files that teams have committed.
  const FROZEN = readFileSync(join(import.meta.dirname, "baseline-v1.txt"), "utf8");
  const frozenTask = (...criteria) => ({
    "tasks/a.yaml": `${withCriteria(...criteria)}run_limits: { max_turns: 60 }\n`,
  });

  test("of version 1 is read by this release, item digests included", () => {
    const result = lintOf({ ...frozenTask(bad("new"), bad("old")), [BASELINE]: FROZEN });
    expect(placesOf(result)).toEqual(["tasks/a.yaml:5 unknown-key"]);
    expect(result.baselines).toMatchObject([{ hidden: 2, stale: [] }]);
  });

  test("of version 1 holds back a finding whose criterion was edited, and an update keeps it", () => {
    const files = { ...frozenTask(bad("renamed")), [BASELINE]: FROZEN };
    expect(lintOf(files).findings).toEqual([]);
    expect(entriesOf(recorded(files)[BASELINE])).toEqual(entriesOf(withoutInfo(FROZEN)));
  });

  test("is written sorted, one entry a line, and the same each time", () => {
    const files = recorded(frozenTask(bad("old")));
    expect(files[BASELINE].replace(/,"(?:beside|flags)".*(?=\})/g, "")).toBe(withoutInfo(FROZEN));
    expect(recorded(files)[BASELINE]).toBe(files[BASELINE]);
  });

  test("with digests and flags is read as it was written", () => {
    const tasks = frozenTask(criterion("new"), matching("old", "a("));
    const files = { ...tasks, [BASELINE]: readFileSync(join(import.meta.dirname, "baseline-v1-digests.txt"), "utf8") };
    expect(lintOf(files)).toMatchObject({ findings: [], baselines: [{ hidden: 2, stale: [] }] });
    expect(recorded(tasks)[BASELINE]).toBe(withoutInfo(files[BASELINE]));
  });

  test("may be saved with a BOM and CRLF", () => {
    const files = { ...frozenTask(bad("old")), [BASELINE]: `\uFEFF${FROZEN.replaceAll("\n", "\r\n")}` };
    expect(lintOf(files).findings).toEqual([]);
  });

  test("has paths that start at itself, and each config has its own", () => {
    const files = recorded({
      "task-lint.yaml": "baseline: ci/known.json",
      "a.yaml": task("a", "owner: x"),
      "inner/task-lint.yaml": "",
      "inner/b.yaml": task("b", "owner: x"),
    });
    expect(entriesOf(files["ci/known.json"])).toEqual(["../a.yaml unknown-key"]);
    expect(entriesOf(files[`inner/${BASELINE}`])).toEqual(["b.yaml unknown-key"]);
    expect(lintOf(files).findings).toEqual([]);
    expect(lintOf(files, ["b.yaml"], { cwd: `${ROOT}/inner` }).findings).toEqual([]);
  });

  test.each([
    ['{"version": 2, "entries": {}}', "format version 2, and this task-lint reads up to 1"],
    ["", "is not JSON"],
    ["null", "has no valid version"],
    ['{"version": 1}', "has no valid findings"],
    [FROZEN.replace('"info"', '"hint"'), "has no valid findings[0].level"],
    [`<<<<<<< HEAD\n${FROZEN}`, "merge conflict"],
  ])("%j is refused", (text, cause) => {
    expect(() => lintOf({ "a.yaml": task("a"), [BASELINE]: text })).toThrow(cause);
  });

  test("is read again when it changes under an open workspace", () => {
    const plain = { "a.yaml": task("a", "owner: x") };
    const { reader, workspace } = openFixture(plain, FLAGS);
    expect(lint(workspace, ["a.yaml"]).findings).toHaveLength(1);
    reader.set(`${ROOT}/${BASELINE}`, recorded(plain)[BASELINE]);
    workspace.reader.invalidate(`${ROOT}/${BASELINE}`, "existence");
    expect(lint(workspace, ["a.yaml"]).findings).toEqual([]);
  });
});

describe("the command", () => {
  const suite = (more = {}) => temporaryFolder({ "a.yaml": task("a", "tags: [Bad]"), ...more });

  test("records, passes, and reports what went out of date", () => {
    const cwd = suite();
    expect(taskLint(["--update-baseline"], { cwd })).toMatchObject({
      status: 0,
      stdout: `Wrote ${BASELINE}: 1 known finding (1 added, 0 removed).\n`,
    });
    expect(taskLint([], { cwd })).toMatchObject({ status: 0, stdout: expect.stringContaining("holds back 1 known") });
    expect(taskLint(["--no-baseline"], { cwd }).status).toBe(1);
    writeFileSync(join(cwd, "a.yaml"), task("a"));
    expect(taskLint([], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("a.yaml: the baseline's invalid-value at tags[] no longer matches."),
    });
    expect(JSON.parse(taskLint(["--format", "json"], { cwd }).stdout).baselines).toEqual([
      { file: BASELINE, hidden: 0, stale: [{ file: "a.yaml", rule: "invalid-value", key: "tags[]" }] },
    ]);
    expect(taskLint(["--update-baseline"], { cwd }).stdout).toContain("0 known findings (0 added, 1 removed)");
    expect(taskLint([], { cwd }).status).toBe(0);
  });

  test("takes a named baseline, which has to exist", () => {
    const cwd = suite();
    const named = ["--baseline", "ci/known.json"];
    expect(taskLint([...named, "--update-baseline"], { cwd }).status).toBe(0);
    expect(existsSync(join(cwd, BASELINE))).toBe(false);
    expect(taskLint(named, { cwd }).status).toBe(0);
    rmSync(join(cwd, "ci"), { recursive: true });
    expect(taskLint(named, { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("ci/known.json does not exist"),
    });
    writeFileSync(join(cwd, "task-lint.yaml"), "\nbaseline: ci/known.json\n");
    expect(taskLint([], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("task-lint.yaml:2:1: The baseline"),
    });
  });

  test("hides nothing from upgrade", () => {
    const cwd = suite({ "a.yaml": capped(5), ".coder-eval-version": "0.11.2" });
    const flags = ["--type", "codex", "--model", "m"];
    expect(taskLint(["--update-baseline", ...flags], { cwd }).stdout).toContain("1 known finding");
    const { gone } = JSON.parse(taskLint(["upgrade", "0.12.16", ...flags, "--format", "json"], { cwd }).stdout);
    expect(gone).toMatchObject([{ rule: "max-turns-unit" }]);
  });

  test("never overwrites a file that it cannot read as a baseline", () => {
    const cwd = suite({ "notes.json": '{"name": "x"}' });
    expect(taskLint(["--baseline", "notes.json", "--update-baseline"], { cwd }).status).toBe(2);
    expect(readFileSync(join(cwd, "notes.json"), "utf8")).toBe('{"name": "x"}');
  });
});

test("an entry is out of date only once its harnesses are checked", () => {
  const [plain, onCodex] = [{ release: "0.12.16" }, { release: "0.12.16", types: ["codex"], model: "m" }];
  const files = recorded(
    { "a.yaml": task("a", "agent: { type: claude-code, disallowed_tools: [Bash] }") },
    [],
    onCodex,
  );
  expect(lintOf(files, [], plain).baselines).toMatchObject([{ stale: [] }]);
  const { workspace } = openFixture(files, plain);
  expect(entriesOf(updatedBaselines(workspace, lintBeforeBaseline(workspace, select(workspace)))[0].after)).toContain(
    "a.yaml tool-policy-ignored",
  );
  const { stale } = lintOf({ ...files, "a.yaml": task("a") }, [], onCodex).baselines[0];
  expect(stale.map(({ rule }) => rule)).toContain("tool-policy-ignored");
});
