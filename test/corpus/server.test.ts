import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { lint, openWorkspace } from "../../server/src/lint/lint.ts";
import { disk, hereWith } from "../../server/src/node/disk.ts";
import { commitAll, git } from "../support/git.ts";
import { expectAgreement, startServer, suiteFindings } from "../support/lsp.ts";
import { copyOfCorpus, corpus } from "../support/suites.ts";

const EXPERIMENT = "tests/experiments/nightly.yaml";
const PIN = "tests/.coder-eval-version";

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

const FAULTS = [
  (text) => `owner: qa\n${text}`,
  (text) => text.replace("success_criteria:", "success_critera:"),
  (text) => `${text}\nrun_limits: { max_turns: 3 }\n`,
  (text) => text.slice(0, text.length / 2),
];

/** Each takes a task and a number, changes something, and gives the paths that an editor's watcher would report. */
function stepsFor(editor) {
  const at = (file) => join(editor.root, file);
  const read = (file) => readFileSync(at(file), "utf8");
  const typeAndSave = async (file, text) => {
    if (!editor.texts.has(file)) await editor.open(file);
    await editor.change(file, text);
    await editor.save(file);
    return [file];
  };
  const write = (file, text) => {
    writeFileSync(at(file), text);
    return [file];
  };
  const move = (from, to) => {
    renameSync(at(from), at(to));
    return [from, to];
  };
  return {
    "edit a task": (task, n) => typeAndSave(task, FAULTS[n % FAULTS.length](read(task))),
    "edit a closed task": (task, n) => write(task, FAULTS[n % FAULTS.length](read(task))),
    "edit the experiment": (_, n) =>
      typeAndSave(EXPERIMENT, read(EXPERIMENT).replace(/max_turns: \d+/, `max_turns: ${1 + (n % 20)}`)),
    "copy a task": (task) => write(task.replace(/\.yaml$/, "_copy.yaml"), read(task)),
    "rename an open task": async (task) => {
      await editor.open(task);
      return move(task, task.replace(/\.yaml$/, "_moved.yaml"));
    },
    "rename a folder": (task) => move(dirname(task), `${dirname(task)}_moved`),
    "delete a task": (task) => rmSync(at(task)) ?? [task],
    "switch the branch": async () => {
      for (const file of [...editor.texts.keys()]) await editor.close(file);
      commitAll(editor.root);
      git(editor.root, "switch", "-");
      // A watcher may lose events when there are many.
      return [PIN];
    },
  };
}

test("the published errors and warnings are the command's after each step of a seeded series", async () => {
  const root = copyOfCorpus();
  git(root, "init", "--quiet");
  commitAll(root);
  git(root, "switch", "--create", "upgraded");
  writeFileSync(join(root, PIN), "0.12.16\n");
  const editor = await startServer(root);
  const steps = stepsFor(editor);
  const names = [...Object.keys(steps), "edit a task", "switch the branch"];
  const series = fc.tuple(fc.shuffledSubarray(names, { minLength: names.length }), fc.infiniteStream(fc.nat()));
  const [[order, numbers]] = fc.sample(series, { seed: 19, numRuns: 1, unbiased: true });
  const outcomes = new Set();
  let flawed = [];
  for (const name of ["start", ...order]) {
    const n = numbers.next().value;
    // A change shows only in a task that has a finding, or gets one.
    const changed = (await steps[name]?.(flawed[n % flawed.length], n)) ?? [];
    await editor.changedOnDisk(...changed);
    const { shown, reported } = await suiteFindings(editor);
    expect(shown, `after "${name}"`).toEqual(reported);
    outcomes.add(reported.join());
    flawed = reported
      .map((line) => line.split(":")[0])
      .filter((file) => /^tests\/tasks\/.+\/.+\/.+yaml$/.test(file) && !editor.texts.has(file));
  }
  expect(outcomes.size).toBeGreaterThan(8);
});
