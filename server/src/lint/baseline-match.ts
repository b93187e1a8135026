import { cached, groupBy, lazy } from "../base/collections.ts";
import type { FileReader } from "../base/file-reader.ts";
import { parseKeyPath } from "../base/key-path.ts";
import { LIMITS } from "../base/limits.ts";
import { LineIndex } from "../base/text.ts";
import { nodeAt, toPlain } from "../yaml/nodes.ts";
import { parseYaml } from "../yaml/parse.ts";
import type { BaselineEntry } from "./baseline-file.ts";
import { bySeverity, type Finding } from "./finding.ts";

/** A cap is tighter when it is lower, even where the finding's level stays the same. */
const CAP = /run_limits\.max_\w+$/;

/** These mark a path, and another path at the same key is another mistake. */
const MARK_A_PATH = ["script-missing", "missing-path"];

/** A finding as a baseline would hold it. Its `item` takes a parse of the file, so it is made on demand. */
export interface Candidate extends Omit<BaselineEntry, "item"> {
  readonly finding: Finding;
  item(): string | undefined;
}

export interface Match {
  readonly fresh: Candidate[];
  readonly unused: BaselineEntry[];
}

/** A key path that stays the same when a list gains or loses an item. */
export function steadyKey(key: string): string {
  return key.replace(/\[\d+\]/g, "[]");
}

export function candidatesOf(findings: readonly Finding[], reader: FileReader): Candidate[] {
  return [...groupBy(findings, ({ file }) => file)].flatMap(([file, inFile]) => {
    const text = (): string => reader.read(file, LIMITS.yamlBytes).text ?? "";
    const lines = lazy(() => new LineIndex(text()));
    const root = lazy(() => parseYaml(text()).root);
    const marked = ({ start, end }: Finding): string =>
      lines()
        .lineText(start.line)
        .slice(start.column - 1, end.line === start.line ? end.column - 1 : undefined);
    return inFile.map((finding): Candidate => {
      const { rule, key, severity, harnesses } = finding;
      const cap = CAP.test(key) ? /:\s*["']?(\d[\d_]*(?:\.\d+)?)["']?$/.exec(marked(finding))?.[1] : undefined;
      const item = lazy(() => {
        const itemPath = parseKeyPath(key.slice(0, key.lastIndexOf("]") + 1));
        if (itemPath.length === 0) return undefined;
        return digest(JSON.stringify([toPlain(nodeAt(root(), itemPath)), marked(finding)]));
      });
      const number = cap === undefined ? undefined : Number(cap.replaceAll("_", ""));
      const missing = MARK_A_PATH.includes(rule) ? digest(marked(finding).replace(/["'\\{}\s]/g, "")) : undefined;
      return { file, rule, key: steadyKey(key), level: severity, harnesses, cap: number, missing, item, finding };
    });
  });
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

const covers: Fit = (entry, { level, harnesses, cap, missing }) =>
  (entry.missing === undefined || entry.missing === missing) &&
  bySeverity(entry.level, level) <= 0 &&
  harnesses.every((harness) => entry.harnesses.includes(harness)) &&
  (cap === undefined || entry.cap === undefined || cap >= entry.cap);

const isSame: Fit = (entry, candidate) =>
  entry.level === candidate.level &&
  entry.harnesses.length === candidate.harnesses.length &&
  entry.cap === candidate.cap &&
  covers(entry, candidate);

const isSameItem: Fit = (entry, candidate) => entry.item === candidate.item() && covers(entry, candidate);

/** FNV-1a, 32 bits. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
