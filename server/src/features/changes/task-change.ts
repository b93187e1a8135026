// What a change does to one task, as plain data.

import { groupBy, unique } from "../../base/collections.ts";
import type { Dependency } from "../../framework/dependencies.ts";
import type { TaskSubject } from "../../project/subject.ts";
import { isEqual } from "../../syntax/jmespath/values.ts";
import { toPlain } from "../../yaml/nodes.ts";
import type { ChangedFiles } from "./changed-files.ts";
import { type Difference, differencesBetween } from "./differences.ts";
import { isRun, type Launch, launchesOf, nameOfRun, namesOf, obstacleOf, pairLaunches, rowsOf } from "./launches.ts";

export interface SettingChange extends Difference {
  /** The launches in which it changed, by name. */
  readonly runs: readonly string[];
  /** The task has others, in which it did not. */
  readonly isPartial: boolean;
}

export interface TaskChange {
  /** Its results from the base no longer stand. */
  readonly isAffected: boolean;
  readonly settings: readonly SettingChange[];
  readonly files: readonly Dependency[];
  /** Where it is run and was not. Undefined for nowhere; empty for a launch without a name. */
  readonly started: readonly string[] | undefined;
  /** Where it was run and is not, by the cause, which is empty where the launch no longer takes it. */
  readonly stopped: readonly { readonly cause: string; readonly runs: readonly string[] }[];
  /** How many more rows each run has. */
  readonly rows: readonly (readonly [run: string, change: number])[];
}

/** A side is undefined where the task does not exist. */
export function changeOf(
  before: TaskSubject | undefined,
  after: TaskSubject | undefined,
  changed: ChangedFiles,
): TaskChange {
  const [earlier, launches] = [launchesOf(before), launchesOf(after)];
  const pairs = pairLaunches(earlier, launches);
  const runs = (launch: Launch | undefined): launch is Launch => launch !== undefined && isRun(launch);
  const started = pairs.flatMap((pair) => (runs(pair.after) && !runs(pair.before) ? pair.after : []));
  const stopped = pairs.flatMap((pair) =>
    runs(pair.before) && !runs(pair.after)
      ? { launch: pair.before, cause: pair.after ? obstacleOf(pair.after) : "" }
      : [],
  );
  const resolved = pairs.flatMap(({ before, after }) => (before?.loads && after?.loads ? { before, after } : []));
  const differences = resolved.flatMap((pair) =>
    [...differencesBetween(pair.before, pair.after), ...repeatsBetween(pair.before, pair.after)].map((difference) => ({
      difference,
      launch: pair.after,
    })),
  );
  const settings = [...groupBy(differences, ({ difference }) => JSON.stringify(difference)).values()].map((alike) => {
    const own = unique(alike.map(({ launch }) => launch));
    return { ...alike[0].difference, runs: namesOf(own), isPartial: own.length < resolved.length };
  });
  const files = before && after ? changed.usedBy(before, after) : [];
  // With nothing resolved on both sides, only the file itself tells.
  const isRewritten =
    resolved.length === 0 && !isEqual(toPlain(before?.source.root.node), toPlain(after?.source.root.node));
  const isAffected =
    files.length > 0 ||
    started.length > 0 ||
    settings.some(({ key }) => key !== REPEATS) ||
    pairs.some((pair) => pair.before && pair.after && pair.before.loads !== pair.after.loads) ||
    isRewritten;
  return {
    isAffected,
    settings,
    files,
    started: started.length > 0 ? namesOf(started) : undefined,
    stopped: [...groupBy(stopped, ({ cause }) => cause)].map(([cause, alike]) => ({
      cause,
      runs: namesOf(alike.map(({ launch }) => launch)),
    })),
    rows: pairs.map((pair) => [
      nameOfRun(((pair.after ?? pair.before) as Launch).plan.run),
      (pair.after ? rowsOf(pair.after) : 0) - (pair.before ? rowsOf(pair.before) : 0),
    ]),
  };
}

/** It changes the number of rows, and no task. */
export const REPEATS = "repeats";

function repeatsBetween(...launches: [Launch, Launch]): Difference[] {
  const [from, to] = launches.map(({ plan }) => plan.repeats.value ?? 1);
  return from === to ? [] : [{ key: REPEATS, from, to }];
}
