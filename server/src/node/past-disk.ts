// The disk as it was at a commit. What has not changed is read from the disk, and keeps its version. So every result that
// the change does not touch holds in both, and CRLF, Git LFS and files that git ignores are seen as they are today.

import { readlinkSync } from "node:fs";
import { isAbsolute, normalize } from "pathe";
import { dirname, foldersAbove, isWithin, prefixOf } from "../base/absolute-path.ts";
import { cached, memoized } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import { byName, type FileContent, type FileKind, type FileReader, type FolderEntry } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { openWorkspace } from "../lint/lint.ts";
import type { Workspace } from "../project/workspace.ts";
import { decode } from "./disk.ts";
import { git } from "./git.ts";

/** How the disk differs from a commit. It is plain data, so that another thread can be given it. */
export interface History {
  readonly repository: string;
  /** What each changed path was. Undefined for one that is new, with all that lies under it. */
  readonly changed: ReadonlyMap<string, OldFile | undefined>;
}

export interface OldFile {
  /** Its own, which may be a submodule. */
  readonly repository: string;
  readonly id: string;
  readonly isLink: boolean;
  readonly size: number;
  /** Unset for a large file. */
  readonly bytes?: Uint8Array;
  /** A file with its content, where the blob is only a pointer. */
  readonly storedAt?: string;
}

/** The operating system gives up at about this many links in one path. */
const MAX_LINKS = 40;

export function pastWorkspace(now: Workspace, history: History): Workspace {
  const options = { ...now.options, baseline: false, rules: undefined } as const;
  const workspace = openWorkspace(new PastDisk(now.reader, history), options);
  workspace.reader.useStore(now.reader.storedResult);
  return workspace;
}

class PastDisk implements FileReader {
  private readonly changed: History["changed"];
  /** For each folder above a changed path, those of its names that lead to one. */
  private readonly touched = new Map<string, Set<string>>();
  private readonly realPaths = new Map<string, string>();

  constructor(
    private readonly now: FileReader,
    private readonly history: History,
  ) {
    this.changed = history.changed;
    for (const path of this.changed.keys()) {
      let child = path;
      for (const folder of foldersAbove(path)) {
        cached(this.touched, folder, () => new Set()).add(child.slice(prefixOf(folder).length));
        child = folder;
      }
    }
  }

  read(path: string, maxBytes: number): FileContent {
    const real = this.realPath(path);
    const old = this.changed.get(real);
    if (old?.storedAt) return this.now.read(old.storedAt, maxBytes);
    // A link is left only where links lead in a circle.
    if (old && !old.isLink) return old.size > maxBytes ? { failure: "too-large" } : decode(bytesOf(old));
    if (!this.differs(real)) return this.now.read(real, maxBytes);
    return { failure: this.kind(real) ? "not-a-file" : "missing" };
  }

  skim(path: string): string {
    const real = this.realPath(path);
    return this.differs(real) ? (this.read(real, LIMITS.yamlBytes).text ?? "") : this.now.skim(real);
  }

  version(path: string): string {
    const real = this.realPath(path);
    if (this.isReplaced(real)) return `past ${this.changed.get(real)?.id}`;
    const version = this.now.version?.(real) ?? "";
    // A link that led elsewhere.
    return real === path || real === this.now.realPath(path) ? version : `${real} ${version}`;
  }

  kind(path: string): FileKind | undefined {
    const real = this.realPath(path);
    if (!this.differs(real)) return this.now.kind(real);
    const entry = this.changedEntry(real);
    return entry?.isLink ? undefined : entry?.kind;
  }

  list(folder: string): readonly FolderEntry[] {
    const real = this.realPath(folder);
    return this.entriesOf(real).map((entry) =>
      entry.isLink ? { ...entry, kind: this.kind(prefixOf(real) + entry.name) ?? "other" } : entry,
    );
  }

  canList(folder: string): boolean {
    const real = this.realPath(folder);
    return this.differs(real) ? this.kind(real) === "folder" : this.now.canList(real);
  }

  realPath(path: string): string {
    return this.follow(path, 0);
  }

  gitIgnored(repository: string, paths: readonly string[]): string[] {
    const untouched = paths.filter((path) => !this.isReplaced(path));
    return this.now.gitIgnored(repository, untouched);
  }

  private follow(written: string, links: number): string {
    return cached(this.realPaths, written, () => {
      const path = written.replace(/(?<=[^:/])\/+$/, "");
      const parent = dirname(path);
      if (parent === path || path.endsWith("/") || !isAbsolute(path)) return path;
      const [folder, name] = [this.follow(parent, links), path.slice(path.lastIndexOf("/") + 1)];
      if (name === "." || name === "..") return name === "." ? folder : dirname(folder);
      const step = prefixOf(folder) + name;
      if (!isWithin(this.history.repository, folder)) return this.now.realPath(step);
      const target = links < MAX_LINKS && this.linksIn(folder).has(name) ? this.targetOf(step) : undefined;
      if (target === undefined) return step;
      return this.follow(isAbsolute(target) ? normalize(target) : prefixOf(folder) + target, links + 1);
    });
  }

  private targetOf(link: string): string | undefined {
    const old = this.changed.get(link);
    return (old ? String(bytesOf(old)) : attempt(() => readlinkSync(link)))?.replaceAll("\\", "/");
  }

  private readonly linksIn = memoized(
    (folder: string) => new Set(this.entriesOf(folder).flatMap(({ name, isLink }) => (isLink ? name : []))),
  );

  /** The kinds of the links among them may be today's. */
  private readonly entriesOf = memoized((folder: string): readonly FolderEntry[] => {
    const today = this.isReplaced(folder) ? [] : this.now.list(folder);
    const names = this.touched.get(folder);
    if (!names) return today;
    const earlier = [...names].flatMap((name) => this.changedEntry(prefixOf(folder) + name) ?? []);
    return [...today.filter(({ name }) => !names.has(name)), ...earlier].sort(byName);
  });

  /** To git, a folder exists only while something is in it. */
  private changedEntry(path: string): FolderEntry | undefined {
    const name = path.slice(path.lastIndexOf("/") + 1);
    const old = this.changed.get(path);
    if (old) return { name, kind: "file", isLink: old.isLink };
    return this.entriesOf(path).length > 0 ? { name, kind: "folder", isLink: false } : undefined;
  }

  private differs(path: string): boolean {
    return this.touched.has(path) || this.isReplaced(path);
  }

  /** Whether what is on the disk there came with the change. */
  private readonly isReplaced = memoized((path: string): boolean => {
    const parent = dirname(path);
    return this.changed.has(path) || (parent.length < path.length && this.isReplaced(parent));
  });
}

function bytesOf({ bytes, repository, id }: OldFile): Buffer {
  return Buffer.from(bytes ?? git(repository, ["cat-file", "blob", id]).stdout);
}
