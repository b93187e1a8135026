import { expect, test } from "vitest";
import { lint, resolve } from "../../server/src/node/index.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { task } from "../support/tasks.ts";

const OPTIONS = { release: "0.11.2", types: ["codex"], model: "m", defines: ["run_limits.turn_timeout=90"] };
const FLAGS = [
  "--coder-eval",
  "0.11.2",
  "--type",
  "codex",
  "--model",
  "m",
  "-D",
  "run_limits.turn_timeout=90",
  "--format",
  "json",
];
const suite = () => temporaryFolder({ "tasks/a.yaml": task("a", "run_limits: { max_turns: 5 }") });

test("lint returns what the command prints", () => {
  const cwd = suite();
  const report = lint(["tasks"], { cwd, ...OPTIONS });
  expect(report.findings).toMatchObject([{ rule: "max-turns-unit", file: "tasks/a.yaml" }]);
  expect(report).toEqual(JSON.parse(taskLint(["tasks", ...FLAGS], { cwd }).stdout));
});

test("resolve returns what the command prints", () => {
  const cwd = suite();
  const report = resolve("tasks/a.yaml", { cwd, ...OPTIONS });
  expect(report.runs).toMatchObject([{ harness: "codex", config: { run_limits: { max_turns: 5, turn_timeout: 90 } } }]);
  expect(report).toEqual(JSON.parse(taskLint(["resolve", "tasks/a.yaml", ...FLAGS], { cwd }).stdout));
});

test("bad input throws its cause, and a fault in the config its place", () => {
  expect(() => lint(["gone.yaml"], { cwd: suite() })).toThrow("gone.yaml does not exist.");
  expect(() => lint("tasks")).toThrow("a list of paths");
  const cwd = temporaryFolder({ "task-lint.yaml": "\ninclud: []" });
  expect(() => lint([], { cwd })).toThrow(
    expect.objectContaining({ location: expect.objectContaining({ start: { line: 2, column: 1 } }) }),
  );
});
