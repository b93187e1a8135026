import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changesSince } from "../../server/src/features/changes/changes.ts";
import { resolveTask } from "../../server/src/features/resolve.ts";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { select } from "../../server/src/lint/select.ts";
import { disk } from "../../server/src/node/disk.ts";
import { openPast } from "../../server/src/node/past.ts";
import { openFixture } from "../support/fixture.ts";
import { commitAll, edit, git } from "../support/git.ts";
import { SUPPORT_FILES, scenarios, toYaml } from "./generate.ts";
import { ask, chosenVersions, ourRelease, SAMPLES, seedOf } from "./oracle.ts";
import { scratchFolders } from "./scratch.ts";

const folderWith = scratchFolders();
const TASKS = ["a", "b", "c", "d", "e", "f"].map((name) => `${name}.yaml`);
const EXPERIMENT = "experiment.yaml";

/** What an edit of each support file adds to it, and the word by which a config names it. */
const FILE_EDITS = [
  ["prompt.md", "More.\n", "prompt.md"],
  ["Dockerfile", "# More.\n", "Dockerfile"],
  ["template/a.txt", "b", "template"],
  ["rows.jsonl", '{"id": "h", "label": "z", "n": 9, "name": "last"}\n', "rows.jsonl"],
];

test.concurrent.each(chosenVersions(["0.10.2", "0.12.16"]))(
  "after seeded edits, changes lists the tasks that coder-eval %s resolves otherwise, and no others",
  async (version) => {
    const [release, seed] = [ourRelease(version), seedOf(version)];
    const suites = fc.sample(editedSuites(release, seed), { seed, numRuns: 40 * SAMPLES, unbiased: true });
    const sides = suites.flatMap(({ before, after }) =>
      [before, after].map((files) => folderWith(Object.entries(files))),
    );
    const requests = sides.flatMap((cwd) =>
      TASKS.map((task) => ({ cwd, task, experiment: EXPERIMENT, env: { SUITE: cwd } })),
    );
    const configs = [];
    for await (const line of ask(version, "resolve.py", requests)) {
      const { runs } = JSON.parse(line.replaceAll(requests[configs.length].cwd, "SUITE"));
      configs.push(runs?.map(({ variant, config }) => ({ variant, config })));
    }

    const counts = { listed: 0, spared: 0 };
    for (const [index, { before, after }] of suites.entries()) {
      const listed = listedAfter(sides[2 * index], after, release);
      for (const [offset, file] of TASKS.entries()) {
        const [old, now] = [0, 1].map((side) => configs[(2 * index + side) * TASKS.length + offset]);
        const context = `${before[file]}\n${after[file]}\n${before[EXPERIMENT]}\n${after[EXPERIMENT]}`;
        const text = after[file] + after[EXPERIMENT];
        const usesEditedFile = FILE_EDITS.some(([path, , word]) => before[path] !== after[path] && text.includes(word));
        // coder-eval gives no config for a task that it refuses, and none of a dataset's own keys.
        const isEditedUnseen = (!now || text.includes("dataset")) && !after[file].startsWith(before[file]);
        if (!isDeepStrictEqual(old, now)) expect(listed, context).toContain(file);
        else if (!usesEditedFile && !isEditedUnseen) expect(listed, context).not.toContain(file);
        if (old && now) counts[listed.includes(file) ? "listed" : "spared"]++;
      }
    }
    expect(Math.min(counts.listed, counts.spared)).toBeGreaterThan(suites.length / 2);
  },
);

function listedAfter(cwd, files, release) {
  git(cwd, "init", "--quiet");
  commitAll(cwd);
  edit(cwd, files);
  const workspace = openWorkspace(disk, { cwd, release, experiment: EXPERIMENT, environment: { SUITE: cwd } });
  const selection = select(workspace);
  return changesSince(workspace, selection, openPast(workspace, selection, "HEAD")).tasks.map(({ file }) => file);
}

/** A suite of generated files, before and after each of a few keys has taken another file's value or been dropped. */
function editedSuites(release, seed) {
  const generated = fc.sample(scenarios(release), { seed, numRuns: 400, unbiased: true });
  const loads = (task, experiment) => {
    const files = { ...SUPPORT_FILES, "t.yaml": toYaml(task), [EXPERIMENT]: toYaml(experiment) };
    return resolveTask(openFixture(files, { release }).workspace, "t.yaml").refusals.length === 0;
  };
  const plain = { experiment_id: "e", variants: [{ variant_id: "v" }] };
  const tasks = generated.map(({ task }) => task).filter((task) => loads(task, plain));
  const simple = {
    task_id: "t",
    description: "d",
    initial_prompt: "p",
    success_criteria: [{ type: "file_exists", description: "d", path: "a" }],
  };
  const experiments = generated.flatMap(({ experiment }) =>
    experiment && loads(simple, experiment) ? experiment : [],
  );
  const [aTask, anExperiment] = [fc.constantFrom(...tasks), fc.constantFrom(...experiments)];
  const anEdit = fc.oneof(
    fc.record({ file: fc.constantFrom(...TASKS), donor: aTask, turn: fc.nat() }),
    fc.record({ file: fc.constant(EXPERIMENT), donor: anExperiment, turn: fc.nat() }),
    fc.record({ file: fc.constantFrom(...TASKS, EXPERIMENT), addition: fc.constant("\n# Why.\n") }),
    fc.constantFrom(...FILE_EDITS.map(([file, addition]) => ({ file, addition }))),
  );
  return fc
    .tuple(fc.tuple(...TASKS.map(() => aTask)), anExperiment, fc.array(anEdit, { minLength: 1, maxLength: 4 }))
    .map(([chosen, experiment, edits]) => {
      const data = {
        ...Object.fromEntries(TASKS.map((name, at) => [name, structuredClone(chosen[at])])),
        [EXPERIMENT]: structuredClone(experiment),
      };
      const texts = () => ({
        ...SUPPORT_FILES,
        ...Object.fromEntries(Object.entries(data).map(([name, each]) => [name, toYaml(each)])),
      });
      const before = texts();
      for (const { file, donor, turn } of edits) if (donor) graft(data[file], donor, turn);
      const after = texts();
      for (const { file, addition = "" } of edits) after[file] += addition;
      return { before, after };
    });
}

/** The variants keep their ids and their number, since one that is only gone leaves nothing to run again. */
function graft(target, donor, turn) {
  const places = (own, other) =>
    Object.keys({ ...own, ...other }).flatMap((key) => {
      if (key === "variants") return places(own[key][0], other[key][0]);
      if (key === "variant_id" || toYaml([own[key]]) === toYaml([other[key]])) return [];
      const isBlock = [own[key], other[key]].every(
        (value) => typeof value === "object" && value && !Array.isArray(value),
      );
      return isBlock
        ? places(own[key], other[key])
        : [() => Object.assign(own, { [key]: structuredClone(other[key]) })];
    });
  const all = places(target, donor);
  all[turn % all.length]?.();
}
