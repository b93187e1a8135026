// Stage 3 of a lint: gather what the suite rules need to know, also of files that are not being checked.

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
import type { SuiteInput, TaskSummary } from "../rules/scopes.ts";
import { checkFile } from "./check-file.ts";
import type { CheckedFiles } from "./check-selection.ts";
import { isInFolders, type Selection } from "./select.ts";

/** One index for each suite: the checked files of one config or, without a config, of one repository. */
export function indexSuites(workspace: Workspace, selection: Selection, { results }: CheckedFiles): SuiteInput[] {
  const suites = groupBy(results, ({ file }) => `${projectOf(workspace, file).id} ${suiteRootOf(workspace, file)}`);
  return [...suites.values()].map((own) => {
    const project = projectOf(workspace, own[0].file);
    const { configFile } = project;
    const isWhole = configFile && (selection.named.has(configFile) || isInFolders(selection, configFile));
    const tasks = own.flatMap(({ summary }) => summary ?? []);
    const root = suiteRootOf(workspace, own[0].file);
    return {
      tasks,
      uncheckedTasks: (which) =>
        root && !selection.isAlone ? uncheckedTasksBeside(tasks, which, root, workspace, selection) : [],
      unmatchedGlobs: isWhole ? unmatchedGlobsOf(workspace, project) : [],
      project: isWhole ? project : undefined,
      framework: frameworkFor(workspace, configFile, own[0].pin),
    };
  });
}

/** Where only namesakes are wanted, other files get just a glance, so that the lint of one task does not parse its suite. */
function uncheckedTasksBeside(
  tasks: readonly TaskSummary[],
  which: "all" | "namesakes",
  root: string,
  workspace: Workspace,
  selection: Selection,
): TaskSummary[] {
  const { reader } = workspace;
  // A folder that is named outside any declared run is taken to be the whole run.
  const needSearch = tasks.filter(({ at, hasDeclaredRun }) => hasDeclaredRun || !isInFolders(selection, at.file));
  const [first] = needSearch;
  if (!first) return [];
  const byId = filesByLikelyId(workspace, root);
  const found = which === "all" ? [...byId.values()].flat() : needSearch.flatMap(({ id }) => byId.get(id) ?? []);
  const checked = new Set(tasks.map(({ at }) => at.file));
  const checkedOnDisk = lazy(() => new Set([...checked].map((file) => reader.realPath(file))));
  const project = projectOf(workspace, first.at.file);
  const candidates = found.filter(
    (file) =>
      !checked.has(file) && !checkedOnDisk().has(reader.realPath(file)) && projectOf(workspace, file) === project,
  );
  // A fault that stops the check of another file is for that file's own lint to report.
  return suiteFilesAmong(workspace, root, candidates).flatMap(
    (file) => attempt(() => checkFile(workspace, file))?.summary ?? [],
  );
}

const filesByLikelyId = query("files by id", (workspace: Workspace, root: string) =>
  groupBy(
    search(workspace, root).candidates.map(({ file }) => file),
    (file) => glanceAt(workspace, file).taskId,
  ),
);
