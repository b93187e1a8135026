import { groupBy } from "../../base/collections.ts";
import { type Arm, armOf, type CapUnit, keyOf, type Row } from "./row.ts";

export interface Tally {
  readonly rows: number;
  readonly passed: number;
  /** Of the rows that were graded. */
  readonly passRate: number | null;
}

export interface Spread {
  readonly median: number;
  readonly lowerQuartile: number;
  readonly upperQuartile: number;
  /** The rows that gave a figure. */
  readonly rows: number;
}

export interface Group extends Arm {
  readonly rows: number;
  readonly unit: CapUnit | null;
  readonly capped: Tally;
  readonly uncapped: Tally;
  /** The uncapped rows whose record says that they were capped. */
  readonly falselyFlagged: number;
  readonly toolCallsPerModelCall: Spread | null;
}

export function groupsOf(rows: readonly Row[]): Group[] {
  const groups = [...groupBy(rows, (row) => keyOf(armOf(row)))].sort(([left], [right]) => (left < right ? -1 : 1));
  return groups.map(([, group]) => ({
    ...armOf(group[0]),
    rows: group.length,
    unit: group[0].unit,
    capped: tally(group.filter(({ capped }) => capped === true)),
    // A row that failed before its first exchange is a failure that the cap had no part in.
    uncapped: tally(group.filter(({ capped }) => capped !== true)),
    falselyFlagged: group.filter(({ capped, flaggedAsCapped }) => flaggedAsCapped && !capped).length,
    toolCallsPerModelCall: toolCallsPerModelCall(group),
  }));
}

export function tally(rows: readonly Row[]): Tally {
  const graded = rows.filter(({ status }) => status !== "NOT_GRADED").length;
  const passed = rows.filter(({ status }) => status === "SUCCESS").length;
  return { rows: rows.length, passed, passRate: graded === 0 ? null : passed / graded };
}

export function toolCallsPerModelCall(rows: readonly Row[]): Spread | null {
  const ratios = rows.flatMap(({ toolCalls, modelCalls, capped, unit }) => {
    // A row that was cut inside its first reply shows the cap, and nothing of how the harness batches.
    const isCutShort = capped && unit === "tool calls" && modelCalls === 1;
    return toolCalls === null || !modelCalls || isCutShort ? [] : [toolCalls / modelCalls];
  });
  if (ratios.length === 0) return null;
  ratios.sort((left, right) => left - right);
  const quantile = (share: number): number => {
    const at = (ratios.length - 1) * share;
    const [below = 0, above = below] = ratios.slice(Math.floor(at), Math.floor(at) + 2);
    return below + (above - below) * (at % 1);
  };
  return { median: quantile(0.5), lowerQuartile: quantile(0.25), upperQuartile: quantile(0.75), rows: ratios.length };
}
