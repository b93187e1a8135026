import { accessSync, constants, copyFileSync, mkdirSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { dirname } from "../base/absolute-path.ts";
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import type { FileChanges, WhyLocked } from "../lint/fix/draft.ts";
import { disk } from "./disk.ts";

/**
 * Works out changes and writes them. If someone changes one of the files meanwhile, they are worked out again with that
 * file locked, so that no fix is left half made.
 */
export function changeFiles<T extends FileChanges>(plan: (files: FileReader, whyLocked: WhyLocked) => T): T {
  const busy = new Set<string>();
  for (;;) {
    const firstSeen = new Map<string, string | undefined>();
    const read: FileReader["read"] = (path, maxBytes) => {
      const content = disk.read(path, maxBytes);
      if (!firstSeen.has(path) && content.failure !== "too-large") firstSeen.set(path, content.text);
      return content;
    };
    const changes = plan({ ...disk, read }, (file) =>
      busy.has(file) ? `${file} changed meanwhile` : whyReadOnly(file),
    );
    const touched = [...changes.files.map(({ file }) => file), ...changes.moves.flatMap(({ from, to }) => [from, to])];
    const stale = touched.filter((file) => disk.read(file, LIMITS.fileBytes).text !== firstSeen.get(file));
    for (const file of stale) busy.add(file);
    if (stale.length > 0) continue;
    write(changes);
    return changes;
  }
}

/** In an order that loses nothing wherever it stops: new files first, and the old place of a moved file last. */
function write({ files, moves }: FileChanges): void {
  for (const { from, to } of moves) {
    mkdirSync(dirname(to), { recursive: true });
    copyFileSync(from, to, constants.COPYFILE_EXCL);
  }
  for (const { file, after } of files.filter(({ before }) => before === undefined)) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, after, { flag: "wx" });
  }
  for (const { file, after } of files.filter(({ before }) => before !== undefined)) {
    // Replacing a file would cut it off from its other hard links.
    if (statSync(file).nlink > 1) writeFileSync(file, after);
    else writeFileAtomic.sync(file, after);
  }
  for (const { from } of moves) unlinkSync(from);
}

function whyReadOnly(file: string): string | undefined {
  const real = disk.realPath(file);
  const locked = [real, dirname(real)].map(nearestExisting).find((path) => !isWritable(path));
  return locked && `${locked} is read-only`;
}

function nearestExisting(path: string): string {
  return disk.kind(path) || path === dirname(path) ? path : nearestExisting(dirname(path));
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
