import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { lint } from "../../server/src/lint/lint.ts";
import { DiskWatcher } from "../../server/src/lsp/disk-watcher.ts";
import { EditorFiles } from "../../server/src/lsp/editor-files.ts";
import { Pacer } from "../../server/src/lsp/pacer.ts";
import { disk } from "../../server/src/node/disk.ts";
import { temporaryFolder } from "../support/command.ts";
import { task } from "./suite.ts";

test.each([
  ["out/1/task.json", false],
  ["tasks/new/notes.txt", false],
  ["out.yaml", false],
  ["out/1/copy.yaml", false],
  ["out/1/task-lint.yaml", true],
  ["tasks/new/deep/b.yaml", true],
  ["tasks/prompts/a.md", true],
  [".coder-eval-version", true],
])("a new %s is taken in when the editor reports only the top of its path: %s", async (file, isTakenIn) => {
  const root = temporaryFolder({
    "task-lint.yaml": "include: [tasks]",
    "tasks/a.yaml": task("a").replace("initial_prompt: Write out.txt.", "initial_prompt_file: prompts/a.md"),
  });
  const files = new EditorFiles(disk, [root]);
  lint(files.workspace, []);
  const watcher = new DiskWatcher(files, new Pacer(), () => {});
  // Its own looks would find every change.
  watcher.stop();
  // A folder's time of change may not have moved on within one tick of the clock.
  await setTimeout(30);
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), "");
  watcher.notice([join(root, /^(?:tasks\/)?[^/]+/.exec(file)[0])]);
  await watcher.settled;
  expect(watcher.revision > 0).toBe(isTakenIn);
});
