import { relative } from "node:path";
import { expect, test } from "vitest";
import { lint, openWorkspace } from "../../server/src/lint/lint.ts";
import { disk, hereWith } from "../../server/src/node/disk.ts";
import { expectAgreement, startServer } from "../support/lsp.ts";
import { corpus } from "../support/suites.ts";

const EXPERIMENT = "tests/experiments/nightly.yaml";

/** Every hundredth task, and the first task in which each rule reports. */
function sample() {
  const { files, findings } = lint(openWorkspace(disk, hereWith({}, corpus())), []);
  const byRule = new Map(findings.toReversed().map(({ rule, file }) => [rule, file]));
  const chosen = [...files.filter((_, index) => index % 100 === 0), ...byRule.values()];
  return new Set(chosen.map((file) => relative(corpus(), file)).filter((file) => /^tests\/tasks\/.*yaml$/.test(file)));
}

test("the server agrees with the command line on a sample of the corpus", async () => {
  const editor = await startServer(corpus());
  const rules = new Set();
  for (const file of sample()) {
    await editor.open(file);
    for (const { rule } of await expectAgreement(editor, file)) rules.add(rule);
  }
  expect(rules.size).toBeGreaterThanOrEqual(5);
});

test("it agrees again after an experiment of the whole suite is broken and mended", async () => {
  const editor = await startServer(corpus());
  await editor.open(EXPERIMENT);
  const text = editor.texts.get(EXPERIMENT);
  await editor.change(EXPERIMENT, text.replace(/^defaults:/m, "defalts:"));
  expect(await editor.rules(EXPERIMENT)).toContain("unknown-key");
  await editor.change(EXPERIMENT, text);
  expect(await expectAgreement(editor, EXPERIMENT)).not.toEqual([]);
});
