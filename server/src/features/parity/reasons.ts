import { groupBy, unique, uniqueBy } from "../../base/collections.ts";
import { listOf } from "../../base/words.ts";
import { inHarnessOrder } from "../../lint/group.ts";
import type { Comparison } from "./comparison.ts";
import type { ParityRow } from "./rows.ts";

/** One difference between the harnesses that run a task. */
export interface Reason {
  readonly setting: string;
  readonly why: string;
  readonly harnesses: readonly string[];
  /** Where the value is set. */
  readonly file?: string;
  readonly line?: number;
}

export interface TaskReasons {
  readonly file: string;
  readonly reasons: readonly Reason[];
}

export function reasonsIn(tables: readonly Comparison[], counts: (row: ParityRow) => boolean): Reason[] {
  const reasons = tables.flatMap(({ rows }) => rows.filter(counts)).map(reasonOf);
  return uniqueBy(reasons, (reason) => JSON.stringify(reason));
}

export function reasonOf({ setting, cells }: ParityRow): Reason {
  const losing = cells.filter(({ loss }) => loss);
  const clauses = [...groupBy(losing, ({ loss }) => loss)].map(
    ([loss, group]) => `${loss} on ${listOf(unique(group.map(({ harness }) => harness)))}`,
  );
  const concerned = losing.length > 0 ? losing : cells;
  const sources = concerned.flatMap(({ source }) => source ?? []);
  const { file, line } = sources.find(({ layer }) => layer !== "default") ?? sources[0] ?? {};
  return {
    setting,
    why: clauses.join("; ") || "not set alike for all",
    harnesses: inHarnessOrder(concerned.map(({ harness }) => harness)),
    file,
    line,
  };
}

export interface TaskReason extends Reason {
  readonly task: string;
}

export function reasonsOf(tasks: readonly TaskReasons[]): TaskReason[] {
  return tasks.flatMap(({ file, reasons }) => reasons.map((reason) => ({ ...reason, task: file })));
}

export function tasksOf(reasons: readonly TaskReason[]): string[] {
  return unique(reasons.map(({ task }) => task));
}

export function byFrequency(
  reasons: readonly TaskReason[],
  keyOf: (reason: TaskReason) => string,
): [string, TaskReason[]][] {
  return [...groupBy(reasons, keyOf)].sort(([, left], [, right]) => right.length - left.length);
}
