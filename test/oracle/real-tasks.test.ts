import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lazy } from "../../server/src/base/collections.ts";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { yamlFilesIn } from "../../server/src/project/files/suite-files.ts";
import { openFile, subjectOf } from "../../server/src/project/subject.ts";
import { corpus, sourcePackage } from "../support/suites.ts";
import { compare } from "./compare.ts";
import { chosenVersions, EPOCHS } from "./oracle.ts";

const CORPUS_PIN = "0.10.2";
const versions = chosenVersions(EPOCHS);

/** For each task of the corpus, a request for each of its runs and harnesses. */
const launchesByTask = lazy(() => {
  const cwd = corpus();
  const workspace = openWorkspace(disk, { cwd });
  return yamlFilesIn(workspace, cwd).flatMap((task) => {
    const source = openFile(workspace, task);
    if (source?.kind !== "task") return [];
    const launches = subjectOf(workspace, source).runs.flatMap((run) =>
      run.types.map((flag) => {
        const [experiment, type] = [run.experiment.source.path, flag?.origin.node.datum.value];
        return {
          id: `${task} ${experiment} ${type ?? ""}`,
          cwd,
          task,
          experiment,
          type,
          env: { SKILLS_REPO_PATH: cwd },
        };
      }),
    );
    return [launches];
  });
});

/** Each task of the source package alone, and under one of its experiments. */
function launchesOfSourcePackage() {
  const cwd = sourcePackage();
  const filesIn = (folder) =>
    readdirSync(join(cwd, folder), { recursive: true })
      .filter((name) => name.endsWith(".yaml"))
      .map((name) => join(folder, name));
  const experiments = filesIn("experiments");
  return filesIn("tasks").flatMap((task, index) =>
    [undefined, experiments[index % experiments.length]].map((experiment) => ({
      id: `${task} ${experiment ?? ""}`,
      cwd,
      task,
      experiment,
    })),
  );
}

// One test for both, since each start of coder-eval takes as long as a hundred tasks.
test.concurrent.each(versions)("the corpus and the source package resolve as in coder-eval %s", async (version) => {
  const tasks = launchesByTask();
  expect(tasks).toHaveLength(873);
  // All of it on every release would take too long for CI, so the others each get a different share.
  const isWhole = version === CORPUS_PIN || versions !== EPOCHS;
  const ofCorpus = tasks.filter((_, index) => isWhole || index % versions.length === versions.indexOf(version)).flat();
  const ofPackage = launchesOfSourcePackage();
  const { disagreements, accepted } = await compare(version, [...ofCorpus, ...ofPackage]);
  expect(disagreements).toEqual([]);
  const acceptedShareOf = (requests) => requests.filter((each) => accepted.includes(each)).length / requests.length;
  expect(acceptedShareOf(ofPackage)).toBeGreaterThan(0.5);
  if (version === CORPUS_PIN) expect(acceptedShareOf(ofCorpus)).toBeGreaterThan(0.9);
});
