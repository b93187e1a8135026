import { unique } from "../../base/collections.ts";
import { letters, slipsBetween } from "../../base/words.ts";
import { modelOfFile, type Vocabulary } from "../../framework/models.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Refusal } from "../../framework/problem.ts";
import { awaitsRow } from "../../framework/rows.ts";
import { branchesAt } from "../../framework/schema/shapes.ts";
import { modelsOf, shapeAt } from "../../framework/schema/walk.ts";
import type { ScalarNode } from "../../yaml/nodes.ts";
import { choice, type Fix, safe, set } from "../fix.ts";

const SHORTEST_SURE_WORD = 5;

/** The words that differ from `written` in case and separators alone, or else in one letter or two swapped ones. */
export function readingsOf(written: string, words: readonly string[]): string[] {
  const left = letters(written);
  const same = unique(words).filter((word) => letters(word) === left);
  if (same.length > 0 || left.length < SHORTEST_SURE_WORD) return same;
  return unique(words).filter((word) => slipsBetween(written, word) <= 1);
}

/** The values that this place takes and that a text is one slip away from. */
export function valueReadingsOf(written: string, meant: string, at: Origin, vocabulary: Vocabulary): string[] {
  return readingsOf(written, [meant, ...choicesAt(at, vocabulary)]);
}

/** `step2.py` is no misspelling of `step1.py`, but another file. */
export function whyNoSlip(written: string, meant: string): string | undefined {
  const digitsOf = (text: string): string => text.replace(/\D/g, "");
  return digitsOf(written) === digitsOf(meant) ? undefined : "a name with another number may be another thing";
}

function choicesAt({ source, path, key }: Origin, vocabulary: Vocabulary): string[] {
  const { release } = vocabulary;
  const root = modelOfFile(source, vocabulary);
  const holder = root && shapeAt(root, path.slice(0, -1), release);
  if (!holder) return [];
  if (holder.kind === "union" && key === "type") return branchesAt(holder, release).map(([tag]) => tag);
  return [holder, ...modelsOf(holder, release)].flatMap((model) => {
    const shape = shapeAt(model, path.slice(-1), release);
    const main = shape?.kind === "either" ? shape.main : shape;
    return (main?.kind === "scalar" && main.options) || [];
  });
}

/** Writes the value that a refusal suggests. That is safe where `readings` gives it, and no other. */
export function respell(
  { at, suggestion, span }: Refusal,
  readings: (written: string, meant: string) => string[] = () => [],
): Fix[] {
  if (suggestion === undefined || span || at.node?.kind !== "scalar") return [];
  const { datum } = at.node;
  if (datum.type !== "string") return [quote(at, at.node, suggestion)];
  // The suggestion is for one row's value, not for the template.
  if (awaitsRow(datum.value)) return [];
  const [first, ...others] = readings(datum.value, suggestion);
  const needsChoice = others.length > 0 ? "several values are as near" : whyNoSlip(datum.value, suggestion);
  const isSafe = !needsChoice && first === suggestion;
  return [{ title: `Change to ${suggestion}`, safe: isSafe, operations: [set(at, suggestion)], needsChoice }];
}

function quote(at: Origin, { start, end, datum }: ScalarNode, spelling: string): Fix {
  const [title, operation] = [`Quote ${spelling}`, set(at, spelling)];
  const { text } = at.source;
  const isCutAtComma = [text.slice(start - 2, start + 1), text.slice(end - 1, end + 2)].some((around) =>
    /\d,\d/.test(around),
  );
  if (isCutAtComma) return choice(title, "the comma may be part of the text", operation);
  // In quotes, `system_prompt: no` would be a prompt, and `expected_skill: yes` the name of another skill.
  if (datum.type === "bool" && typeof at.key === "string")
    return choice(title, "it may be meant as a switch", operation);
  return safe(title, operation);
}
