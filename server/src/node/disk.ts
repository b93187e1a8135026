import { isUtf8 } from "node:buffer";
import {
  closeSync,
  constants,
  type Dirent,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, normalize } from "pathe";
import { absolutePath } from "../base/absolute-path.ts";
import { lazy } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import { byName, type FileContent, type FileKind, type FileReader, type FolderEntry } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { folded, spellingOnDisk } from "../base/spelling-on-disk.ts";
import type { Flags } from "../project/flags.ts";
import type { WorkspaceOptions } from "../project/workspace.ts";
import { gitIgnored } from "./git.ts";

/** A lint of one file skims all the others. Through one buffer that takes a third of the time of `read`. */
const skimBuffer = lazy(() => Buffer.allocUnsafeSlow(LIMITS.yamlBytes + 1));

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

  skim(path) {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      const buffer = skimBuffer();
      const length = readSync(descriptor, buffer, 0, buffer.length, 0);
      return length > LIMITS.yamlBytes ? "" : buffer.toString("latin1", 0, length);
    } catch {
      return "";
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  },

  kind(path) {
    const stats = attempt(() => statSync(path, { throwIfNoEntry: false }));
    return stats && kindOf(stats);
  },

  list(folder) {
    const entries = (attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []).map((entry): FolderEntry => {
      const { name } = entry;
      const kind = kindOf(entry);
      const isLink = kind === "other" && entry.isSymbolicLink();
      return { name, kind: isLink ? (disk.kind(`${folder}/${name}`) ?? "other") : kind, isLink };
    });
    // Node sorts a folder's entries by name on every system but Windows.
    return process.platform === "win32" ? entries.sort(byName) : entries;
  },

  canList(folder) {
    return attempt(() => readdirSync(folder)) !== undefined;
  },

  gitIgnored,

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

/** Windows gives it in the case that the user typed. */
export function workingFolder(): string {
  const [typed, real] = [normalize(process.cwd()), disk.realPath(process.cwd())];
  return folded(typed) === folded(real) ? real : typed;
}

/** The options of a workspace in this process. */
export function hereWith(flags: Flags, cwd = "."): WorkspaceOptions {
  const folder = spellingOnDisk(disk, absolutePath(workingFolder(), cwd), workingFolder());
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
