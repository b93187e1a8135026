import { isUtf8 } from "node:buffer";
import { type Dirent, readdirSync, readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, normalize } from "pathe";
import { absolutePath } from "../base/absolute-path.ts";
import type { FileContent, FileKind, FileReader, FolderEntry } from "../base/file-reader.ts";
import type { Flags, WorkspaceOptions } from "../project/workspace.ts";

export const disk: FileReader = {
  read(path, maxBytes) {
    try {
      // Looked at first, because opening a FIFO would wait for ever.
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats?.isFile()) return { failure: stats ? "not-a-file" : "missing" };
      return stats.size > maxBytes ? { failure: "too-large" } : decode(readFileSync(path));
    } catch {
      return { failure: "unreadable" };
    }
  },

  kind(path) {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats && kindOf(stats);
    } catch {
      return undefined;
    }
  },

  list(folder) {
    try {
      const entries = readdirSync(folder, { withFileTypes: true }).map((entry): FolderEntry => {
        if (entry.isFile()) return { name: entry.name, kind: "file", isLink: false };
        const isLink = entry.isSymbolicLink();
        return {
          name: entry.name,
          kind: isLink ? (disk.kind(`${folder}/${entry.name}`) ?? "other") : kindOf(entry),
          isLink,
        };
      });
      return entries.sort((left, right) => (left.name < right.name ? -1 : 1));
    } catch {
      return [];
    }
  },

  realPath(path) {
    try {
      return normalize(realpathSync.native(path));
    } catch {
      const cut = path.lastIndexOf("/");
      return cut <= 0 ? normalize(path) : join(disk.realPath(path.slice(0, cut)), path.slice(cut + 1));
    }
  },
};

export function decode(bytes: Buffer): FileContent {
  return { text: bytes.toString("utf8"), isUtf8: isUtf8(bytes) };
}

/** The options of a workspace in this process. */
export function hereWith(flags: Flags, cwd = process.cwd()): Omit<WorkspaceOptions, "ruleIds"> {
  const folder = absolutePath(process.cwd(), cwd);
  return { ...flags, cwd: folder, home: homeUnlessAmong([folder]) };
}

/** Where the user works in the home folder itself, as some CI jobs do, it is a project like any other. */
export function homeUnlessAmong(folders: readonly string[]): string | undefined {
  const home = normalize(homedir());
  return folders.includes(home) ? undefined : home;
}

function kindOf(entry: Dirent | Stats): FileKind {
  return entry.isFile() ? "file" : entry.isDirectory() ? "folder" : "other";
}
