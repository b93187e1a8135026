import { distance } from "fastest-levenshtein";
import type { Refusal } from "../../framework/problem.ts";
import { type Fix, set } from "../fix.ts";

const SHORTEST_SURE_WORD = 5;

/** Case, separators, one letter, or two letters swapped: no other word can have been meant. */
export function isSlipOf(written: string, meant: string): boolean {
  const [left = "", right = ""] = [written, meant].map((word) => word.toLowerCase().replace(/[-_ ]/g, ""));
  if (left === right) return true;
  const isReordered = [...left].sort().join("") === [...right].sort().join("");
  return left.length >= SHORTEST_SURE_WORD && distance(left, right) <= (isReordered ? 2 : 1);
}

/** Writes the value that a refusal suggests. */
export function respell({ at, suggestion, span }: Refusal, isSafe: (written: string, meant: string) => boolean): Fix[] {
  if (suggestion === undefined || span || at.node?.kind !== "scalar") return [];
  const { datum } = at.node;
  const operations = [set(at, suggestion)];
  if (datum.type !== "string") return [{ title: `Quote ${suggestion}`, safe: true, operations }];
  // The suggestion is for one row's value, not for the template.
  if (datum.value.includes("${row.")) return [];
  return [{ title: `Change to ${suggestion}`, safe: isSafe(datum.value, suggestion), operations }];
}
