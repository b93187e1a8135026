// Decides what to check when: the edited files, then the other open files, then each suite. Any change starts it over.

import { setImmediate } from "node:timers/promises";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { attempt } from "../base/errors.ts";
import { checkFile } from "../lint/check-file.ts";
import { select } from "../lint/select.ts";
import { glanceAt } from "../project/files/glance.ts";
import { search } from "../project/files/search.ts";
import type { EditorFiles } from "./editor-files.ts";
import { checkOpenFile } from "./open-file-check.ts";
import type { Pacer } from "./pacer.ts";
import type { Progress } from "./progress.ts";
import type { Publisher } from "./publisher.ts";
import { checkSuite } from "./suite-check.ts";
import { suiteFolderOf, suitesToCheck } from "./suite-folders.ts";

/** So many characters can be checked, and the findings of so many files put together, between two keystrokes. */
const FEW_CHARACTERS = 30_000;
const FEW_FILES = 100;

/** Work that stops before each piece of itself, and says whether that piece is long enough to hold up typing. */
type Steps = Generator<"short" | "long">;

export class Scheduler {
  private readonly edited = new Set<string>();
  /** By folder, for the suites whose files have been found and glanced at. */
  private readonly fileCounts = new Map<string, number>();
  private round = 0;
  private running: Promise<void> = Promise.resolve();

  constructor(
    private readonly files: EditorFiles,
    private readonly publisher: Publisher,
    private readonly pacer: Pacer,
    private readonly progress: Progress,
  ) {}

  /** Call it after any change. Results that the change did not touch are remembered, so starting over costs little. */
  restart(editedPath?: string): void {
    if (editedPath) this.edited.add(editedPath);
    this.running = this.run(++this.round);
  }

  stop(): void {
    this.round = Infinity;
  }

  /** Resolves once no check is pending. */
  async settled(): Promise<void> {
    for (let seen: unknown; seen !== this.running; await seen) seen = this.running;
  }

  /** Resolves once this file's last edit is checked. */
  async checked(path: string): Promise<void> {
    while (this.edited.has(path) && this.files.documentAt(path) && this.round < Infinity) await this.pacer.awaitLull();
  }

  /** Brings edited files up to date now. */
  checkEdited(paths = [...this.edited]): void {
    for (const path of paths) this.checkOpen(path);
  }

  private async run(round: number): Promise<void> {
    const isOvertaken = (): boolean => round !== this.round || round === Infinity;
    // The connection hands over one message in each turn. If another edit has queued up, only that one is checked.
    await setImmediate();
    await setImmediate();
    if (isOvertaken()) return;
    this.files.setAsideMovedTasks();
    this.checkEdited([...this.edited].filter((path) => !isLong(this.files.documentAt(path))));
    this.pacer.giveWay();
    for (const length of this.steps()) {
      await (length === "long" ? this.pacer.awaitLull() : this.pacer.pause());
      if (isOvertaken()) return;
    }
  }

  private *steps(): Steps {
    const { files, publisher } = this;
    yield* this.openFileSteps();
    const suites = suitesToCheck(files.workspace, publisher.ourOpenFiles, publisher.suiteFolders);
    publisher.keepOnly(suites);
    publisher.sendState();
    for (const folder of suites) yield* this.suiteSteps(folder);
    this.progress.end();
    if (suites.length > 0) publisher.sendState();
  }

  private *openFileSteps(): Steps {
    for (const path of this.files.openPaths) {
      yield this.edited.has(path) ? "long" : "short";
      this.checkOpen(path);
    }
    yield "short";
  }

  private checkOpen(path: string): void {
    const { files, publisher } = this;
    this.edited.delete(path);
    if (!files.documentAt(path)) return;
    const suite = suiteFolderOf(files.workspace, path);
    publisher.setFile(path, checkOpenFile(files.workspace, path, suite === undefined || this.fileCounts.has(suite)));
  }

  /** What fails on the way is met again, and shown, by `checkSuite`. */
  private *suiteSteps(folder: string): Steps {
    const { workspace } = this.files;
    const isFirst = !this.publisher.suiteFolders.includes(folder);
    // To go over a large suite again at each keystroke would be lost work, and its garbage would slow the next one.
    const turn = isFirst || (this.fileCounts.get(folder) ?? 0) <= FEW_FILES ? "short" : "long";
    yield turn;
    this.progress.begin(isFirst);
    for (const { file } of attempt(() => search(workspace, folder).candidates) ?? []) {
      if (this.pacer.isSliceOver) yield "short";
      attempt(() => glanceAt(workspace, file));
    }
    const files = attempt(() => select(workspace, folder).files) ?? [];
    const isNewlyRead = !this.fileCounts.has(folder);
    this.fileCounts.set(folder, files.length);
    if (isNewlyRead) yield* this.openFileSteps();
    for (const [index, file] of files.entries()) {
      if (this.pacer.isSliceOver) yield "short";
      attempt(() => checkFile(workspace, file));
      this.progress.report(index / files.length);
    }
    yield turn;
    this.publisher.setSuite(folder, checkSuite(workspace, folder));
  }
}

/** The check of a long file cannot be split, so it waits for a lull in typing. */
export function isLong(document: TextDocument | undefined): boolean {
  return (document?.getText().length ?? 0) > FEW_CHARACTERS;
}
