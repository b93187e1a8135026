// Gets a workspace ready for a quick lint, with the results of the last run and the help of other threads.

import { fileURLToPath } from "node:url";
import { storeOf } from "../base/database.ts";
import type { FileReader } from "../base/file-reader.ts";
import { checkFile } from "../lint/check-file.ts";
import { openWorkspace } from "../lint/lint.ts";
import { select } from "../lint/select.ts";
import type { CacheFile } from "../node/cache.ts";
import { disk, hereWith } from "../node/disk.ts";
import type { History } from "../node/past-disk.ts";
import { checkOnThreads } from "../node/threads.ts";
import { CACHE_FOLDER, fileVersion, versionedDisk } from "../node/versioned-disk.ts";
import type { Flags } from "../project/flags.ts";
import { suiteRootAt } from "../project/governing.ts";
import { givenPath, type Workspace } from "../project/workspace.ts";

/** Checking fewer files again is quicker than writing the cache, and a small suite gets no folder at all. */
const WORTH_SAVING = 20;

export interface PreparedWorkspace {
  readonly workspace: Workspace;
  /** Writes the cache. Call it after the report is printed. */
  save(): void;
}

export async function preparedWorkspace(
  paths: readonly string[],
  flags: Flags,
  usesCache: boolean,
  files?: FileReader,
): Promise<PreparedWorkspace> {
  const { workspace, saveAfter } = await cachedWorkspace(paths, flags, usesCache, files);
  const unchecked = await checkAhead([workspace], paths);
  return { workspace, save: () => saveAfter(unchecked) };
}

/** With the results of the last run only. `saveAfter` is given the number of files that had to be checked. */
export async function cachedWorkspace(
  paths: readonly string[],
  flags: Flags,
  usesCache: boolean,
  files?: FileReader,
): Promise<{ workspace: Workspace; saveAfter(unchecked: number): void }> {
  // Files that are named one by one have mostly just changed, and get no cache.
  const folder = usesCache
    ? (paths.length > 0 ? paths : ["."]).find((path) => disk.kind(path) === "folder")
    : undefined;
  const workspace = openWorkspace(files ?? (folder ? versionedDisk : disk), hereWith(flags));
  const cache = folder === undefined ? undefined : await openCache(workspace, givenPath(workspace, folder));
  return {
    workspace,
    saveAfter: (unchecked) => Math.max(unchecked, workspace.reader.newResults) >= WORTH_SAVING && cache?.save(),
  };
}

/** Checks the selected files whose results are not at hand, if they are many, and says how many there are. */
export async function checkAhead(
  workspaces: readonly [Workspace, ...Workspace[]],
  paths: readonly string[],
  history?: History,
): Promise<number> {
  const { files, dependents } = select(workspaces[0], ...paths);
  const unchecked = [...files, ...dependents].filter(
    (file) => !workspaces.every((each) => checkFile.isAtHand(each, file)),
  );
  await checkOnThreads(workspaces, unchecked, history);
  return unchecked.length;
}

async function openCache(workspace: Workspace, folder: string): Promise<{ save(): void }> {
  // Loaded here, so that a lint of single files does not wait for node:crypto.
  const { loadCache, saveCache } = await import("../node/cache.ts");
  const { reader, options } = workspace;
  const root = suiteRootAt(workspace, folder) ?? folder;
  const identity = JSON.stringify([
    fileVersion(fileURLToPath(import.meta.url)),
    process.version,
    { ...options, baseline: undefined, rules: undefined },
  ]);
  const file: CacheFile = { folder: `${root}/${CACHE_FOLDER}`, identity };
  const earlier = loadCache(file);
  reader.useStore(storeOf(earlier));
  // After a lint of a part of the suite, the results of the rest stay.
  return { save: () => saveCache(file, reader.copyResultsTo(root === folder ? new Map() : earlier)) };
}
