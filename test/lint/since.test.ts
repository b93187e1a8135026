import { expect, onTestFinished, test, vi } from "vitest";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { select } from "../../server/src/lint/select.ts";
import { lintEditedTasks } from "../../server/src/lint/since/since.ts";
import { disk } from "../../server/src/node/disk.ts";
import { openPast } from "../../server/src/node/past.ts";
import { duplicateTaskId } from "../../server/src/rules/load/duplicate-task-id.ts";
import { edit, temporaryRepository } from "../support/git.ts";
import { task } from "../support/tasks.ts";

test("a part of the suite does not do for --since once a suite rule asks for all tasks", () => {
  const cwd = temporaryRepository({ "a.yaml": task("a"), "b.yaml": task("b"), "c.yaml": task("c") });
  edit(cwd, { "b.yaml": task("renamed") });
  const quickResult = () => {
    const workspace = openWorkspace(disk, { cwd });
    const selection = select(workspace);
    return lintEditedTasks(workspace, selection, openPast(workspace, selection, "HEAD"));
  };
  expect(quickResult()?.files).toHaveLength(2);

  const rule = vi.spyOn(duplicateTaskId.on, "suite").mockImplementation(({ allTasks }) => void allTasks());
  onTestFinished(() => rule.mockRestore());
  expect(quickResult()).toBeUndefined();
});
