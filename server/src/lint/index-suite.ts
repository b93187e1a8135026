// Stage 3 of a lint: offer the suite rules their tasks. Files that are not selected are checked when a rule asks.

import { groupBy, lazy } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import { query } from "../base/query.ts";
import { glanceAt } from "../project/files/glance.ts";
import { search } from "../project/files/search.ts";
import { suiteFilesAmong } from "../project/files/suite-files.ts";
import { unmatchedGlobsOf } from "../project/files/unmatched-globs.ts";
import { projectOf, suiteRootOf } from "../project/governing.ts";
import { frameworkFor } from "../project/shared-layers.ts";
import type { Workspace } from "../project/workspace.ts";
import type { TaskSummary } from "../rules/inputs/summary.ts";
import type { SuiteInput } from "../rules/scopes.ts";
import { checkFile } from "./check-file.ts";
import type { CheckedFiles } from "./check-selection.ts";
import { isInFolders } from "./select.ts";

/** One index for each suite: the checked files of one config or, without a config, of one repository. */
export function indexSuites(workspace: Workspace, { selection, results }: CheckedFiles): SuiteInput[] {
  const suites = groupBy(results, ({ file }) => `${projectOf(workspace, file).id} ${suiteRootOf(workspace, file)}`);
  return [...suites.values()].map((own) => {
    const project = projectOf(workspace, own[0].file);
    const { configFile } = project;
    const isWhole = configFile && (selection.named.has(configFile) || isInFolders(selection, configFile));
    const root = selection.isAlone ? undefined : suiteRootOf(workspace, own[0].file);
    const checked = new Map(own.flatMap(({ file, summary }) => (summary ? [[file, summary]] : [])));
    const onDisk = lazy(() => new Set([...checked.keys()].map((file) => workspace.reader.realPath(file))));
    const isOther = (file: string): boolean =>
      !checked.has(file) && !onDisk().has(workspace.reader.realPath(file)) && projectOf(workspace, file) === project;

    /** The checked tasks, and the other tasks among some files of the suite. */
    function tasksWith(filesIn: (root: string) => string[]): TaskSummary[] {
      const others = root ? suiteFilesAmong(workspace, root, filesIn(root).filter(isOther)) : [];
      // A fault that stops the check of another file is for that file's own lint to report.
      const tasks = others.flatMap((file) => attempt(() => checkFile(workspace, file))?.summary ?? []);
      return [...checked.values(), ...tasks].sort((left, right) => (left.at.file < right.at.file ? -1 : 1));
    }

    // Ids clash only within a run, and a folder that is named outside any declared run is taken to be the whole run.
    const mayClash = [...checked.values()].filter(
      (task) => task.hasDeclaredRun || !isInFolders(selection, task.at.file),
    );
    return {
      allTasks() {
        selection.onAllTasks?.();
        return tasksWith((root) => search(workspace, root).candidates.map(({ file }) => file));
      },
      namesakes: () =>
        tasksWith((root) => mayClash.flatMap(({ id }) => filesByLikelyId(workspace, root).get(id) ?? [])),
      unmatchedGlobs: isWhole ? unmatchedGlobsOf(workspace, project) : [],
      project: isWhole ? project : undefined,
      framework: frameworkFor(workspace, configFile, own[0].pin),
    };
  });
}

/** From a glance at each file, so that the lint of one task does not parse its suite. */
export const filesByLikelyId = query("files by id", (workspace: Workspace, root: string) =>
  groupBy(
    search(workspace, root).candidates.map(({ file }) => file),
    (file) => glanceAt(workspace, file).taskId,
  ),
);
