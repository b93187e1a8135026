import { expect, test } from "vitest";
import { taskLint } from "../support/command.ts";
import { config, DENY_BASH, startSuite, task } from "./suite.ts";

const A = "tasks/a.yaml";

test.each(["resolve", "parity"])("%s shows for unsaved text what the command prints once it is saved", async (view) => {
  const editor = await startSuite({ "task-lint.yaml": config("claude-code, codex") });
  await editor.open(A, task("a", DENY_BASH));
  const text = await editor.ask(`task-lint/${view}`, A);
  await editor.save(A);
  expect(text).toContain("disallowed_tools");
  expect(text).toBe(taskLint([view, A], { cwd: editor.root }).stdout);
});

test("says why a file has no view", async () => {
  const editor = await startSuite({ "other.yaml": "name: ci\n" });
  await expect(editor.ask("task-lint/parity", "other.yaml")).rejects.toThrow("not a task or an experiment");
  await expect(editor.ask("task-lint/resolve", "untitled:Untitled-1")).rejects.toThrow("Save this as a file");
});
