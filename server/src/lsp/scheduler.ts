// Decides what to check when, so that the open files stay current and typing is never held up.

import { setTimeout } from "node:timers/promises";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { attempt } from "../base/errors.ts";
import { checkFile } from "../lint/check-file.ts";
import type { Workspace } from "../project/workspace.ts";
import type { EditorFiles } from "./editor-files.ts";
import { checkAlone, filesCheckedWith, fullCheck } from "./file-check.ts";
import type { Pacer } from "./pacer.ts";
import type { Publisher } from "./publisher.ts";

/** So many files or characters can be checked between two keystrokes. */
const FEW_FILES = 20;
const FEW_CHARACTERS = 30_000;

export class Scheduler {
  private readonly edited = new Set<string>();
  /** The files that have had a full check, which from then on needs little more than the file itself. */
  private readonly quick = new Set<string>();
  private round = 0;
  private running: Promise<void> = Promise.resolve();

  constructor(
    private readonly files: EditorFiles,
    private readonly publisher: Publisher,
    private readonly pacer: Pacer,
  ) {}

  /** Call it after any change. Results that the change did not touch are remembered, so starting over costs little. */
  restart(editedPath?: string): void {
    if (editedPath) this.edited.add(editedPath);
    this.running = this.run(++this.round);
  }

  /** Resolves once no check is pending. */
  async settled(): Promise<void> {
    for (let seen: unknown; seen !== this.running; await seen) seen = this.running;
  }

  /** Brings edited files up to date now. One whose full check would be slow is checked alone for the time being. */
  checkEdited(paths = [...this.edited]): void {
    for (const path of paths) {
      if (this.edited.delete(path) && this.files.documentAt(path))
        this.publisher.set(path, (this.quick.has(path) ? fullCheck : checkAlone)(this.files.workspace, path));
    }
    this.publisher.publish();
  }

  private async run(round: number): Promise<void> {
    // Edits that have queued up behind this one are taken in first, so that only the last is checked.
    await setTimeout(0);
    if (round !== this.round) return;
    if (this.edited.size > 0) this.pacer.giveWay();
    this.checkEdited([...this.edited].filter((path) => !isLong(this.files.documentAt(path))));
    for (const length of this.steps()) {
      await (length === "long" ? this.pacer.awaitLull() : this.pacer.pause());
      if (round !== this.round) return;
    }
  }

  /** The full check of each open file. It yields before each piece of work, and says how long that is. */
  private *steps(): Generator<"short" | "long"> {
    const { workspace, openPaths } = this.files;
    const slow: string[] = [];
    for (const path of openPaths) {
      yield "short";
      if (isLong(this.files.documentAt(path)) || reachesManyFiles(workspace, path)) slow.push(path);
      else this.checkFully(path);
    }
    for (const path of slow) {
      if (this.edited.has(path)) yield "long";
      this.checkEdited([path]);
      for (const file of filesCheckedWith(workspace, path)) {
        yield "short";
        attempt(() => checkFile(workspace, file));
      }
      yield "long";
      this.checkFully(path);
    }
  }

  private checkFully(path: string): void {
    const { workspace } = this.files;
    if (this.publisher.set(path, fullCheck(workspace, path))) this.publisher.publish();
    if (reachesManyFiles(workspace, path)) this.quick.delete(path);
    else this.quick.add(path);
  }
}

/** The check of a long file cannot be split, so it waits for a lull in typing. */
export function isLong(document: TextDocument | undefined): boolean {
  return (document?.getText().length ?? 0) > FEW_CHARACTERS;
}

export function reachesManyFiles(workspace: Workspace, path: string): boolean {
  return filesCheckedWith(workspace, path).length > FEW_FILES;
}
