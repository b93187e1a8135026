import { groupBy, unique } from "../../base/collections.ts";
import { tally } from "./figures.ts";
import { type Arm, armOf, type CapUnit, keyOf, type Row } from "./row.ts";

/** The repeats of one task on one arm, under one cap. */
export type Repeats = readonly [Row, ...Row[]];
export type Pair = readonly [Repeats, Repeats];

export interface Side extends Arm {
  readonly unit: CapUnit | null;
  readonly maxTurns: number | null;
  readonly rows: number;
  readonly capped: number;
  readonly passed: number;
}

export interface ConfoundedTask {
  readonly task: string;
  readonly verdictDiffers: boolean;
  readonly sides: readonly Side[];
}

/** Each two sides of a task that the cap stopped unevenly while they counted it differently. */
export function confoundedPairs(rows: readonly Row[]): Pair[] {
  const known = rows.filter(({ capped, unit }) => capped !== null && unit !== null && unit !== "unused");
  return [...groupBy(known, ({ task }) => task).values()].flatMap((ofTask) => {
    const sides = [...groupBy(ofTask, (row) => keyOf(armOf(row), row.maxTurns)).values()];
    const ran = new Set(sides.map(([{ harness, variant }]) => keyOf(harness, variant)));
    // Like is compared with like, unless the variants themselves are what picks the harness.
    const isCompared = (left: Row, right: Row): boolean =>
      left.variant === right.variant ||
      !(ran.has(keyOf(left.harness, right.variant)) || ran.has(keyOf(right.harness, left.variant)));
    return sides.flatMap((left, index) =>
      sides
        .slice(index + 1)
        .filter((right) => left[0].unit !== right[0].unit && isCompared(left[0], right[0]))
        .filter((right) => cappedIn(left) * right.length !== cappedIn(right) * left.length)
        .map((right): Pair => [left, right]),
    );
  });
}

/** Those whose verdict differs come first. */
export function confoundedTasks(pairs: readonly Pair[]): ConfoundedTask[] {
  const tasks = [...groupBy(pairs, ([[{ task }]]) => task)].map(([task, ofTask]) => ({
    task,
    verdictDiffers: ofTask.some(verdictDiffers),
    sides: unique(ofTask.flat()).map(sideOf),
  }));
  return tasks.sort((left, right) => Number(right.verdictDiffers) - Number(left.verdictDiffers));
}

function verdictDiffers(pair: Pair): boolean {
  const [left, right] = pair.map((side) => tally(side).passRate);
  return left !== null && right !== null && left !== right;
}

function cappedIn(rows: Repeats): number {
  return rows.filter(({ capped }) => capped).length;
}

function sideOf(rows: Repeats): Side {
  const [{ unit, maxTurns }] = rows;
  return { ...armOf(rows[0]), unit, maxTurns, rows: rows.length, capped: cappedIn(rows), passed: tally(rows).passed };
}
