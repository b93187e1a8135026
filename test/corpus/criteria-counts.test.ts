import { expect, test } from "vitest";
import { CRITERION_RULES } from "../../server/src/rules/criteria/index.ts";
import { taskLint } from "../support/command.ts";
import { corpus, sourcePackage } from "../support/suites.ts";

function countsIn(cwd) {
  const { stdout, stderr } = taskLint(["--format", "json", "--no-cache"], { cwd });
  expect(stderr).toBe("");
  const { files, findings } = JSON.parse(stdout);
  const counts = {};
  for (const { rule, severity } of findings.filter((finding) => CRITERION_RULES.some(({ id }) => id === finding.rule)))
    counts[`${rule} ${severity}`] = (counts[`${rule} ${severity}`] ?? 0) + 1;
  return { files, counts };
}

// Each warning is model-labelled as a real fault. Read a new one before changing a count.
test("the Criteria rules on the corpus", () => {
  expect(countsIn(corpus()).counts).toEqual({
    "count-cannot-fail warning": 7,
    "duplicate-criterion warning": 1,
    "judge-last-turn info": 3,
    "regex-exponential warning": 5,
  });
});

test("the Criteria rules are silent on coder-eval's own tasks", () => {
  const { files, counts } = countsIn(sourcePackage());
  expect(files).toBeGreaterThan(50);
  expect(counts).toEqual({});
});
