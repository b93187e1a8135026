// What keeps a file from running. A fix is made only if it adds nothing to that.

import { cached } from "../base/collections.ts";
import { formatKeyPath } from "../base/key-path.ts";
import { launchKey } from "../framework/plan.ts";
import type { Refusal } from "../framework/problem.ts";
import type { Subject } from "../project/subject.ts";

/** The messages by place, for the file alone and for each launch (run, variant and harness) that has any. */
export type Obstacles = ReadonlyMap<string, ReadonlyMap<string, string>>;

const ALONE = "alone";

export function obstaclesOf({ refusals, plans }: Subject): Obstacles {
  const obstacles = new Map<string, Map<string, string>>();
  const note = (launch: string, found: readonly Refusal[]): void => {
    for (const { kind, at, harness, message, effect } of found) {
      if (effect === "ignored") continue;
      const place = `${kind} ${at.source.path} ${formatKeyPath(at.path)}`;
      cached(obstacles, launch, () => new Map()).set(place, harness ? `${harness} ${message}` : message);
    }
  };
  note(ALONE, refusals);
  for (const plan of plans) note(launchKey(plan), [...refusals, ...plan.run.experiment.refusals, ...plan.refusals]);
  return obstacles;
}

/** What a change newly breaks. Where it clears one obstacle, others may come to light that were only hidden. */
export function newObstacle(before: Obstacles, after: Obstacles): string | undefined {
  for (const [launch, now] of after) {
    const earlier = before.get(launch) ?? before.get(ALONE) ?? new Map();
    if ([...earlier.keys()].some((place) => !now.has(place))) continue;
    const added = [...now].find(([place]) => !earlier.has(place));
    if (added) return added[1];
  }
  return undefined;
}
