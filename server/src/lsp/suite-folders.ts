// Which folders the server checks as a whole.

import { homedir } from "node:os";
import { normalize } from "pathe";
import { dirname, isWithin } from "../base/absolute-path.ts";
import { isDefined, unique } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import { projectAt, suiteRootAt, suiteRootOf } from "../project/governing.ts";
import type { Workspace } from "../project/workspace.ts";
import { causeOf } from "./marks.ts";

/**
 * The suites of the workspace folders that have a config, and those of the open files of ours. One that was checked
 * `before` stays after its last file is closed, unless it lies outside the workspace.
 */
export function suitesToCheck(workspace: Workspace, openFiles: readonly string[], before: Iterable<string>): string[] {
  const folders = workspace.options.editorFolders ?? [];
  const all = [
    ...openFiles.map((file) => suiteFolderOf(workspace, file)),
    ...folders.map((folder) => configFolderAt(workspace, folder)),
    ...[...before]
      .filter((suite) => folders.some((folder) => isWithin(folder, suite) || isWithin(suite, folder)))
      // Once its config is gone, a folder belongs to the suite around it.
      .map((suite) => attempt(() => suiteRootAt(workspace, suite)) ?? suite),
  ];
  return unique(all.filter(isDefined));
}

/** That of the file's config, else its repository, else its workspace folder. A home folder is too much to search. */
export function suiteFolderOf(workspace: Workspace, file: string): string | undefined {
  const holdsFile = (folder: string): boolean => isWithin(folder, file) && !isWithin(folder, normalize(homedir()));
  return attempt(() => suiteRootOf(workspace, file) ?? workspace.options.editorFolders?.find(holdsFile));
}

function configFolderAt(workspace: Workspace, folder: string): string | undefined {
  try {
    return projectAt(workspace, folder).root;
  } catch (error) {
    // The check of the suite meets the fault again, and shows it.
    const cause = causeOf(error);
    return cause ? dirname(cause.file) : folder;
  }
}
