// Plain searches that pay no heed to what a config includes.

import { dirname, foldersAbove, isWithin } from "../../base/absolute-path.ts";
import { holds } from "../../base/file-reader.ts";
import { projectAt, repositoryAt } from "../governing.ts";
import type { Workspace } from "../workspace.ts";
import { isFinishedRun, PACKAGES_FOLDER, SAMPLE_FOLDER } from "./foreign-folders.ts";
import { ignoredAmong, ignoredAtTop } from "./git-ignored.ts";
import { YAML_NAME } from "./search.ts";
import { walk } from "./walk.ts";

/** Files of any kind under a folder, whatever a config includes, other than those that git ignores. */
export function unignoredFilesUnder(
  workspace: Workspace,
  start: string,
  isWanted: (path: string) => boolean,
  { withSamples = false } = {},
): string[] {
  const { reader } = workspace;
  const around = { project: projectAt(workspace, start), repository: repositoryAt(workspace, start) };
  const ignoredFolders = ignoredAtTop(reader, around.repository, start);
  const enters = (folder: string): boolean =>
    isOwnFolder(workspace, folder) &&
    !ignoredFolders.has(folder) &&
    (withSamples || !SAMPLE_FOLDER.test(folder.slice(start.length)));
  const found = filesUnder(workspace, start, enters, /./).filter(isWanted);
  const candidates = found.map((file) => ({ file, around: { ...around, link: linkAbove(workspace, start, file) } }));
  const ignored = ignoredAmong(workspace, start, candidates);
  return candidates.filter((each) => !ignored.has(each)).map(({ file }) => file);
}

/** The files with a matching name, sorted, in `start` and in each folder below it that `enters` lets in. */
export function filesUnder(
  { reader }: Workspace,
  start: string,
  enters: (folder: string) => boolean,
  fileName = YAML_NAME,
): string[] {
  const files: string[] = [];
  walk(reader, start, true, {
    fileName,
    folder: (folder) => folder === start || enters(folder) || undefined,
    file: (file) => files.push(file) > 0,
  });
  return files.sort();
}

/** False for a folder of installed packages, another checkout and a finished run. */
export function isOwnFolder({ reader }: Workspace, folder: string): boolean {
  const entries = reader.list(folder);
  return !PACKAGES_FOLDER.test(folder) && !holds(entries, ".git") && !isFinishedRun(reader, folder, entries);
}

function linkAbove({ reader }: Workspace, start: string, file: string): string | undefined {
  return foldersAbove(file).findLast(
    (folder) =>
      isWithin(start, dirname(folder)) &&
      reader.list(dirname(folder)).some(({ name, isLink }) => isLink && folder.endsWith(`/${name}`)),
  );
}
