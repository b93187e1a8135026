import { openWorkspace } from "../lint/lint.ts";
import { CACHE_FOLDER, Cache, fileStamp } from "../node/cache.ts";
import { disk } from "../node/disk.ts";
import type { WorkspaceOptions } from "../project/workspace.ts";

/** The cache at the root of the suite. Files that are named one by one have mostly just changed, and get none. */
export function cacheFor(paths: readonly string[], options: Omit<WorkspaceOptions, "ruleIds">): Cache | undefined {
  const workspace = openWorkspace(disk, options);
  const named = (paths.length > 0 ? paths : ["."]).map((path) => workspace.absolute(path));
  const folder = named.find((path) => disk.kind(path) === "folder");
  const program = fileStamp(__filename);
  if (!folder || !program) return undefined;
  const root = workspace.projectAt(folder).root ?? workspace.repositoryRoot(folder) ?? folder;
  return new Cache(
    `${root}/${CACHE_FOLDER}`,
    JSON.stringify([program, process.version, { ...options, baseline: undefined }]),
  );
}
