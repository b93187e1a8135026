import { expect, test } from "vitest";
import { lintFixture } from "../support/fixture.ts";
import { experiment, task } from "../support/tasks.ts";

const found = (runs, extra, more = {}) =>
  lintFixture({ "task-lint.yaml": `runs: [${runs}]`, "a.yaml": task("a", extra), ...more }, { release: "0.11.2" });
const levelOf = (rule, ...args) => found(...args).find((finding) => finding.rule === rule)?.severity;

const POSIX = "pre_run: [{ command: test -d $HOME }]";
const DENIES = "agent: { disallowed_tools: [Bash] }";

test.each([
  ["{}, { os: windows }", "warning"],
  ["{}, { os: windows, guessed: true }", "info"],
  ["{ os: windows, guessed: true }", "info"],
  ["{ os: windows, guessed: true }, { os: windows, guessed: true }", "info"],
  ["{ os: windows }, { guessed: true }", "warning"],
])("what only Windows gets wrong, under %s, is %s", (runs, level) => {
  expect(levelOf("bashism", runs, POSIX)).toBe(level);
});

test("such a finding says what it rests on", () => {
  expect(found("{ os: windows, guessed: true }", POSIX)[0].message).toMatch(/only if a guessed run takes this task\.$/);
});

test.each([
  "{ harnesses: [codex], model-from-cli: true, guessed: true }",
  "{}, { harnesses: [codex], model-from-cli: true, guessed: true, os: windows }",
  "{ experiment: e.yaml, guessed: true }",
])("what any run on the harness gets wrong keeps its level under %s", (runs) => {
  const more = { "e.yaml": experiment("defaults: { agent: { type: codex, model: gpt-5 } }") };
  expect(levelOf("tool-policy-ignored", runs, DENIES, more)).toBe("error");
});

test("a fault of the guessed run's experiment keeps its level, and its clash with a task does not", () => {
  const more = { "e.yaml": experiment(`defaults: { ${DENIES}, run_limits: { max_turns: 30 } }`) };
  const run = (guessed) => `{ experiment: e.yaml, harnesses: [codex], model-from-cli: true, guessed: ${guessed} }`;
  const expects = "run_limits: { expected_turns: 40 }";
  expect(levelOf("tool-policy-ignored", run(true), expects, more)).toBe("error");
  expect([true, false].map((guessed) => levelOf("expected-turns-over-cap", run(guessed), expects, more))).toEqual([
    "info",
    "warning",
  ]);
});

test("two tasks with one id are an error only in a run that is sure", () => {
  const more = { "b.yaml": task("a") };
  expect(["{ guessed: true }", "{}"].map((runs) => levelOf("duplicate-task-id", runs, "", more))).toEqual([
    "info",
    "error",
  ]);
});
