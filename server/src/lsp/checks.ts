import { setTimeout } from "node:timers/promises";
import { checkFile } from "../lint/check-file.ts";
import type { EditorFiles } from "./editor-files.ts";
import type { Publisher } from "./publisher.ts";
import { filesUnder, reportAlone, reportOf } from "./report.ts";
import type { Slices } from "./slices.ts";

/** A suite of this many files is checked between two keystrokes. */
const SMALL_SUITE = 20;

/** Keeps the reports on the open files current: the edited file at once, and the others in slices after it. */
export class Checks {
  private readonly edited = new Set<string>();
  private round = 0;
  private running: Promise<void> = Promise.resolve();

  constructor(
    private readonly files: EditorFiles,
    private readonly publisher: Publisher,
    private readonly slices: Slices,
  ) {}

  /** Call it after any change. Results that the change did not touch are remembered, so starting over costs little. */
  restart(editedPath?: string): void {
    if (editedPath) this.edited.add(editedPath);
    this.running = this.run(++this.round);
  }

  async settled(): Promise<void> {
    for (let seen: unknown; seen !== this.running; await seen) seen = this.running;
  }

  /** Brings the reports on the edited files up to date, without waiting for the suite. */
  flush(): void {
    const { workspace } = this.files;
    for (const path of this.edited) {
      if (!this.files.documentAt(path)) continue;
      const isQuick = filesUnder(workspace, path).length <= SMALL_SUITE;
      this.publisher.set(path, isQuick ? reportOf(workspace, path) : reportAlone(workspace, path));
    }
    this.edited.clear();
    this.publisher.publish();
  }

  private async run(round: number): Promise<void> {
    // Edits that have queued up behind this one are taken in first, so that only the last is checked.
    await setTimeout(0);
    if (round !== this.round) return;
    if (this.edited.size > 0) this.slices.giveWay();
    this.flush();
    const steps = this.steps();
    do await this.slices.pause();
    while (round === this.round && !steps.next().done);
  }

  private *steps(): Generator<void> {
    const { workspace, openPaths } = this.files;
    const jobs = openPaths.map((path) => ({ path, under: [] as readonly string[] }));
    for (const job of jobs) {
      job.under = filesUnder(workspace, job.path);
      if (job.under.length === 0) this.update(job.path);
      yield;
    }
    for (const { path, under } of jobs.filter((job) => job.under.length > 0)) {
      for (const file of under) yield this.warm(file);
      yield this.update(path);
    }
  }

  private update(path: string): void {
    if (this.publisher.set(path, reportOf(this.files.workspace, path))) this.publisher.publish();
  }

  private warm(file: string): void {
    try {
      checkFile(this.files.workspace, file);
    } catch {
      // The failure is remembered too, and the report explains it.
    }
  }
}
