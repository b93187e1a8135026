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

/** The candidate that `word` is most likely a misspelling of. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let bestGap = word.length < 4 ? 2 : word.length < 12 ? 3 : 4;
  for (const candidate of candidates) {
    const gap = distance(letters(word), letters(candidate));
    if (gap < bestGap) [best, bestGap] = [candidate, gap];
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string {
  const suggestion = closest(word, candidates);
  return suggestion === undefined ? "" : ` Did you mean ${suggestion}?`;
}

/** A word without its case and separators. */
export function letters(word: string): string {
  return word.toLowerCase().replace(/[-_ ]/g, "");
}
