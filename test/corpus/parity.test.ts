import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { taskLint } from "../support/command.ts";
import { copyOfCorpus, corpus, sourcePackage } from "../support/suites.ts";

const findingsIn = (cwd, ...args) =>
  JSON.parse(taskLint(["--no-cache", "--format", "json", ...args], { cwd }).stdout).findings;
const filesWith = (findings, effect) =>
  new Set(findings.filter((finding) => finding.effect === effect).map(({ file }) => file)).size;
const isRefusal = ({ effect }) => effect !== undefined && effect !== "ignored";

test("at its pin the corpus loads, and 30 tasks have an ignored key", () => {
  const findings = findingsIn(corpus());
  expect(findings.filter(isRefusal)).toEqual([]);
  expect(filesWith(findings, "ignored")).toBe(30);
  const capped = findings.find(
    ({ file, rule }) => file.endsWith("execution_map_greenfield.yaml") && rule === "max-turns-unit",
  );
  expect(capped).toMatchObject({ severity: "warning", harnesses: ["codex", "antigravity"] });
});

test("32 of its guards on Write cannot fail on codex or antigravity", () => {
  const guards = findingsIn(corpus()).filter(
    ({ rule, severity }) =>
      severity === "warning" && ["pattern-depends-on-harness", "tool-never-reported"].includes(rule),
  );
  // 30 match on file_path, which codex does not record. Two have no twin on Edit.
  expect(guards.map(({ harnesses }) => harnesses.join()).sort()).toEqual([
    ...Array(2).fill("antigravity"),
    ...Array(30).fill("codex"),
  ]);
});

test("0.12.16 skips 297 of its tasks", () => {
  expect(filesWith(findingsIn(corpus(), "--coder-eval", "0.12.16"), "skipped")).toBe(297);
});

test("without its config the corpus has no error", () => {
  const copy = copyOfCorpus();
  rmSync(join(copy, "task-lint.yaml"));
  expect(findingsIn(copy).filter(({ severity }) => severity === "error")).toEqual([]);
});

test("coder-eval's own tasks all load", () => {
  expect(findingsIn(sourcePackage()).filter(isRefusal)).toEqual([]);
});

test("its default report is under 200 lines, and opens with what to do", () => {
  const lines = taskLint(["--no-cache"], { cwd: corpus() }).stdout.split("\n");
  expect([lines[0], lines.length < 200]).toEqual(["Where to start", true]);
});
