import { expect, onTestFinished, test, vi } from "vitest";
import { duplicateTaskId } from "../../server/src/rules/load/duplicate-task-id.ts";
import { lintFixture } from "../support/fixture.ts";
import { task } from "../support/tasks.ts";

test("a suite rule can ask for the unchecked namesakes, or for all unchecked tasks", () => {
  const seen = {};
  const spy = vi.spyOn(duplicateTaskId.on, "suite").mockImplementation(({ uncheckedTasks }) => {
    for (const which of ["namesakes", "all"])
      seen[which] = uncheckedTasks(which)
        .map(({ at }) => at.file)
        .sort();
  });
  onTestFinished(() => spy.mockRestore());
  const files = {
    "task-lint.yaml": "exclude: [draft.yaml]",
    "a.yaml": task("a"),
    "copy.yaml": task("a"),
    "other.yaml": task("other"),
    "skipped.yaml": task("skipped", "skip: true"),
    "draft.yaml": task("draft"),
  };
  lintFixture(files, {}, ["a.yaml"]);
  expect(seen).toEqual({ namesakes: ["/suite/copy.yaml"], all: ["/suite/copy.yaml", "/suite/other.yaml"] });
});
