// What task-lint has to do however it was installed, and on whatever Node. `command` is the words that start it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { REPOSITORY, taskLint, temporaryFolder } from "./command.ts";
import { Editor, expectAgreement } from "./lsp.ts";
import { run, USER_ENVIRONMENT } from "./shell.ts";

export const EXAMPLE_TASK = "examples/tasks/rename-settings.yaml";

/** A new folder outside the checkout, with a copy of examples/ in it. */
export function folderWithExamples(files = {}) {
  const folder = temporaryFolder(files);
  cpSync(join(REPOSITORY, "examples"), join(folder, "examples"), { recursive: true });
  return folder;
}

export function expectToLintExamples(command, env = {}) {
  const args = ["examples", "--format", "json"];
  const { status, output } = run(folderWithExamples(), [...command, ...args], env);
  const { stdout } = taskLint(args, { cwd: folderWithExamples() });
  expect(JSON.parse(stdout).findings).not.toEqual([]);
  expect({ status, output }).toEqual({ status: 1, output: stdout });
}

/** The server shows the findings of an example, and ends when it is told to. */
export async function expectToServe([program, ...args], env = {}) {
  const cwd = folderWithExamples();
  const child = spawn(program, [...args, "lsp", "--stdio"], {
    cwd,
    env: { ...USER_ENVIRONMENT, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill());
  const exit = once(child, "exit");
  const editor = new Editor(createMessageConnection(child.stdout, child.stdin), cwd, child);
  await editor.initialize({});
  await editor.open(EXAMPLE_TASK);
  expect(await expectAgreement(editor, EXAMPLE_TASK)).not.toEqual([]);
  await editor.connection.sendRequest("shutdown");
  await editor.connection.sendNotification("exit");
  expect(await exit).toEqual([0, null]);
}
