// A task-shaped file that a task hands to its agent or its judge is that task's data, and no task of the suite.

import { basename } from "pathe";
import { absolutePath, dirname, foldersAbove, isWithin } from "../../base/absolute-path.ts";
import { groupBy } from "../../base/collections.ts";
import { query } from "../../base/query.ts";
import { expandVariables } from "../../framework/paths.ts";
import { projectOf, suiteRootAt } from "../governing.ts";
import type { Workspace } from "../workspace.ts";
import { glanceAt, stagedPathsIn } from "./glance.ts";
import { search, YAML_NAME } from "./search.ts";

/**
 * A test of whether a file is staged. Any file of the suite may stage it. Where no config or repository marks a suite, the
 * files in the folders above are asked, and those below if the folder is being searched anyway.
 */
export const isStagedIn = query("staged files", (workspace: Workspace, folder: string, isSearched: boolean) => {
  const below = isSearched ? search(workspace, folder).candidates.map(({ file }) => file) : [];
  const above = (suiteRootAt(workspace, folder) ? [] : foldersAbove(folder)).flatMap((parent) =>
    workspace.reader
      .list(parent)
      .flatMap(({ name, kind }) => (kind === "file" && YAML_NAME.test(name) ? absolutePath(parent, name) : [])),
  );
  return stagedBy(workspace, [...above, ...below]);
});

/** A test of whether a file lies in a folder that one of `stagers` names as a template or a reference. */
function stagedBy(workspace: Workspace, stagers: readonly string[]): (file: string) => boolean {
  const expanded = (stager: string, path: string): string =>
    path.includes("$") ? expandVariables(path, projectOf(workspace, stager)).text : path;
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
