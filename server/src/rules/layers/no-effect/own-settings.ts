import type { KeyPath } from "../../../base/key-path.ts";
import type { Plan } from "../../../framework/plan.ts";
import type { Setting } from "../../../framework/setting.ts";
import type { Subject } from "../../../project/subject.ts";
import { launchesOf, mayLackAKey } from "../../inputs/launches.ts";
import type { Context, FileReport } from "../../rule.ts";

/** What a file itself sets at a path of a task: once in a task, and in an experiment once for each layer that has it. */
export function ownSettings<T = unknown>(subject: Subject, ...path: KeyPath): Setting<T>[] {
  const layers: readonly Setting[] =
    subject.role === "task"
      ? [subject.task.view]
      : [subject.experiment.view.get("defaults"), ...subject.experiment.view.get("variants").items()];
  const written = (layer: Setting): Setting | undefined =>
    path.reduce((inner: Setting | undefined, key) => inner?.children?.get(String(key)), layer);
  return layers.map(written).filter((setting) => setting?.isSet) as Setting<T>[];
}

/** The plans that a setting of the file is part of. */
export function plansWith({ origin }: Setting, subject: Subject): Plan[] {
  const plans = launchesOf(subject);
  return origin.layer === "variant" ? plans.filter(({ variant }) => variant.origin.key === origin.path[1]) : plans;
}

export interface IdleReport extends FileReport {
  readonly at: Setting;
  readonly message: string;
  /** No other layer would put the setting to use, so the level holds whatever else is in the run. */
  readonly isCertain?: boolean;
}

/** Reports a setting if it is idle in every plan that it is part of. */
export function reportIfIdle(
  { isCertain, ...idle }: IdleReport,
  isIdle: (plan: Plan) => boolean,
  { subject, report }: Context<never>,
): void {
  const plans = plansWith(idle.at, subject);
  if (plans.length === 0 || !plans.every(isIdle) || mayLackAKey(subject)) return;
  if (isCertain) report(idle);
  else if (subject.role === "task") report({ ...idle, assumes: [{ that: "no experiment helps" }] });
  else report({ at: idle.at, severity: "info", message: `${idle.message} A task can still put it to use.` });
}
