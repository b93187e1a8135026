// One build, made by the Node that runs the tests, on the official builds of other versions.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { engines } from "../../package.json";
import { CLI, ON_FOUR_CORES, REPOSITORY, THREAD_ANSWERED, taskLint, temporaryFolder } from "../support/command.ts";
import { installedBy, run, succeed } from "../support/shell.ts";
import { task } from "../support/tasks.ts";
import { EXAMPLE_TASK, expectToLintExamples, expectToServe, folderWithExamples } from "../support/working-command.ts";

const LIBRARY_USER = `
import { lint, resolve } from ${JSON.stringify(join(REPOSITORY, "dist/index.cjs"))};
console.log(JSON.stringify([lint(["examples"]), resolve("${EXAMPLE_TASK}")]));`;

const unpackedExtension = mkdtempSync(join(tmpdir(), "task-lint-"));

beforeAll(() => {
  const vsix = join(unpackedExtension, "task-lint.vsix");
  // This makes all of dist/ anew.
  succeed(REPOSITORY, [process.execPath, "client/package.mjs", vsix]);
  succeed(unpackedExtension, ["python3", "-m", "zipfile", "--extract", vsix, "."]);
  return () => rmSync(unpackedExtension, { recursive: true });
});

test("the oldest Node here is the oldest that package.json promises", () => {
  const version = succeed(REPOSITORY, [installedBy("nodes", "20/bin/node"), "--print", "process.versions.node"]);
  expect(`>=${version.trim().replace(/(\.0)+$/, "")}`).toBe(engines.node);
});

describe.each([20, 22, 24])("Node %i", (major) => {
  const node = installedBy("nodes", `${major}/bin/node`);

  test("prints the version", () => {
    expect(run(REPOSITORY, [node, CLI, "--version"])).toMatchObject({
      status: 0,
      output: taskLint(["--version"]).stdout,
    });
  });

  test("lints the examples", () => expectToLintExamples([node, CLI]));

  test("lints a large suite on two threads, and then from the cache", () => {
    const tasks = Array.from({ length: 1000 }, (_, index) => [
      `tasks/t${index}.yaml`,
      task(`t${index}`, "tags: [Bad]"),
    ]);
    const cwd = temporaryFolder(Object.fromEntries(tasks));
    const lint = () => run(cwd, [node, CLI, "--format", "json"], ON_FOUR_CORES);
    const { status, stdout, output } = lint();
    expect(output.slice(stdout.length)).toBe(THREAD_ANSWERED);
    expect(JSON.parse(stdout).findings.map(({ rule }) => rule)).toEqual(tasks.map(() => "invalid-value"));
    expect(status).toBe(1);
    expect(lint()).toMatchObject({ status, stdout });
  });

  test("fixes", () => {
    const fixedBy = (program) => {
      const cwd = folderWithExamples();
      const result = run(cwd, [program, CLI, "examples", "--fix", "--unsafe-fixes"]);
      return { ...result, text: readFileSync(join(cwd, EXAMPLE_TASK), "utf8") };
    };
    const fixed = fixedBy(node);
    expect(fixed.text).toContain("command_not_executed");
    expect(fixed).toEqual(fixedBy(process.execPath));
  });

  test("runs the library", () => {
    const cwd = folderWithExamples({ "use.mjs": LIBRARY_USER });
    const printed = (...args) => JSON.parse(taskLint([...args, "--format", "json"], { cwd }).stdout);
    expect(JSON.parse(succeed(cwd, [node, "use.mjs"]))).toEqual([
      printed("examples"),
      printed("resolve", EXAMPLE_TASK),
    ]);
  });

  test("runs the server of the packed extension", () =>
    expectToServe([node, join(unpackedExtension, "extension/server/cli.cjs")]));
});
