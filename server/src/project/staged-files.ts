// A task-shaped file that a task hands to its agent or its judge is that task's data, and no task of the suite.
import { basename } from "pathe";
import { absolutePath, dirname, foldersAbove } from "../base/absolute-path.ts";
import { groupBy } from "../base/collections.ts";
import { expandVariables } from "../framework/paths.ts";
import { glanceAt, stagedPathsIn } from "./glance.ts";
import { isWithin } from "./globs.ts";
import type { Workspace } from "./workspace.ts";

/** A test of whether a file lies in a folder that one of `stagers` names as a template or a reference. */
export function stagedBy(workspace: Workspace, stagers: readonly string[]): (file: string) => boolean {
  const expanded = (stager: string, path: string): string =>
    path.includes("$") ? expandVariables(path, workspace.projectOf(stager)).text : path;
  const mentions = stagers.flatMap((stager) =>
    glanceAt(workspace, stager).stagedPaths.map((path) => ({ stager, path: expanded(stager, path) })),
  );
  // A suite names thousands of folders, so a path is worked out only once its last name fits.
  const byName = groupBy(mentions, ({ path }) => basename(path));
  const stages = (stager: string, path: string, folder: string): boolean => {
    const leadsThere = (written: string): boolean => absolutePath(dirname(stager), written) === folder;
    return (
      // A folder that holds the task itself is the task's home, or the whole repository.
      !isWithin(folder, stager) &&
      leadsThere(path) &&
      stagedPathsIn(workspace.reader, stager).some((written) => leadsThere(expanded(stager, written)))
    );
  };
  const stagersOf = (file: string): string[] =>
    foldersAbove(file).flatMap((folder) =>
      (byName.get(folder.slice(folder.lastIndexOf("/") + 1)) ?? [])
        .filter(({ stager, path }) => stages(stager, path, folder))
        .map(({ stager }) => stager),
    );
  // What a staged file itself names is only data.
  return (file) => stagersOf(file).some((stager) => stagersOf(stager).length === 0);
}
