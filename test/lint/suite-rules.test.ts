import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { lint } from "../../server/src/lint/lint.ts";
import { duplicateTaskId } from "../../server/src/rules/load/duplicate-task-id.ts";
import { policyUnknownName } from "../../server/src/rules/policy/policy-unknown-name.ts";
import { lintFixture, openFixture } from "../support/fixture.ts";
import { task } from "../support/tasks.ts";

const IGNORING = `# task-lint: ignore[duplicate-task-id] It is meant.\n${task("a")}`;
const FILES = {
  "task-lint.yaml": "exclude: [draft.yaml]",
  "a.yaml": task("a"),
  "copy.yaml": task("a"),
  "draft.yaml": task("draft"),
  "other.yaml": task("other"),
  "skipped.yaml": task("skipped", "skip: true"),
};
const name = ({ at }) => /(\w+)\.yaml/.exec(at.file)[1];

describe("a suite rule", () => {
  const rule = vi.spyOn(duplicateTaskId.on, "suite");
  afterEach(() => rule.mockReset());

  test.each([
    [[], "a copy other"],
    [["copy.yaml"], "a copy"],
    [["other.yaml"], "other"],
  ])("gets the same tasks in a lint of %j, and of those the namesakes", (paths, namesakes) => {
    lintFixture(FILES, {}, paths);
    const [[suite]] = rule.mock.calls;
    const names = (tasks) => tasks.map(name).join(" ");
    expect([names(suite.allTasks()), names(suite.namesakes())]).toEqual(["a copy other", namesakes]);
  });

  test("is heard only in the files that are checked, where an ignore comment holds", () => {
    rule.mockImplementation(({ allTasks }, { report }) => {
      for (const { at } of allTasks().slice(1)) report({ at, message: "It is not the first." });
    });
    const found = (files, ...paths) => lintFixture(files, {}, paths).map(({ file }) => file);
    expect(found(FILES)).toEqual(["/suite/copy.yaml", "/suite/other.yaml"]);
    expect([found(FILES, "a.yaml"), found(FILES, "other.yaml")]).toEqual([[], ["/suite/other.yaml"]]);
    const ignored = { ...FILES, "other.yaml": `# task-lint: ignore[duplicate-task-id] It is meant.\n${task("other")}` };
    expect([found(ignored), found(ignored, "other.yaml")]).toEqual([["/suite/copy.yaml"], []]);
  });

  describe("that lets the engine place the blame", () => {
    const IGNORE = "# task-lint: ignore-file[policy-unknown-name] It is meant.";
    const SUITE = { "task-lint.yaml": "", "a.yaml": task("a"), "b.yaml": task("b"), "c.yaml": task("c") };

    test.each([
      ["the later tasks", {}, [], "b>a c>a"],
      ["the first task, where it alone is checked", {}, ["a.yaml"], "a>b"],
      ["each checked task, before an unchecked one", {}, ["a.yaml", "b.yaml"], "a>c b>a"],
      ["no task for a clash with one that ignores the rule", { "a.yaml": task("a", IGNORE) }, [], "c>b"],
      ["no task either where that one is not checked", { "a.yaml": task("a", IGNORE) }, ["b.yaml", "c.yaml"], "c>b"],
      ["a task whose twin ignores only another rule", { "a.yaml": IGNORING }, ["b.yaml"], "b>a"],
    ])("reports %s", (_, changed, paths, expected) => {
      const mock = vi.spyOn(policyUnknownName.on, "suite").mockImplementation(({ allTasks }, { blame, report }) => {
        for (const [one, other] of blame(allTasks())) report({ at: one.at, message: `${name(one)}>${name(other)}` });
      });
      onTestFinished(() => mock.mockRestore());
      const findings = lintFixture({ ...SUITE, ...changed }, {}, paths);
      expect(findings.map(({ message }) => message).join(" ")).toBe(expected);
    });
  });

  test.each([
    ["b.yaml", "off", "a.yaml"],
    ["b.yaml", "info", "a.yaml"],
    ["b.yaml", "warning", "a.yaml"],
    ["b.yaml", "error", "b.yaml"],
    ["a.yaml", "off", "b.yaml"],
    ["a.yaml", "info", "b.yaml"],
  ])("still fails the lint where an override for %s makes it %s", (file, level, blamed) => {
    const config = `overrides: [{ files: [${file}], rules: { duplicate-task-id: ${level} } }]`;
    const findings = lintFixture({ "task-lint.yaml": config, "a.yaml": task("twin"), "b.yaml": task("twin") }, {}, []);
    expect(findings).toMatchObject([{ rule: "duplicate-task-id", severity: "error", file: `/suite/${blamed}` }]);
  });

  test("is not asked where it is off", () => {
    lintFixture({ ...FILES, "task-lint.yaml": "rules: { duplicate-task-id: off }" });
    expect(rule).not.toHaveBeenCalled();
  });

  test.each([
    ["one file of no suite", { "a.yaml": IGNORING, "b.yaml": task("a") }, "a.yaml"],
    ["a subfolder", { "task-lint.yaml": "", "sub/a.yaml": IGNORING, "b.yaml": task("a") }, "sub"],
  ])("leaves its ignore comment in peace in a lint of %s", (_, files, path) => {
    expect([lintFixture(files), lintFixture(files, {}, [path])]).toEqual([[], []]);
    expect(lintFixture({ ...files, "b.yaml": task("b") })).toMatchObject([{ rule: "unused-ignore" }]);
  });
});

test("a lint of a subfolder does not take a clash that a baseline knows for mended", () => {
  const entry = { file: "sub/a.yaml", rule: "duplicate-task-id", key: "task_id", level: "error", harnesses: [] };
  const files = {
    "task-lint.yaml": "",
    "task-lint-baseline.json": JSON.stringify({ version: 1, findings: [entry] }),
    "sub/a.yaml": task("a"),
  };
  const staleIn = (otherId, ...paths) =>
    lint(openFixture({ ...files, "b.yaml": task(otherId) }).workspace, paths).baselines[0].stale.length;
  expect([staleIn("a"), staleIn("a", "sub"), staleIn("b")]).toEqual([0, 0, 1]);
});

test("under a newer pin, the engine doubts what a suite rule says of a task", () => {
  const rule = vi.spyOn(policyUnknownName.on, "suite").mockImplementation(({ allTasks }, { report }) => {
    for (const { at } of allTasks()) report({ at, severity: "error", message: "It is wrong." });
  });
  onTestFinished(() => rule.mockRestore());
  expect(lintFixture({ "a.yaml": task("a") }, { release: "0.99.0" })).toMatchObject([
    { severity: "warning", message: "It is wrong. That holds for coder-eval 0.12.16; 0.99.0 may differ." },
  ]);
});
