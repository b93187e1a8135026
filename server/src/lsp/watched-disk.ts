import type { FileReader } from "../base/file-reader.ts";
import { stampOnDisk } from "../node/versioned-disk.ts";
import { YAML_NAME } from "../project/files/search.ts";

/**
 * Notes the state of each path that is read, and so can tell which have changed. An editor's watchers cannot: they
 * miss the files of a renamed folder, the targets of links and all outside the workspace, and some editors have none.
 */
export class WatchedDisk {
  /** The disk, read under watch. */
  readonly reader: FileReader = {
    version: (path) => this.stamps.get(this.watch(path)) ?? "missing",
    read: (path, maxBytes) => this.disk.read(this.watch(path), maxBytes),
    skim: (path) => this.disk.skim(this.watch(path)),
    kind: (path) => this.disk.kind(this.watch(path)),
    list: (folder) => this.disk.list(this.watch(folder)),
    realPath: (path) => this.disk.realPath(this.watch(path)),
    canList: (folder) => this.disk.canList(folder),
    gitIgnored: (repository, paths) => this.gitIgnored(repository, paths),
  };
  private readonly stamps = new Map<string, string | undefined>();
  /** Whether git ignores a path. To ask starts a process, so an answer is kept while only YAML changes. */
  private readonly gitAnswers = new Map<string, boolean>();

  constructor(private readonly disk: FileReader) {}

  /** Every path on disk that a result rests on. */
  get paths(): MapIterator<string> {
    return this.stamps.keys();
  }

  has(path: string): boolean {
    return this.stamps.has(path);
  }

  /** Whether a path has changed since it was first read, or last asked about. */
  takeChange(path: string): boolean {
    if (!this.stamps.has(path)) return false;
    const stamp = stampOnDisk(path)?.text;
    if (stamp === this.stamps.get(path)) return false;
    this.stamps.set(path, stamp);
    if (!YAML_NAME.test(path)) this.gitAnswers.clear();
    return true;
  }

  private gitIgnored(repository: string, paths: readonly string[]): string[] {
    const unasked = paths.filter((path) => !this.gitAnswers.has(path));
    const ignored = new Set(unasked.length > 0 ? this.disk.gitIgnored(repository, unasked) : []);
    for (const path of unasked) this.gitAnswers.set(path, ignored.has(path));
    return paths.filter((path) => this.gitAnswers.get(path));
  }

  private watch(path: string): string {
    if (!this.stamps.has(path)) this.stamps.set(path, stampOnDisk(path)?.text);
    return path;
  }
}
