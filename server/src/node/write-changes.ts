import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { dirname } from "../base/absolute-path.ts";
import { cached } from "../base/collections.ts";
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import type { FileChanges, FileEdit, WhyLocked } from "../lint/fix/draft.ts";
import { disk } from "./disk.ts";
import { fileVersion, versionedDisk } from "./versioned-disk.ts";
import { type FileWrite, nearestExisting, writeWhole } from "./write-whole.ts";

/**
 * Works out changes and writes them. If someone changes one of the files while they are worked out, that is done again
 * with the file locked, so that no fix is left half made.
 */
export async function changeFiles<T extends FileChanges>(
  plan: (files: FileReader, whyLocked: WhyLocked) => Promise<T>,
): Promise<T> {
  const busy = new Set<string>();
  for (;;) {
    const firstSeen = new Map<string, string | undefined>();
    const textOf = (path: string): string | undefined => disk.read(path, LIMITS.yamlBytes).text;
    // Every result that rests on a file asks for its version first, also one from the cache or from another thread.
    const version = (path: string): string => {
      cached(firstSeen, path, () => textOf(path));
      return fileVersion(path);
    };
    const changes = await plan({ ...versionedDisk, version }, (file) =>
      busy.has(file) ? `${file} changed meanwhile` : whyReadOnly(file),
    );
    const stale = changes.files.filter(({ file }) => textOf(file) !== firstSeen.get(file));
    for (const { file } of stale) busy.add(file);
    if (stale.length > 0) continue;
    writeWhole(changes.files.map(toWrite));
    return changes;
  }
}

function toWrite({ file, before, after, copyOf }: FileEdit): FileWrite {
  if (!copyOf) return { file, before, after };
  return { file, before, after: readFileSync(copyOf.file), mode: statSync(copyOf.file).mode };
}

function whyReadOnly(file: string): string | undefined {
  const real = disk.realPath(file);
  const locked = [real, dirname(real)].map(nearestExisting).find((path) => !isWritable(path));
  return locked && `${locked} is read-only`;
}

/** Root may write anything, so the mode is looked at too. */
function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return (statSync(path).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}
