// What the suite rules see of a task. They run after its file's tree has been let go.

import { detached } from "../../base/collections.ts";
import { type Location, locate } from "../../project/location.ts";
import { isSkippedTask, type Subject } from "../../project/subject.ts";

/** It goes into the cache, so it is small, and plain JSON. */
export interface TaskSummary {
  readonly id: string;
  /** Of its task_id. */
  readonly at: Location;
  /** The ids of the runs that take it, and of those among them that are not guessed. */
  readonly runs: readonly string[];
  readonly sureRuns: readonly string[];
  readonly hasDeclaredRun: boolean;
  readonly rowIds?: readonly string[];
}

/** Undefined for an experiment, and for a task that is skipped or has no id. */
export function summaryOf(subject: Subject): TaskSummary | undefined {
  if (subject.role !== "task") return undefined;
  const { task, runs, rows } = subject;
  const id = task.view.get("task_id");
  if (id.value === undefined || isSkippedTask(subject)) return undefined;
  return detached({
    id: id.value,
    at: locate(id.origin),
    runs: runs.map((run) => run.id),
    sureRuns: runs.flatMap((run) => (run.isGuessed ? [] : run.id)),
    hasDeclaredRun: runs.some(({ isDeclared }) => isDeclared),
    rowIds: rows?.map((row) => row.id),
  });
}
