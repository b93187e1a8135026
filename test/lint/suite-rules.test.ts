import { afterEach, describe, expect, test, vi } from "vitest";
import { duplicateTaskId } from "../../server/src/rules/load/duplicate-task-id.ts";
import { lintFixture } from "../support/fixture.ts";
import { task } from "../support/tasks.ts";

const FILES = {
  "task-lint.yaml": "exclude: [draft.yaml]",
  "a.yaml": task("a"),
  "copy.yaml": task("a"),
  "draft.yaml": task("draft"),
  "other.yaml": task("other"),
  "skipped.yaml": task("skipped", "skip: true"),
};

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
    const names = (tasks) => tasks.map(({ at }) => /(\w+)\.yaml/.exec(at.file)[1]).join(" ");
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
});
