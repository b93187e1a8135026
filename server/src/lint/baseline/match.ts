import { cached } from "../../base/collections.ts";
import { bySeverity } from "../finding.ts";
import type { Candidate } from "./candidates.ts";
import type { BaselineEntry } from "./file.ts";

export interface Match {
  readonly fresh: Candidate[];
  readonly unused: BaselineEntry[];
}

/** Pairs findings with entries. An entry answers for one finding that is no worse than it. */
export function match(candidates: readonly Candidate[], entries: readonly BaselineEntry[]): Match {
  const { fresh, unused } = matchByKind(candidates, entries);
  // Two files that clash at one key are blamed in turn, as each is checked alone. An entry for either covers both.
  const mirrored = fresh.map((candidate) => {
    const twin = candidate.finding.related.find(({ key }) => key === candidate.finding.key);
    return { ...candidate, file: twin?.file ?? candidate.file };
  });
  const rest = matchByKind(mirrored, unused);
  return { ...rest, fresh: rest.fresh.map((candidate) => ({ ...candidate, file: candidate.finding.file })) };
}

function matchByKind(candidates: readonly Candidate[], entries: readonly BaselineEntry[]): Match {
  const kinds = new Map<string, Match>();
  const kindOf = ({ file, rule, key }: Candidate | BaselineEntry): Match =>
    cached(kinds, `${file}\0${rule}\0${key}`, () => ({ fresh: [], unused: [] }));
  for (const candidate of candidates) kindOf(candidate).fresh.push(candidate);
  for (const entry of entries) kindOf(entry).unused.push(entry);
  const matches = [...kinds.values()].map((kind) => {
    const quick = [isSame, covers].reduce(pairOff, kind);
    const isAmbiguous = quick.fresh.length > 0 && kind.fresh.length > 1 && kind.unused.length > 0;
    return isAmbiguous ? [isSameItem, isSame, covers].reduce(pairOff, kind) : quick;
  });
  return { fresh: matches.flatMap(({ fresh }) => fresh), unused: matches.flatMap(({ unused }) => unused) };
}

type Fit = (entry: BaselineEntry, candidate: Candidate) => boolean;

function pairOff(before: Match, fits: Fit): Match {
  const unused = [...before.unused];
  const fresh = before.fresh.filter((candidate) => {
    const index = unused.findIndex((entry) => fits(entry, candidate));
    if (index >= 0) unused.splice(index, 1);
    return index < 0;
  });
  return { fresh, unused };
}

const covers: Fit = (entry, candidate) => isNoWorse(entry, candidate) && isSameFault(entry, candidate);

/** An entry from before `value` and `beside` were recorded fits any fault at its key. */
const isSameFault: Fit = ({ missing, value, beside, lines }, candidate) => {
  if (missing !== undefined && missing !== candidate.missing) return false;
  if (lines !== undefined && lines === candidate.lines()) return true;
  return (value === undefined || value === candidate.value()) && (beside === undefined || candidate.isLikest(beside));
};

const isNoWorse: Fit = (entry, { level, harnesses, cap }) =>
  bySeverity(entry.level, level) <= 0 &&
  harnesses.every((harness) => entry.harnesses.includes(harness)) &&
  (cap === undefined || entry.cap === undefined || cap >= entry.cap);

const isSame: Fit = (entry, candidate) =>
  entry.level === candidate.level &&
  entry.harnesses.length === candidate.harnesses.length &&
  entry.cap === candidate.cap &&
  covers(entry, candidate);

const isSameItem: Fit = (entry, candidate) => entry.item === candidate.item() && covers(entry, candidate);
