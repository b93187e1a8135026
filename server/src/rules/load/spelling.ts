import { unique } from "../../base/collections.ts";
import type { Release } from "../../base/release.ts";
import { letters, slipsBetween } from "../../base/words.ts";
import { modelOfFile } from "../../framework/diagnose.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Refusal } from "../../framework/problem.ts";
import { awaitsRow } from "../../framework/rows.ts";
import { branchesAt } from "../../framework/schema/shapes.ts";
import { modelsOf, shapeAt } from "../../framework/schema/walk.ts";
import { type Fix, set } from "../fix.ts";

const SHORTEST_SURE_WORD = 5;

/** The words that differ from `written` in case and separators alone, or else in one letter or two swapped ones. */
export function readingsOf(written: string, words: readonly string[]): string[] {
  const left = letters(written);
  const same = unique(words).filter((word) => letters(word) === left);
  if (same.length > 0 || left.length < SHORTEST_SURE_WORD) return same;
  return unique(words).filter((word) => slipsBetween(written, word) <= 1);
}

/** Whether no other value that this place takes can have been meant. */
export function isSureValue(written: string, meant: string, at: Origin, release: Release): boolean {
  const readings = readingsOf(written, [meant, ...choicesAt(at, release)]);
  return readings.length === 1 && readings[0] === meant;
}

function choicesAt({ source, path, key }: Origin, release: Release): string[] {
  const root = modelOfFile(source);
  const holder = root && shapeAt(root, path.slice(0, -1), release);
  if (!holder) return [];
  if (holder.kind === "union" && key === "type") return branchesAt(holder, release).map(([tag]) => tag);
  return [holder, ...modelsOf(holder, release)].flatMap((model) => {
    const shape = shapeAt(model, path.slice(-1), release);
    const main = shape?.kind === "either" ? shape.main : shape;
    return (main?.kind === "scalar" && main.options) || [];
  });
}

/** Writes the value that a refusal suggests. */
export function respell({ at, suggestion, span }: Refusal, isSafe: (written: string, meant: string) => boolean): Fix[] {
  if (suggestion === undefined || span || at.node?.kind !== "scalar") return [];
  const { datum } = at.node;
  const operations = [set(at, suggestion)];
  if (datum.type !== "string") return [{ title: `Quote ${suggestion}`, safe: true, operations }];
  // The suggestion is for one row's value, not for the template.
  if (awaitsRow(datum.value)) return [];
  return [{ title: `Change to ${suggestion}`, safe: isSafe(datum.value, suggestion), operations }];
}
