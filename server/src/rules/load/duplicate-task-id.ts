import { dirname } from "../../base/absolute-path.ts";
import { groupBy } from "../../base/collections.ts";
import { quoted } from "../../base/words.ts";
import { pathFrom } from "../../project/location.ts";
import type { Assumption } from "../assumptions.ts";
import type { TaskSummary } from "../inputs/summary.ts";
import { defineRule } from "../rule.ts";

export const duplicateTaskId = defineRule({
  id: "duplicate-task-id",
  severity: "error",
  summary: "Two tasks of one run share a task_id.",
  docs: {
    why: "coder-eval refuses the whole run, and `coder-eval plan` does not notice. Tasks that never share a run may share an id. In a project with experiments and no declared runs, it is a warning. An ignore comment in either task silences it.",
    bad: `
      task_id: report
      # file: copy.yaml
      task_id: report
      description: A copy.
      initial_prompt: Write out.csv.
      success_criteria: [{ type: file_exists, description: It is there., path: out.csv }]`,
    good: "task_id: report",
  },
  on: {
    suite({ namesakes }, { blame, report }) {
      for (const alike of groupBy(namesakes(), ({ id }) => id).values())
        for (const [task, other] of blame(alike, collide))
          report({
            at: task.at,
            message: `${pathFrom(dirname(task.at.file), other.at.file)}, a task of the same run, has the id ${quoted(task.id)} too. coder-eval stops the whole run.`,
            effect: "aborts",
            related: [{ at: other.at, message: "the other task" }],
            assumes: assumptionsAbout(task, other),
          });
    },
  },
});

function assumptionsAbout(one: TaskSummary, other: TaskSummary): Assumption[] {
  if (!one.hasDeclaredRun) return [{ that: "all tasks share a run" }];
  return one.sureRuns.some((run) => other.sureRuns.includes(run)) ? [] : [{ that: "the guessed run takes the task" }];
}

/** A dataset row's id is `task/row`. */
function collide(one: TaskSummary, other: TaskSummary): boolean {
  if (!one.runs.some((run) => other.runs.includes(run))) return false;
  if (!one.rowIds || !other.rowIds) return !one.rowIds && !other.rowIds;
  const rows = new Set(one.rowIds);
  return other.rowIds.some((row) => rows.has(row));
}
