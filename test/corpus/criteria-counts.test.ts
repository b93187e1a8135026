import { expect, test } from "vitest";
import { lint, openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { CRITERION_RULES } from "../../server/src/rules/criteria/index.ts";
import { corpus, sourcePackage } from "../support/suites.ts";

function countsIn(cwd) {
  const { files, findings, failures } = lint(openWorkspace(disk, { cwd }), []);
  expect(failures).toEqual([]);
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
  expect(files.length).toBeGreaterThan(50);
  expect(counts).toEqual({});
});
