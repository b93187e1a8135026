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

test.concurrent.each(versions)("the corpus resolves under its runs as in coder-eval %s", async (version) => {
  const tasks = launchesByTask();
  expect(tasks).toHaveLength(873);
  // All of it on every release would take too long for CI, so the others each get a different share.
  const isWhole = version === CORPUS_PIN || versions !== EPOCHS;
  const share = tasks.filter((_, index) => isWhole || index % versions.length === versions.indexOf(version));
  const requests = share.flat();
  const { disagreements, accepted } = await compare(version, requests);
  expect(disagreements).toEqual([]);
  if (version === CORPUS_PIN) expect(accepted.length).toBeGreaterThan(requests.length * 0.9);
});

test.concurrent.each(versions)(
  "the source package's tasks and experiments resolve as in coder-eval %s",
  async (version) => {
    const cwd = sourcePackage();
    const filesIn = (folder) =>
      readdirSync(join(cwd, folder), { recursive: true })
        .filter((name) => name.endsWith(".yaml"))
        .map((name) => join(folder, name));
    const [tasks, experiments] = [filesIn("tasks"), filesIn("experiments")];
    const requests = tasks.flatMap((task, index) =>
      [undefined, experiments[index % experiments.length]].map((experiment) => ({
        id: `${task} ${experiment ?? ""}`,
        cwd,
        task,
        experiment,
      })),
    );
    const { disagreements, accepted } = await compare(version, requests);
    expect(disagreements).toEqual([]);
    expect(accepted.length).toBeGreaterThan(tasks.length);
  },
);
