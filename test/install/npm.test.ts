import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { succeed } from "../support/shell.ts";
import { expectToLintExamples } from "../support/working-command.ts";
import { asWords, documentedCommands, install } from "./documented.ts";
import { freshCheckout, withNpm } from "./support.ts";

describe.each([11, 12])("npm %i", (major) => {
  test.each(documentedCommands(/\bnpm install .*--global/))("%s", (command) => {
    const { prefix, env } = withNpm(major);
    install(command, env);
    expectToLintExamples([join(prefix, "bin/task-lint")], env);
  });

  test.each(documentedCommands(/\bnpm install (?!.*--global)/))("%s", (command) => {
    const { env } = withNpm(major);
    const project = install(command, env);
    expectToLintExamples([join(project, "node_modules/.bin/task-lint")], env);
    expect(succeed(project, ["node", "--print", 'typeof require("task-lint").lint'], env)).toBe("function\n");
  });
});

// .ci/run itself is these two on the machine's npm.
describe("in a fresh clone, on npm 12", () => {
  const inFreshClone = (command, ...args) => {
    const clone = freshCheckout(temporaryFolder());
    return succeed(clone, [...asWords(command, clone), ...args], withNpm(12).env);
  };

  test.each(documentedCommands(/^npm ci && node /))("%s", (command) => {
    expect(inFreshClone(command)).toContain(taskLint(["examples"]).stdout);
  });

  test.each(documentedCommands(/^npm ci && npm test/))("%s, for the tests of the README", (command) => {
    expect(inFreshClone(command, "--", "test/docs/readme")).toMatch(/Test Files.*1 passed/);
  });
});
