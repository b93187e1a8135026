import { Database } from "../../base/database.ts";
import { UsageError } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { OverlayReader } from "../../base/overlay-reader.ts";
import { projectOf } from "../../project/governing.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Fix } from "../../rules/fix.ts";
import { EditRefused } from "../../yaml/edit-data.ts";
import { checkFile } from "../check-file.ts";
import { filesReached } from "../dependents.ts";
import { newObstacle, type Obstacles } from "../obstacles.ts";
import { inSightOfGit, newFilesInSight } from "./new-files.ts";
import { type Outcome, outcomesOf } from "./outcome.ts";

export interface FileEdit extends Pick<Outcome, "copyOf"> {
  readonly file: string;
  /** Undefined for a file that has to be created. */
  readonly before: string | undefined;
  readonly after: string;
}

export interface FileChanges {
  /** In the order in which to write them. */
  readonly files: readonly FileEdit[];
}

/** Why a file may not be changed or made, as a clause: "a.yaml is read-only". */
export type WhyLocked = (file: string) => string | undefined;

/** Fixes made in memory, over a workspace that stays as it is. */
export class Draft {
  /** The files with the fixes so far. */
  readonly workspace: Workspace;
  private readonly overlay: OverlayReader;
  private readonly outcomes = new Map<string, Outcome>();
  private inSight: ReadonlySet<string> = new Set();

  constructor(
    private readonly base: Workspace,
    private readonly whyLocked?: WhyLocked,
  ) {
    this.overlay = new OverlayReader(base.reader);
    this.workspace = { ...base, reader: new Database(this.overlay) };
    // So only the files that a fix touches are checked again.
    this.workspace.reader.useStore(base.reader.storedResult);
  }

  /** Makes `apply` quicker for these fixes. */
  foresee(fixes: readonly Fix[]): void {
    this.inSight = newFilesInSight(this.workspace, fixes);
  }

  /** Makes a fix, or gives the reason why not. Under `-e`, `checked` are the tasks that the experiment runs. */
  apply(fix: Fix, checked?: readonly string[]): string | undefined {
    try {
      const outcomes = outcomesOf(this.workspace, inSightOfGit(this.workspace, fix, this.inSight));
      const lock = [...outcomes.keys()].map((file) => this.whyLocked?.(file)).find(Boolean);
      if (lock) return lock;
      this.layOver(outcomes, checked);
      for (const [file, outcome] of outcomes) this.outcomes.set(file, outcome);
      return undefined;
    } catch (error) {
      if (error instanceof EditRefused || error instanceof UsageError) return error.message.replace(/\.$/, "");
      throw error;
    }
  }

  /** What a fix would change, or the reason why not. The draft is empty afterwards. */
  preview(fix: Fix): FileChanges | string {
    const outcome = this.apply(fix) ?? this.changes();
    for (const file of this.outcomes.keys()) this.put(file, undefined);
    this.outcomes.clear();
    return outcome;
  }

  changes(): FileChanges {
    const files = [...this.outcomes].flatMap(([file, { text: after, copyOf }]): FileEdit[] => {
      const before = this.base.reader.read(file, LIMITS.fileBytes).text;
      return before === after ? [] : [{ file, before, after, copyOf }];
    });
    return { files: files.sort((left, right) => this.turnOf(left) - this.turnOf(right)) };
  }

  /**
   * A file is written after those that it names and those that inherit from it: new files, then tasks, then experiments,
   * then the config, then the pin. So wherever a run stops, the next still sees why the rest has to change.
   */
  private turnOf({ file, before }: FileEdit): number {
    if (before === undefined) return 0;
    const role = checkFile(this.workspace, file)?.role;
    if (role) return role === "task" ? 1 : 2;
    return projectOf(this.workspace, file).configFile === file ? 3 : 4;
  }

  private layOver(outcomes: ReadonlyMap<string, Outcome>, checked: readonly string[] | undefined): void {
    const { workspace } = this;
    const reached = filesReached(workspace, [...outcomes.keys()], checked);
    const obstaclesIn = (file: string): Obstacles => checkFile(workspace, file)?.obstacles ?? new Map();
    const before = new Map(reached.map((file) => [file, obstaclesIn(file)]));
    for (const [file, { text }] of outcomes) this.put(file, text);
    try {
      for (const [file, obstacles] of before) {
        const harm = newObstacle(obstacles, obstaclesIn(file));
        if (harm) throw new EditRefused(`${file} would no longer run: ${harm}`);
      }
    } catch (error) {
      for (const file of outcomes.keys()) this.put(file, this.outcomes.get(file)?.text);
      throw error;
    }
  }

  private put(file: string, text: string | undefined): void {
    this.overlay.set(file, text);
    this.workspace.reader.invalidate(file, this.base.reader.kind(file) ? "content" : "existence");
  }
}
