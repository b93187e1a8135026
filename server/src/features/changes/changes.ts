// Resolves each task that a change may bear on twice: at the base, and as it is today.

import { unique } from "../../base/collections.ts";
import { UsageError } from "../../base/errors.ts";
import type { Source } from "../../framework/origin.ts";
import type { Selection } from "../../lint/select.ts";
import { filesOf } from "../../lint/select.ts";
import { hasChanged, type Past, pastSelection, roleIn } from "../../lint/since/past.ts";
import { openFile, subjectOf, type TaskSubject } from "../../project/subject.ts";
import type { Workspace } from "../../project/workspace.ts";
import { differencesOnHarnesses } from "../parity/parity.ts";
import { ChangedFiles } from "./changed-files.ts";
import { type ChangesReport, type Outcome, reportOf } from "./report.ts";
import { changeOf } from "./task-change.ts";

export function changesSince(now: Workspace, selection: Selection, past: Past): ChangesReport {
  const notes = [...past.notes];
  /** What cannot be resolved at the base counts as new. */
  function inPast<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      notes.push(`A part of the base cannot be resolved, so its tasks count as new. ${error.message}`);
      return undefined;
    }
  }

  const files = filesOf(selection);
  const gone = new Set(inPast(() => filesOf(pastSelection(past, selection))));
  const suiteFiles = new Set([...files, ...gone]);
  const [folder] = selection.folders;
  // An empty list of tasks to run would pass for good news.
  if (folder && suiteFiles.size === 0) throw new UsageError(`There are no task or experiment files in ${folder}.`);
  const pairs: { before?: string; after?: string }[] = files.map((file) => ({
    before: [past.formerNames.get(file), file].find((name) => name !== undefined && gone.delete(name)),
    after: file,
  }));
  pairs.push(...[...gone].map((file) => ({ before: file })));

  // A task or an experiment counts by what it resolves to, and never as a file.
  const roleOf = (path: string): string | undefined =>
    suiteFiles.has(path) ? (roleIn(now, path) ?? roleIn(past.workspace, path)) : undefined;
  const roles = new Map(past.changed.map((path) => [path, roleOf(path)]));
  const changedFiles = new ChangedFiles(
    past.changed.filter((path) => !roles.get(path)),
    now,
    past,
  );
  const isOnlyTasks = [...roles.values()].every((role) => role === "task");
  const isEdited = ({ before, after }: (typeof pairs)[number]): boolean =>
    after === undefined || before !== after || hasChanged(now, past, after);

  const [differencesBefore, differencesNow] = [differencesOnHarnesses(past.workspace), differencesOnHarnesses(now)];
  const outcomes = (isOnlyTasks ? pairs.filter(isEdited) : pairs).flatMap((pair): Outcome[] => {
    const source = pair.after === undefined ? undefined : openFile(now, pair.after);
    const after = taskOf(now, source);
    const oldSource = (file: string): Source | undefined => (isEdited(pair) ? openFile(past.workspace, file) : source);
    const before = inPast(() => taskOf(past.workspace, pair.before === undefined ? undefined : oldSource(pair.before)));
    if (!before?.isSelected && !after?.isSelected) return [];
    const change = changeOf(before, after, changedFiles);
    const mayCompareOtherwise =
      change.settings.length + change.stopped.length > 0 ||
      change.started ||
      before?.framework.release !== after?.framework.release;
    const comparability =
      before && after && mayCompareOtherwise
        ? ([differencesBefore(before), differencesNow(after)] as const)
        : undefined;
    return [
      {
        ...change,
        // Under --run or --tags, a task that has left the selection is not for that run.
        isAffected: change.isAffected && after?.isSelected !== false,
        before: before && { file: before.source.path, release: before.pin.version, differences: comparability?.[0] },
        after: after && { file: after.source.path, release: after.pin.version, differences: comparability?.[1] },
        plugins: after ? changedFiles.inPluginsOf(after) : [],
      },
    ];
  });
  return reportOf({ ...past, notes: unique(notes) }, outcomes, now.options.cwd);
}

function taskOf(workspace: Workspace, source: Source | undefined): TaskSubject | undefined {
  return source?.kind === "task" ? (subjectOf(workspace, source) as TaskSubject) : undefined;
}
