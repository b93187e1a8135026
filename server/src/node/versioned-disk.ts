// The disk for results that outlive a change: it gives each file a version.

import { statSync } from "node:fs";
import { attempt } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { disk } from "./disk.ts";

export const CACHE_FOLDER = ".task-lint-cache";

export const versionedDisk: FileReader = {
  ...disk,
  // Otherwise the first write of the cache would outdate every result that rests on a listing of the suite's root.
  list: (folder) => disk.list(folder).filter(({ name }) => name !== CACHE_FOLDER),
  version: fileVersion,
};

/**
 * The change time cannot be set back, so it shows every write, except a second one within the same tick of the clock. A file
 * that has only just been written therefore gets a version that matches no other.
 */
export function fileVersion(path: string): string {
  const stamp = stampOnDisk(path);
  if (!stamp) return "missing";
  const tick = stamp.changedAt % 1000 === 0 ? 2000 : 20;
  return Math.abs(Date.now() - stamp.changedAt) < tick ? `unsettled ${Math.random()}` : stamp.text;
}

/** A text that changes whenever the file does, and the time of its last change. Undefined for a file that is not there. */
export function stampOnDisk(path: string): { text: string; changedAt: number } | undefined {
  const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
  return stats && { text: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`, changedAt: stats.ctimeMs };
}
