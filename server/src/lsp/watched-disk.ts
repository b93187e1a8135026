import type { FileContent, FileKind, FileReader, FolderEntry } from "../base/file-reader.ts";
import { stampOnDisk } from "../node/versioned-disk.ts";
import { YAML_NAME } from "../project/files/search.ts";

/**
 * Notes the state of each path that is read, and so can tell which have changed. An editor's watchers cannot: they
 * miss the files of a renamed folder, the targets of links and all outside the workspace, and some editors have none.
 */
export class WatchedDisk implements FileReader {
  private readonly stamps = new Map<string, string | undefined>();
  /** Whether git ignores a path. To ask starts a process, so an answer is kept while only YAML changes. */
  private readonly gitAnswers = new Map<string, boolean>();

  constructor(private readonly disk: FileReader) {}

  get paths(): MapIterator<string> {
    return this.stamps.keys();
  }

  isWatched(path: string): boolean {
    return this.stamps.has(path);
  }

  version(path: string): string {
    return this.stamps.get(this.watch(path)) ?? "missing";
  }

  read(path: string, maxBytes: number): FileContent {
    return this.disk.read(this.watch(path), maxBytes);
  }

  skim(path: string): string {
    return this.disk.skim(this.watch(path));
  }

  kind(path: string): FileKind | undefined {
    return this.disk.kind(this.watch(path));
  }

  list(folder: string): readonly FolderEntry[] {
    return this.disk.list(this.watch(folder));
  }

  canList(folder: string): boolean {
    return this.disk.canList(folder);
  }

  gitIgnored(repository: string, paths: readonly string[]): string[] {
    const unasked = paths.filter((path) => !this.gitAnswers.has(path));
    const ignored = new Set(unasked.length > 0 ? this.disk.gitIgnored(repository, unasked) : []);
    for (const path of unasked) this.gitAnswers.set(path, ignored.has(path));
    return paths.filter((path) => this.gitAnswers.get(path));
  }

  realPath(path: string): string {
    return this.disk.realPath(this.watch(path));
  }

  /** Whether a path has changed since it was first read, or last asked about. */
  takeChange(path: string): boolean {
    if (!this.stamps.has(path)) return false;
    const stamp = stampOf(path);
    if (stamp === this.stamps.get(path)) return false;
    this.stamps.set(path, stamp);
    if (!YAML_NAME.test(path)) this.gitAnswers.clear();
    return true;
  }

  private watch(path: string): string {
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(path));
    return path;
  }
}

function stampOf(path: string): string | undefined {
  return stampOnDisk(path)?.text;
}
