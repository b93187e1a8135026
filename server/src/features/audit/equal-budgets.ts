import { groupBy, unique, uniqueBy } from "../../base/collections.ts";
import type { Pair, Repeats } from "./confounds.ts";
import { toolCallsPerModelCall } from "./figures.ts";
import { keyOf, type Row } from "./row.ts";

export interface EqualBudget {
  readonly harness: string;
  readonly release: string | null;
  /** Null lifts the cap. */
  readonly maxTurns: number | null;
  readonly flag: string;
  /** How a number came about. Null where no number would do. */
  readonly basis: Conversion | null;
}

export interface Conversion {
  /** The cap to match. */
  readonly modelCalls: number;
  readonly toolCallsPerModelCall: number;
  readonly measuredOn: readonly string[];
}

/** The caps to run the confounded tasks again with: one for each harness, and each cap that it has to match. */
export function equalBudgets(pairs: readonly Pair[]): EqualBudget[] {
  const oriented = pairs.map(([left, right]): Pair => (left[0].unit === "model calls" ? [left, right] : [right, left]));
  const alike = groupBy(oriented, ([[reference], [other]]) =>
    keyOf(other.harness, other.release, reference.unit, reference.maxTurns),
  );
  const budgets = [...alike.values()].flatMap((group) => {
    const basis = conversionOf(group);
    return basis ? [budgetOf(group[0][1][0], basis)] : lifted(group.flat());
  });
  return uniqueBy(budgets, keyOf);
}

function conversionOf(pairs: readonly [Pair, ...Pair[]]): Conversion | undefined {
  const [[[reference], [other]]] = pairs;
  if (reference.unit !== "model calls" || other.unit !== "tool calls" || reference.maxTurns === null) return undefined;
  // The harness's own habit on these tasks; where the cap hid that, the habit of those that it is compared with.
  for (const sides of [pairs.map(([, own]) => own), pairs.map(([peer]) => peer)]) {
    const rows = unique(sides).flat();
    const median = toolCallsPerModelCall(rows)?.median;
    const measuredOn = unique(rows.map(({ harness }) => harness));
    if (median) return { modelCalls: reference.maxTurns, toolCallsPerModelCall: median, measuredOn };
  }
  return undefined;
}

function lifted(sides: readonly Repeats[]): EqualBudget[] {
  return sides.flatMap(([row]) => (row.unit === "ignored" || row.maxTurns === null ? [] : [budgetOf(row, null)]));
}

function budgetOf({ harness, release }: Row, basis: Conversion | null): EqualBudget {
  // One more, because a cap in tool calls stops a row that only reaches it.
  const maxTurns = basis && Math.round(basis.modelCalls * basis.toolCallsPerModelCall) + 1;
  return { harness, release, maxTurns, flag: `-D run_limits.max_turns=${maxTurns}`, basis };
}
