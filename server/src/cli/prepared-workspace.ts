import { unique } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import { openReleases, type Releases } from "../features/upgrade/compare.ts";
import { filesThatMayRunUnder } from "../lint/dependents.ts";
import { openWorkspace } from "../lint/lint.ts";
import { select } from "../lint/select.ts";
import { CACHE_FOLDER, Cache, fileStamp } from "../node/cache.ts";
import type { CacheFile } from "../node/cache-file.ts";
import { disk, hereWith } from "../node/disk.ts";
import { checkAhead } from "../node/second-thread.ts";
import { isYamlFile } from "../project/discover.ts";
import type { Flags, Workspace, WorkspaceOptions } from "../project/workspace.ts";

/** A workspace in which a lint of `paths` is quick: it has the results of the last run, and of a second thread. */
export async function preparedWorkspace(
  paths: readonly string[],
  flags: Flags,
  usesCache: boolean,
): Promise<{ workspace: Workspace; save(): void }> {
  const options = hereWith(flags);
  const file = usesCache ? await cacheFileFor(paths, options) : undefined;
  const cache = file?.load() ?? new Cache(false);
  const workspace = openWorkspace(cache.reader, { ...options, store: cache });
  await checkAhead([workspace], filesToCheck(workspace, paths), cache);
  return { workspace, save: () => file?.save(cache) };
}

/** The same for one suite under two releases, with nothing kept. A result's key names its release. */
export async function preparedReleases(paths: readonly string[], flags: Flags, version: string): Promise<Releases> {
  const store = new Cache(false);
  const { pinned, target } = openReleases(disk, { ...hereWith(flags), store }, version);
  await checkAhead([pinned, target], filesToCheck(pinned, paths), store);
  return { pinned, target };
}

function filesToCheck(workspace: Workspace, paths: readonly string[]): string[] {
  const { files, named } = select(workspace, paths);
  // A file may only look like an experiment, so a fault in another project's config is left for the lint to meet.
  const dependents = [...named]
    .filter(isYamlFile)
    .flatMap((file) => attempt(() => filesThatMayRunUnder(workspace, file, true)) ?? []);
  return unique([...files, ...dependents]);
}

/** At the root of the suite. Files that are named one by one have mostly just changed, and get none. */
async function cacheFileFor(
  paths: readonly string[],
  options: Omit<WorkspaceOptions, "ruleIds">,
): Promise<CacheFile | undefined> {
  const workspace = openWorkspace(disk, options);
  const named = (paths.length > 0 ? paths : ["."]).map((path) => workspace.absolute(path));
  const folder = named.find((path) => disk.kind(path) === "folder");
  const program = folder && fileStamp(__filename);
  if (!program) return undefined;
  // Loaded here, so that a lint of single files does not wait for node:crypto.
  const { CacheFile } = await import("../node/cache-file.ts");
  const root = workspace.projectAt(folder).root ?? workspace.repositoryRoot(folder) ?? folder;
  const identity = JSON.stringify([program, process.version, { ...options, baseline: undefined }]);
  return new CacheFile(`${root}/${CACHE_FOLDER}`, identity);
}
