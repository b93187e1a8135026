// The walk in docs/comparing-harnesses.md: one scripted agent, on the real programs, before and after `parity --fair`.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { statusesUnder, walkFiles } from "../support/walk.ts";
import { MODELS, runSuite } from "./driver.ts";
import { DONE, shell, together } from "./script.ts";

const pages = Array.from({ length: 30 }, (_, index) => shell(`echo hi > page-${index + 1}.txt`));
const script = { "Make page-1.txt": [together(...pages), together(shell("ls > index.txt")), DONE] };

test("one agent gets different verdicts under the nightly, and the same under the fair experiment", async () => {
  const cwd = temporaryFolder(walkFiles);
  const report = JSON.parse(taskLint(["parity", "tasks", "--fair", "fair.yaml", "--format", "json"], { cwd }).stdout);
  const harnesses = report.fair.variants.map(({ harness }) => harness);
  const filledIn = readFileSync(`${cwd}/fair.yaml`, "utf8").replace(
    /type: (\S+)(\s+model:) null/g,
    (_, type, key) => `type: ${type}${key} ${MODELS[type]}`,
  );
  const run = (args) => runSuite(report.release, { files: { ...walkFiles, "fair.yaml": filledIn }, script, args });
  const [after, ...before] = await Promise.all([
    run(report.fair.command.slice(2)),
    ...harnesses.map((type) =>
      run(["tasks/pages.yaml", "-e", "nightly.yaml", "--type", type, "--model", MODELS[type]]),
    ),
  ]);
  const statuses = {
    before: before.map((outcome) => outcome.recordOf("pages", "nightly")?.final_status),
    after: harnesses.map((variant) => after.recordOf("pages", variant)?.final_status),
  };
  expect(statuses, after.output).toEqual({ before: statusesUnder("nightly.yaml"), after: statusesUnder("fair.yaml") });
  expect([new Set(statuses.before).size, new Set(statuses.after).size]).toEqual([2, 1]);
});
