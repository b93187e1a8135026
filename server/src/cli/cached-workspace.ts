// Opens a workspace that has the results of the last run at hand.

import { fileURLToPath } from "node:url";
import { storeOf } from "../base/database.ts";
import type { FileReader } from "../base/file-reader.ts";
import { openWorkspace } from "../lint/lint.ts";
import { disk, hereWith } from "../node/disk.ts";
import { CACHE_FOLDER, fileVersion, versionedDisk } from "../node/versioned-disk.ts";
import { suiteRootAt } from "../project/governing.ts";
import { givenPath, type Workspace } from "../project/workspace.ts";
import { flagsOf, type SharedOptions } from "./session.ts";

/** Working out fewer results again is quicker than writing the cache, and a small suite gets no folder at all. */
const WORTH_SAVING = 20;

/** `save` writes the cache. Call it after the report is printed. */
export async function cachedWorkspace(
  paths: readonly string[],
  options: SharedOptions & { readonly cache: boolean },
  files?: FileReader,
): Promise<{ workspace: Workspace; save(): void }> {
  // Files that are named one by one get no cache: they have mostly just changed, and loading it takes time.
  const given = (paths.length > 0 ? paths : ["."]).find((path) => options.cache && disk.kind(path) === "folder");
  const workspace = openWorkspace(files ?? (given ? versionedDisk : disk), hereWith(flagsOf(options)));
  if (!given) return { workspace, save() {} };

  // Loaded here, so that a lint of single files does not wait for node:crypto.
  const { loadCache, saveCache } = await import("../node/cache.ts");
  const folder = givenPath(workspace, given);
  const root = suiteRootAt(workspace, folder) ?? folder;
  const flags = { ...workspace.options, baseline: undefined, rules: undefined };
  const identity = JSON.stringify([fileVersion(fileURLToPath(import.meta.url)), process.version, flags]);
  const file = { folder: `${root}/${CACHE_FOLDER}`, identity };
  const earlier = loadCache(file);
  const { reader } = workspace;
  reader.useStore(storeOf(earlier));
  return {
    workspace,
    save() {
      // After a lint of a part of the suite, the results of the rest stay.
      if (reader.newResults >= WORTH_SAVING)
        saveCache(file, reader.copyResultsTo(root === folder ? new Map() : earlier));
    },
  };
}
