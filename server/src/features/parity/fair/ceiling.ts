// The most that a run can take, from the limits in its files.
import { rowsOfPlan } from "../../../framework/dataset.ts";
import type { Plan } from "../../../framework/plan.ts";
import type { TaskSubject } from "../../../project/subject.ts";

/** `seconds` and `dollars` are sums over the rows that have such a limit. */
export interface Weight {
  readonly rows: number;
  readonly seconds: number;
  readonly rowsWithTimeout: number;
  readonly dollars: number;
  readonly rowsWithBudget: number;
}

export function weightOf(task: TaskSubject): Weight {
  return total(
    task.plans.map((plan) => {
      const rows = rowsOfPlan(task.rows, plan);
      const [seconds, dollars] = [secondsOf(plan), plan.config.get("run_limits").get("max_usd").value ?? 0];
      return {
        rows,
        seconds: rows * seconds,
        rowsWithTimeout: seconds > 0 ? rows : 0,
        dollars: rows * dollars,
        rowsWithBudget: dollars > 0 ? rows : 0,
      };
    }),
  );
}

export function total(weights: readonly Weight[]): Weight {
  const sum = (key: keyof Weight): number => weights.reduce((so, weight) => so + weight[key], 0);
  return {
    rows: sum("rows"),
    seconds: sum("seconds"),
    rowsWithTimeout: sum("rowsWithTimeout"),
    dollars: Number(sum("dollars").toFixed(6)),
    rowsWithBudget: sum("rowsWithBudget"),
  };
}

/** 0 for a row that no timeout bounds. */
function secondsOf({ config }: Plan): number {
  const [limits, dialog] = [config.get("run_limits"), config.get("simulation")];
  const exchanges = (dialog.get("enabled").value && dialog.get("max_turns").value) || 1;
  return limits.get("task_timeout").value ?? exchanges * (limits.get("turn_timeout").value ?? 0);
}
