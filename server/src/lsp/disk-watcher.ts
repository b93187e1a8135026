// Decides when to look for changes on disk. The server always looks for itself, because an editor may promise to report
// them and then not do so. A report only brings the look forward.

import { basename } from "pathe";
import { foldersAbove } from "../base/absolute-path.ts";
import { attempt } from "../base/errors.ts";
import { disk } from "../node/disk.ts";
import { CONFIG_NAME } from "../project/config.ts";
import { YAML_NAME } from "../project/files/search.ts";
import { projectAt } from "../project/governing.ts";
import { folderPinnedBy } from "../project/pin.ts";
import { RELEASE_FILE } from "../project/release-file.ts";
import type { EditorFiles } from "./editor-files.ts";
import type { Pacer } from "./pacer.ts";

/** Each look goes on where the last one stopped. So any suite, on any disk, takes half a percent of a core. */
const LOOK_EVERY_MS = 500;
const LOOK_FOR_MS = 2.5;
const GOVERNING_NAMES = [CONFIG_NAME, RELEASE_FILE, ".gitignore"];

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
    const watched = paths.flatMap((path) => {
      const nearest = [path, ...foldersAbove(path)].find((each) => this.files.watched.has(each));
      return nearest && this.mayConcernSuite(path, nearest) ? nearest : [];
    });
    if ([...new Set(watched)].filter((path) => this.refresh(path)).length > 0) this.sweep();
  }

  /** A build or a run makes many files and folders, and each that is taken in has the suite searched and linted again. */
  private mayConcernSuite(path: string, watchedFolder: string): boolean {
    const { files } = this;
    if (files.watched.has(path) || GOVERNING_NAMES.includes(basename(path)) || folderPinnedBy(path)) return true;
    if (disk.kind(path) === "folder")
      return disk
        .list(path)
        .some(({ name, isLink }) => isLink || this.mayConcernSuite(`${path}/${name}`, watchedFolder));
    return YAML_NAME.test(path) && !attempt(() => projectAt(files.workspace, watchedFolder).whyLeavesOut(path));
  }

  private look(): void {
    this.unvisited ??= this.files.watched.paths;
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
      for (const path of [...this.files.watched.paths]) {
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
