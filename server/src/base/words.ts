import { distance } from "fastest-levenshtein";

/** `a`, `a and b`, `a, b and c`. */
export function listOf(items: Iterable<string>, conjunction: "and" | "or" = "and"): string {
  const all = [...items];
  const last = all.pop() ?? "";
  return all.length === 0 ? last : `${all.join(", ")} ${conjunction} ${last}`;
}

export function countOf(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The names with a verb that agrees: `codex ignores`, `codex and pi ignore`. */
export function theyDo(names: readonly string[], plural: string, singular = `${plural}s`): string {
  return `${listOf(names)} ${names.length === 1 ? singular : plural}`;
}

/** A user's text inside a message: on one line, and short. */
export function quoted(text: string): string {
  const characters = [...text.slice(0, 200)];
  const shown = characters.length > 60 ? `${characters.slice(0, 57).join("")}...` : text;
  return `"${shown.replaceAll("\n", "\\n").replaceAll("\r", "\\r").replaceAll("\t", "\\t")}"`;
}

const NEGATION = /not|never|without|^(?:no|un|dis)/;
const OPPOSITES = [
  "min max",
  "stdout stderr",
  "input output",
  "includ exclud",
  "pre post",
  "prefix suffix",
  "pass fail",
];

/** The candidate that `word` is most likely a misspelling or the first part of. Never its opposite: fixes apply it. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const all = [...candidates];
  const longer = all.filter((candidate) => candidate.startsWith(`${word}-`));
  return nearest(word, all, false) ?? (longer.length === 1 ? longer[0] : undefined);
}

/** The candidate that is spelt much like `word` and says the opposite. */
export function nearOpposite(word: string, candidates: Iterable<string>): string | undefined {
  return nearest(word, candidates, true);
}

export function areOpposite(one: string, other: string): boolean {
  const [left, right] = [letters(one), letters(other)];
  const hasOnly = (word: string, part = "", rival = ""): boolean => word.includes(part) && !word.includes(rival);
  return (
    NEGATION.test(left) !== NEGATION.test(right) ||
    OPPOSITES.map((pair) => pair.split(" ")).some(
      ([a, b]) => (hasOnly(left, a, b) && hasOnly(right, b, a)) || (hasOnly(left, b, a) && hasOnly(right, a, b)),
    )
  );
}

function nearest(word: string, candidates: Iterable<string>, wantsOpposite: boolean): string | undefined {
  let best: string | undefined;
  let bestGap = word.length < 3 ? 1 : word.length < 6 ? 2 : word.length < 12 ? 3 : 4;
  for (const candidate of candidates) {
    const gap = slipsBetween(word, candidate);
    // One wrong letter is a slip, even where it spoils a "not".
    if (gap < bestGap && (gap > 1 && areOpposite(word, candidate)) === wantsOpposite)
      [best, bestGap] = [candidate, gap];
  }
  return best;
}

/** Wrong, missing and extra letters. Two that are swapped count as one. */
export function slipsBetween(one: string, other: string): number {
  const [left, right] = [letters(one), letters(other)];
  const gap = distance(left, right);
  const sorted = (word: string): string => [...word].sort().join("");
  return gap === 2 && sorted(left) === sorted(right) ? 1 : gap;
}

export function didYouMean(word: string, candidates: Iterable<string>): string {
  const suggestion = closest(word, candidates);
  return suggestion === undefined ? "" : ` Did you mean ${suggestion}?`;
}

/** A word without its case and separators. */
export function letters(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, "");
}

/** `an agent_judge`, `a uipath_eval`. */
export function withArticle(name: string): string {
  return `${"aeio".includes(name.charAt(0)) ? "an" : "a"} ${name}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
