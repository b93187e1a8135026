import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { groupBy } from "../../server/src/base/collections.ts";
import { LAYER_RULES } from "../../server/src/rules/layers/index.ts";
import { SHELL_RULES } from "../../server/src/rules/shell/index.ts";
import { taskLint } from "../support/command.ts";
import { copyOfCorpus, corpus, sourcePackage } from "../support/suites.ts";

const OURS = new Set([...LAYER_RULES, ...SHELL_RULES].map(({ id }) => id));

function findingsIn(cwd, ...flags) {
  const { status, stdout, stderr } = taskLint(["--no-cache", "--format", "json", ...flags], { cwd });
  expect([status < 2, stderr]).toEqual([true, ""]);
  return JSON.parse(stdout).findings.filter(({ rule }) => OURS.has(rule));
}

function countsOf(findings) {
  const groups = groupBy(findings, ({ rule, severity }) => `${rule} ${severity}`);
  return Object.fromEntries([...groups].map(([name, group]) => [name, group.length]));
}

// Each error and warning below is model-labelled as a real fault. Read the new ones before you change a count.

test("the corpus with its config", () => {
  expect(countsOf(findingsIn(corpus()))).toEqual({
    "command-leaves-sandbox warning": 4,
    "expected-turns-over-cap warning": 2,
    "hook-variable-unset warning": 2,
    "skill-tool-dropped info": 1,
    "unreachable-turn-timeout info": 22,
    "unreachable-turn-timeout warning": 2,
  });
});

test("the corpus with no config", () => {
  const folder = copyOfCorpus();
  rmSync(join(folder, "task-lint.yaml"));
  expect(countsOf(findingsIn(folder))).toEqual({
    "command-leaves-sandbox warning": 4,
    "expected-turns-over-cap info": 2,
    "unreachable-turn-timeout info": 143,
    "unreachable-turn-timeout warning": 1,
  });
});

test("coder-eval's source package", () => {
  expect(countsOf(findingsIn(sourcePackage()))).toEqual({
    "setting-has-no-effect warning": 9,
    "unreachable-turn-timeout info": 2,
  });
});

test.each([
  ["0.12.8", ["$SKILLS_REPO_PATH/tests/tasks"]],
  ["0.12.16", ["$SKILLS_REPO_PATH/tests"]],
])("at %s the corpus loses paths in its containers, and the mount that is named mends them", (release, folders) => {
  const folder = copyOfCorpus();
  const lost = () => findingsIn(folder, "--coder-eval", release).filter(({ rule }) => rule === "path-not-in-container");
  const before = lost();
  // 174 tasks name the suite's variable in the shell, 57 only in inline Python, and one leaves $TASK_DIR.
  expect(new Set(before.map(({ file }) => file)).size).toBe(232);
  const mounts = [...new Set(before.flatMap(({ message }) => /Add "(.*?)"/.exec(message)?.[1] ?? []))];
  expect(mounts).toEqual(folders.map((path) => `${path}:${path}:ro`));
  for (const name of ["nightly", "smoke"]) {
    const file = join(folder, `tests/experiments/${name}.yaml`);
    const added = mounts.map((mount) => `        - ${mount}\n`).join("");
    writeFileSync(
      file,
      readFileSync(file, "utf8").replace("      extra_mounts:\n", (line) => line + added),
    );
  }
  expect(lost().map(({ message }) => message.slice(0, 12))).toEqual(["$TASK_DIR/.."]);
});
