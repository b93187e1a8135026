import { setTimeout } from "node:timers/promises";
import { attempt } from "../base/errors.ts";
import { checkFile } from "../lint/check-file.ts";
import { yamlFilesIn } from "../project/discover.ts";
import { glanceAt } from "../project/glance.ts";
import type { EditorFiles } from "./editor-files.ts";
import type { Publisher } from "./publisher.ts";
import { reportAlone, reportOf } from "./report.ts";
import type { Slices } from "./slices.ts";
import { filesUnder, governsLargeSuite, hasManyFolders, isLong, suiteOf } from "./workload.ts";

type Step = "short" | "long";

/**
 * Keeps the reports on the open files current: the edited file at once, and the others in slices after it. The check of
 * a long file cannot be sliced, so it waits for a lull, and hover and completion go first.
 */
export class Checks {
  private readonly edited = new Set<string>();
  /** The suites whose files have been searched for ids, by root. */
  private readonly searched = new Set<string>();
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
  flush(paths = [...this.edited]): void {
    const { workspace } = this.files;
    for (const path of paths) {
      if (!this.edited.delete(path) || !this.files.documentAt(path)) continue;
      const root = this.unsearchedSuiteOf(path);
      const isSlow = (root !== undefined && hasManyFolders(workspace, root)) || governsLargeSuite(workspace, path);
      this.publisher.set(path, (isSlow ? reportAlone : reportOf)(workspace, path));
    }
    this.publisher.publish();
  }

  readonly isLongFile = (path: string): boolean => isLong(this.files.documentAt(path));

  private async run(round: number): Promise<void> {
    // Edits that have queued up behind this one are taken in first, so that only the last is checked.
    await setTimeout(0);
    if (round !== this.round) return;
    if (this.edited.size > 0) this.slices.giveWay();
    this.flush([...this.edited].filter((path) => !this.isLongFile(path)));
    for (const step of this.steps()) {
      await (step === "long" ? this.slices.awaitLull() : this.slices.pause());
      if (round !== this.round) return;
    }
  }

  /** It yields before each piece of work, and says how long that is. */
  private *steps(): Generator<Step> {
    const { workspace, openPaths } = this.files;
    const governing: string[] = [];
    const longPaths = openPaths.filter(this.isLongFile);
    for (const path of [...openPaths.filter((each) => !longPaths.includes(each)), ...longPaths]) {
      yield longPaths.includes(path) ? "long" : "short";
      if (this.edited.has(path)) this.flush([path]);
      yield* this.searchSuiteOf(path);
      if (governsLargeSuite(workspace, path)) governing.push(path);
      else this.update(path);
    }
    for (const path of governing) {
      for (const file of filesUnder(workspace, path)) {
        yield "short";
        attempt(() => checkFile(workspace, file));
      }
      yield "long";
      this.update(path);
    }
  }

  private unsearchedSuiteOf(path: string): string | undefined {
    const root = suiteOf(this.files.workspace, path);
    return root === undefined || this.searched.has(root) ? undefined : root;
  }

  private *searchSuiteOf(path: string): Generator<Step> {
    const { workspace } = this.files;
    const root = this.unsearchedSuiteOf(path);
    if (root === undefined) return;
    for (const file of attempt(() => yamlFilesIn(workspace, root)) ?? []) {
      yield "short";
      attempt(() => glanceAt(workspace, file));
    }
    this.searched.add(root);
  }

  private update(path: string): void {
    if (this.publisher.set(path, reportOf(this.files.workspace, path))) this.publisher.publish();
  }
}
