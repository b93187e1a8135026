import { groupBy } from "../../base/collections.ts";
import type { Layer } from "../../framework/origin.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import { type Fix, set, unsafe } from "../fix.ts";
import { launchesOf, underExperiment } from "../inputs/launches.ts";
import { defineRule } from "../rule.ts";

const LAYERS: readonly Layer[] = ["default", "experiment-defaults", "task", "variant", "cli"];

interface Timeouts {
  readonly plan: Plan;
  readonly turn: Setting<number | null>;
  readonly task: Setting<number | null>;
}

export const unreachableTurnTimeout = defineRule({
  id: "unreachable-turn-timeout",
  severity: "warning",
  summary: "The task timeout fires before the turn timeout can.",
  docs: {
    why: "`task_timeout` bounds the whole task, and the packaged default sets it to 600 s. Raising only `turn_timeout` past it buys no time: the task ends as TIMEOUT and loses its scores. It is info where some run of the task leaves room, and where a later layer shortens the task on purpose, also below the packaged `turn_timeout` of 300 s.",
    bad: "run_limits: { turn_timeout: 1200 }",
    good: "run_limits: { turn_timeout: 1200, task_timeout: 1500 }",
    fix: "Sets `task_timeout` beside it. Unsafe, since tasks can then run longer. Only the editor offers to overrule a `task_timeout` that someone has written.",
  },
  inBrief: () => ({
    fact: "task_timeout ends the task before turn_timeout can",
    advice: "Raise the one or lower the other.",
  }),
  on: {
    file(subject, { report }) {
      const all = launchesOf(subject).map(timeoutsOf);
      if (!all.some(isUnreachable)) return;
      for (const alike of groupBy(all, ({ turn }) => turn.origin.node).values()) {
        for (const { plan, turn, task } of alike.filter(isUnreachable)) {
          if (rankOf(task) > rankOf(turn)) {
            report({
              at: task,
              severity: "info",
              message: `task_timeout of ${task.value} s ends the task before the ${turn.isAuthored ? "inherited turn_timeout" : `packaged turn_timeout of ${turn.value} s`} can apply.`,
              related: [{ at: turn, message: `turn_timeout is ${turn.value} s here` }],
            });
            continue;
          }
          const where =
            task.origin.source === turn.origin.source
              ? ""
              : task.isAuthored
                ? underExperiment(plan)
                : " by the packaged default";
          report({
            at: turn,
            severity: alike.every(isUnreachable) ? "warning" : "info",
            message: `turn_timeout is ${turn.value} s, but the task is stopped at ${task.value} s${where}. Raise task_timeout, or lower this.`,
            related: [{ at: task, message: "task_timeout is set here" }],
            fixes: raiseTaskTimeout(turn, alike),
          });
        }
      }
    },
  },
});

function timeoutsOf(plan: Plan): Timeouts {
  const limits = plan.config.get("run_limits");
  return { plan, turn: limits.get("turn_timeout"), task: limits.get("task_timeout") };
}

function isUnreachable({ turn, task }: Timeouts): boolean {
  return (turn.isAuthored || task.isAuthored) && (turn.value ?? 0) > (task.value ?? Infinity);
}

function rankOf({ origin }: Setting): number {
  return LAYERS.indexOf(origin.layer);
}

/** The new value holds in every run, so it may not be below what any of them gives now. */
function raiseTaskTimeout(turn: Setting<number | null>, alike: readonly Timeouts[]): Fix[] {
  const limits = turn.origin.parent;
  const replaced = alike.filter(({ task }) => rankOf(task) <= rankOf(turn));
  const seconds = Math.max(turn.value ?? 0, ...replaced.map(({ task }) => task.value ?? Infinity));
  if (!limits || turn.origin.layer === "cli" || seconds === Infinity) return [];
  const overrulesAuthor = replaced.some(({ task }) => task.isAuthored && task.value !== seconds);
  const needsChoice = overrulesAuthor ? "the task_timeout that is written may be the one that is meant" : undefined;
  return [{ ...unsafe(`Set task_timeout to ${seconds}`, set(limits.child("task_timeout"), seconds)), needsChoice }];
}
