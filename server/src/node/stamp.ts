import { statSync } from "node:fs";

/** A text that changes whenever the file does, and the time of its last change. Undefined for a missing file. */
export function stampOnDisk(path: string): { text: string; changedAt: number } | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && { text: `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`, changedAt: stats.ctimeMs };
}
