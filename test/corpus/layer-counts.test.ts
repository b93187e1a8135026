import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { groupBy } from "../../server/src/base/collections.ts";
import { FILE_RULES } from "../../server/src/rules/files/index.ts";
import { LAYER_RULES } from "../../server/src/rules/layers/index.ts";
import { SHELL_RULES } from "../../server/src/rules/shell/index.ts";
import { taskLint } from "../support/command.ts";
import { copyOfCorpus, corpus, sourcePackage } from "../support/suites.ts";

const OURS = new Set([...LAYER_RULES, ...SHELL_RULES, ...FILE_RULES].map(({ id }) => id));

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
    "bashism info": 1,
    "command-leaves-sandbox warning": 4,
    "criterion-timeout info": 2,
    "task-leaves-experiment info": 2,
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
  ["0.11.0", 1],
  // 174 tasks name the suite's variable in the shell, 57 only in inline Python, and one leaves $TASK_DIR.
  ["0.12.8", 232],
])("at %s, 120 tasks of the corpus lose an import in their container, and %i a path", (release, paths) => {
  const findings = findingsIn(corpus(), "--coder-eval", release);
  const losing = (rule) => new Set(findings.filter((each) => each.rule === rule).map(({ file }) => file)).size;
  expect([losing("import-not-in-container"), losing("path-not-in-container")]).toEqual([120, paths]);
});

test("deleting a shared module is an error in each task that imports it", () => {
  const folder = copyOfCorpus();
  rmSync(join(folder, "tests/tasks/uipath-agents/_shared/project_root.py"));
  expect(countsOf(findingsIn(folder).filter(({ rule }) => rule === "import-missing"))).toEqual({
    "import-missing error": 23,
    "import-missing info": 2,
  });
});
