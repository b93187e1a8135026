import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../server/src/base/collections.ts";
import { openWorkspace } from "../../server/src/lint/lint.ts";
import { disk } from "../../server/src/node/disk.ts";
import { yamlFilesIn } from "../../server/src/project/files/suite-files.ts";
import { openFile, subjectOf } from "../../server/src/project/subject.ts";
import { ask } from "./oracle.ts";

const digest = (text) => createHash("sha256").update(text).digest("hex");

/** A request for each task of a copy of the corpus, under each of its runs. The harnesses take turns. */
export function launchesIn(cwd, release) {
  const workspace = openWorkspace(disk, { cwd, release });
  return yamlFilesIn(workspace, cwd).flatMap((task, index) => {
    const source = openFile(workspace, task);
    const plans = source?.kind === "task" ? subjectOf(workspace, source).plans : [];
    const chosen = [...groupBy(plans, ({ run }) => run.id).values()].map((ofRun) => ofRun[index % ofRun.length]);
    return chosen.map(({ run, harness }) => ({
      task,
      experiment: run.experiment.source.path,
      type: harness,
      cwd: run.cwd ?? cwd,
      env: { SKILLS_REPO_PATH: cwd },
    }));
  });
}

/** For each request, a digest of the configs that coder-eval resolves, or its errors. */
export async function resolveAll(release, requests) {
  const answers = [];
  for await (const line of ask(release, "resolve.py", requests)) {
    const { ok, runs, errors } = JSON.parse(line);
    answers.push({
      task: requests[answers.length].task,
      errors,
      configs: ok && digest(JSON.stringify(runs.map(({ config }) => config))),
    });
  }
  return answers;
}

/** The text of every file under a folder, by relative path. */
export function contentsOf(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => disk.kind(join(folder, path)) === "file");
  return new Map(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}
