import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { CLI, REPOSITORY, temporaryFolder } from "../support/command.ts";
import { run } from "../support/shell.ts";

const page = (name) => readFileSync(join(REPOSITORY, name), "utf8");

/** Runs the commands in one shell, in a clone that has only examples/, and gives what each printed and its exit code. */
function inOneShell(commands) {
  const folder = temporaryFolder();
  cpSync(join(REPOSITORY, "examples"), join(folder, "clone/examples"), { recursive: true });
  mkdirSync(join(folder, "bin"));
  symlinkSync(CLI, join(folder, "bin/task-lint"));
  const script = ["exec 2>&1", ...commands.flatMap((command) => [command, "printf '\\0%s\\0' $?"])].join("\n");
  const PATH = `${folder}/bin${delimiter}${process.env.PATH}`;
  const parts = run(join(folder, "clone"), ["bash", "-c", script], { PATH, NO_COLOR: "1" }).stdout.split("\0");
  return commands.map((command, index) => ({ command, output: parts[2 * index], status: parts[2 * index + 1] }));
}

/** In the tutorial, a line of three dots stands for any lines. */
function asPattern(shown) {
  const parts = shown.split(/^\.\.\.\n/m).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${parts.join("(?:.*\\n)*")}$`);
}

test("each command of the tutorial prints what is shown", { timeout: 60_000 }, () => {
  const blocks = [...page("docs/tutorial.md").matchAll(/^```console\n(.*?)^```/gms)].map(([, block]) => block);
  const steps = [...blocks.join("").matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)];
  expect(steps.length).toBeGreaterThan(10);
  for (const [index, { command, output, status }] of inOneShell(steps.map(([, command]) => command)).entries()) {
    expect(output, command).toMatch(asPattern(steps[index][2]));
    expect(status, command).toMatch(command.startsWith("task-lint") ? /^[01]$/ : /^0$/);
  }
});

test("the README's five commands do their job in a new suite", { timeout: 60_000 }, () => {
  const commands = page("README.md")
    .match(/^task-lint\b.*/gm)
    .filter((line) => line.includes(" # "));
  const start = "cd examples && rm task-lint.yaml && git init -qb main && git add . && git commit -qm Start";
  const results = inOneShell([start, ...commands]);
  expect(
    results.map(({ status }) => status),
    JSON.stringify(results),
  ).toEqual(["0", "0", "1", "0", "0", "0"]);
});
