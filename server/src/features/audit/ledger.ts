import { cached, unique } from "../../base/collections.ts";
import { describeFailure, type FileReader } from "../../base/file-reader.ts";
import { LIMITS } from "../../base/limits.ts";
import { matchRelease } from "../../base/release.ts";
import { countOf } from "../../base/words.ts";
import { projectAt } from "../../project/governing.ts";
import type { Project } from "../../project/project.ts";
import { frameworkFor } from "../../project/shared-layers.ts";
import type { Workspace } from "../../project/workspace.ts";
import { type Drop, droppedSettings } from "./dropped.ts";
import { FLAGS, RECORD, type RunFolder, SUMMARY } from "./find.ts";
import { adoptionBy, NO_HARNESS } from "./orphans.ts";
import { parseFlags, parseRecord, parseSummary, type TaskRecord } from "./record.ts";
import { type Arm, armOf, keyOf, type Row, rowOf } from "./row.ts";
import { type Dialog, simulatorModelOf } from "./simulators.ts";
import { overspending, type Spending } from "./spending.ts";

export interface AuditHost {
  /** Not the workspace's reader, which keeps every text. */
  readonly files: FileReader;
  /** A file's text in pieces, so that its end can be left unread. */
  stream(path: string): AsyncIterable<string>;
  /** A path as the user should see it. */
  shown(path: string): string;
  onProgress?(done: number, all: number): void;
}

export interface Skipped {
  readonly file: string;
  readonly run: string;
  /** The run's `--type`, or else the harnesses of its rows. */
  readonly harnesses: readonly string[];
  /** By `skip: true`, and not for a fault. */
  readonly isDeliberate: boolean;
  readonly reason: string;
}

export type Overspent = Arm & Spending & Pick<Row, "task" | "status" | "file">;
export type Dropped = Drop & Pick<Arm, "harness" | "release"> & { rows: number };

export interface LeftOut {
  readonly file: string;
  readonly reason: string;
}

const ROWS_KEY = '"task_results":';
const LONGEST_HEAD = 8 * 2 ** 20;

/** What is kept of the records, as they are read one at a time. */
export class Ledger {
  readonly rows: Row[] = [];
  readonly skipped: Skipped[] = [];
  readonly overspent: Overspent[] = [];
  readonly dropped = new Map<string, Dropped>();
  readonly dialogs: Dialog[] = [];
  readonly leftOut: LeftOut[] = [];
  private readonly project: Project;
  private readonly customHarnesses: Project["customHarnesses"];

  constructor(
    private readonly workspace: Workspace,
    private readonly host: AuditHost,
  ) {
    this.project = projectAt(workspace, workspace.options.cwd);
    this.customHarnesses = this.project.customHarnesses;
  }

  async addRun(run: RunFolder, onRow: () => void): Promise<void> {
    const flags = this.read(`${run.path}/${FLAGS}`, parseFlags);
    const type = (typeof flags === "string" ? undefined : flags.agent_type) ?? undefined;
    const rows: Row[] = [];
    const orphans: [TaskRecord, string][] = [];
    for (const folder of run.rows) {
      onRow();
      const file = this.host.shown(`${folder}/${RECORD}`);
      const record = this.read(`${folder}/${RECORD}`, parseRecord);
      if (typeof record === "string") this.leftOut.push({ file, reason: record });
      else if (record.agent_type === NO_HARNESS) orphans.push([record, file]);
      else rows.push(this.addRow(record, file, run));
    }
    const adopt = adoptionBy(rows, type);
    for (const [record, file] of orphans) this.addRow(adopt(record), file, run);
    if (run.isWholeRun) await this.addSummary(run, type ? [type] : unique(rows.map(({ harness }) => harness)));
  }

  private addRow(record: TaskRecord, file: string, run: RunFolder): Row {
    const recorded = record.environment_info?.coder_eval ?? "";
    const release = matchRelease(recorded) ? recorded : (this.workspace.options.release ?? null);
    const known = matchRelease(release ?? "")?.release;
    const framework = known && frameworkFor(this.workspace, this.project.configFile, known);
    const recorder = this.customHarnesses.get(record.agent_type)?.extends ?? record.agent_type;
    const row = rowOf(record, { file, release, framework, recorder });
    const { task, status, harness, variant } = row;
    this.rows.push(row);
    for (const spending of overspending(record))
      this.overspent.push({ task, ...armOf(row), status, ...spending, file });
    for (const drop of framework ? droppedSettings(record, framework) : [])
      cached(this.dropped, keyOf(harness, release, drop), () => ({ harness, release, ...drop, rows: 0 })).rows++;
    if (record.simulation) {
      const model = simulatorModelOf(record, framework);
      this.dialogs.push({ task, run: this.host.shown(run.path), harness, variant, model });
    }
    return row;
  }

  private async addSummary(run: RunFolder, harnesses: readonly string[]): Promise<void> {
    const path = `${run.path}/${SUMMARY}`;
    const leaveOut = (reason: string): void => void this.leftOut.push({ file: this.host.shown(path), reason });
    const summary = await this.readSummary(path).catch(() => describeFailure("unreadable", 0));
    if (typeof summary === "string") return leaveOut(`${summary}, so the skipped tasks are unknown`);
    const unrecorded = (summary.tasks_run ?? 0) - run.rows.length;
    if (unrecorded > 0) leaveOut(`counts ${countOf(unrecorded, "row")} that left no ${RECORD}`);
    for (const { path: file, reason } of summary.skipped_tasks) {
      const isDeliberate = reason.startsWith("skip: true");
      this.skipped.push({ file, run: this.host.shown(run.path), harnesses, isDeliberate, reason });
    }
  }

  private read<T>(path: string, parse: (text: string) => T | string): T | string {
    const content = this.host.files.read(path, LIMITS.fileBytes);
    return content.failure ? describeFailure(content.failure, LIMITS.fileBytes) : parse(content.text);
  }

  /** The summary goes on to repeat every row, so it is read only up to there. */
  private async readSummary(path: string): Promise<ReturnType<typeof parseSummary>> {
    if (this.host.files.kind(path) === "file") {
      let text = "";
      for await (const piece of this.host.stream(path)) {
        text += piece;
        const end = text.indexOf(ROWS_KEY);
        if (end < 0 && text.length < LONGEST_HEAD) continue;
        const head = parseSummary(`${text.slice(0, end)}${ROWS_KEY}null}`);
        if (typeof head !== "string") return head;
        break;
      }
    }
    return this.read(path, parseSummary);
  }
}
