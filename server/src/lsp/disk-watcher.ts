// Decides when to look for changes on disk. The server always looks for itself, because an editor may promise to report
// them and then not do so. A report only brings the look forward.

import { basename } from "pathe";
import { foldersAbove } from "../base/absolute-path.ts";
import { disk } from "../node/disk.ts";
import { YAML_NAME } from "../project/files/search.ts";
import { folderPinnedBy } from "../project/pin.ts";
import { RELEASE_FILE } from "../project/release-file.ts";
import type { EditorFiles } from "./editor-files.ts";
import type { Pacer } from "./pacer.ts";

/** Each look goes on where the last one stopped. So any suite, on any disk, takes half a percent of a core. */
const LOOK_EVERY_MS = 500;
const LOOK_FOR_MS = 2.5;

export class DiskWatcher {
  /** Settles when all the changes that have been noticed are taken in. */
  settled: Promise<unknown> = Promise.resolve();
  /** Rises whenever files have changed. */
  revision = 0;
  private readonly timer = setInterval(() => this.look(), LOOK_EVERY_MS).unref();
  private isSweepQueued = false;
  private unvisited: Iterator<string, undefined> | undefined;

  constructor(
    private readonly files: EditorFiles,
    private readonly pacer: Pacer,
    private readonly onChange: () => void,
  ) {}

  stop(): void {
    clearInterval(this.timer);
  }

  /** Takes in the editor's report of these paths. What cannot concern a suite is left to the next look. */
  notice(paths: readonly string[]): void {
    const { files } = this;
    const watched = paths
      .filter((path) => files.isWatched(path) || mayJoinSuite(path))
      .flatMap((path) => [path, ...foldersAbove(path)].find((each) => files.isWatched(each)) ?? []);
    if ([...new Set(watched)].filter((path) => this.refresh(path)).length > 0) this.sweep();
  }

  private look(): void {
    this.unvisited ??= this.files.watchedPaths;
    for (const end = performance.now() + LOOK_FOR_MS; this.unvisited && performance.now() < end; ) {
      const path: string | undefined = this.unvisited.next().value;
      if (path === undefined) this.unvisited = undefined;
      // A folder changes with any stray file in it.
      else if (this.refresh(path) && disk.kind(path) !== "folder") this.sweep();
    }
  }

  /** Looks at every path now, since files often change together, as when a folder is renamed or a branch switched. */
  private sweep(): void {
    if (this.isSweepQueued) return;
    this.isSweepQueued = true;
    this.settled = this.settled.then(async () => {
      this.isSweepQueued = false;
      for (const path of [...this.files.watchedPaths]) {
        await this.pacer.pause();
        this.refresh(path);
      }
    });
  }

  private refresh(path: string): boolean {
    if (!this.files.refresh(path)) return false;
    this.revision++;
    this.onChange();
    return true;
  }
}

function mayJoinSuite(path: string): boolean {
  const isOurKind =
    YAML_NAME.test(path) || folderPinnedBy(path) !== undefined || [".gitignore", RELEASE_FILE].includes(basename(path));
  return isOurKind || disk.kind(path) === "folder";
}
