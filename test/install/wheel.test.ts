// Every install here is on a PATH that has no Node.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { version } from "../../package.json";
import { CLI, temporaryFolder } from "../support/command.ts";
import { Editor } from "../support/lsp.ts";
import { run, succeed } from "../support/shell.ts";
import { task } from "../support/tasks.ts";
import { expectToLintExamples, expectToServe } from "../support/working-command.ts";
import { asWords, documentedCommands, install } from "./documented.ts";
import { freshCheckout, withoutNode } from "./support.ts";

test.each(documentedCommands(/^uv tool install /))("%s", (command) => {
  const { env } = withoutNode();
  install(command, env);
  expectToLintExamples(["task-lint"], env);
});

test.each(documentedCommands(/^uvx /))("%s", (command) => {
  const { env } = withoutNode();
  const words = asWords(command, freshCheckout(temporaryFolder()));
  // The first run tells what it installs.
  succeed(temporaryFolder(), [...words, "--version"], env);
  expectToLintExamples(words, env);
});

test.each(documentedCommands(/^pip install /))("%s", (command) => {
  const { prefix, env } = withoutNode();
  succeed(prefix, ["python3", "-m", "venv", "."], env);
  install(command, env);
  expectToLintExamples(["task-lint"], env);
  expectToLintExamples(["python", "-m", "task_lint"], env);
  expect(run(prefix, ["sh", "-c", "command -v node"], env).stdout).toBe("");
});

test.each(documentedCommands(/^uv build /))("%s, and the launcher passes everything through", async (command) => {
  const { prefix, env } = withoutNode();
  install(command, env);
  expectToLintExamples(["task-lint"], env);
  expect(succeed(prefix, ["uv", "tool", "list"], env)).toContain(`task-lint v${version}\n`);

  const odd = "é $HOME 'a'.yaml";
  const cwd = temporaryFolder({ "good.yaml": task("good"), [odd]: task("bad", "tags: [Bad]") });
  for (const [line, status] of [
    ['"$@" good.yaml', 0],
    ['"$@" é*', 1],
    ['"$@" --stdin-filename new.yaml < é*', 1],
    ['"$@" missing.yaml', 2],
    ['"$@" good.yaml > /dev/full', 2],
  ]) {
    const startedAs = (...words) => run(cwd, ["bash", "-c", line, "bash", ...words], env);
    expect(startedAs("task-lint"), line).toEqual({ ...startedAs(process.execPath, CLI), status });
  }

  await expectToServe(["task-lint"], env);
  for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"]) {
    const child = spawn("task-lint", ["lsp"], { cwd, env });
    onTestFinished(() => void child.kill());
    await new Editor(createMessageConnection(child.stdout, child.stdin), cwd, child).initialize({});
    child.kill(signal);
    // The streams close only when no process is left to hold them.
    expect(await once(child, "close")).toEqual([null, signal]);
  }
});
