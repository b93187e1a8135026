// What a baseline records of a finding, to know it again after lines have moved and to tell it from a new one.
import { groupBy, lazy } from "../../base/collections.ts";
import type { FileReader } from "../../base/file-reader.ts";
import { type Key, parseKeyPath } from "../../base/key-path.ts";
import { LIMITS } from "../../base/limits.ts";
import { LineIndex } from "../../base/text.ts";
import { childKeys, childNode, nodeAt, toPlain, type YamlNode } from "../../yaml/nodes.ts";
import { parseYaml } from "../../yaml/parse.ts";
import type { Finding } from "../finding.ts";
import type { BaselineEntry } from "./file.ts";

/** A cap is tighter when it is lower, even where the finding's level stays the same. */
const CAP = /run_limits\.max_\w+$/;

/** These mark a path, and another path at the same key is another mistake. */
const MARK_A_PATH = ["script-missing", "missing-path"];

/** These find fault with a key, whatever it holds. */
const MARK_A_KEY = ["unknown-key", "misplaced-key", "removed-key", "duplicate-key"];

/** About as far as a criterion reaches from one of its keys. */
const NEARBY_LINES = [-4, -3, -2, -1, 0, 1, 2, 3, 4];

/** A finding as a baseline would hold it. What takes a parse of the file is made on demand. */
export interface Candidate extends Omit<BaselineEntry, "item" | "value" | "beside" | "lines" | "flags"> {
  readonly finding: Finding;
  item(): string | undefined;
  value(): string | undefined;
  beside(): string | undefined;
  lines(): string;
  /** Whether no other item of its list has more in common with what an entry has under `beside`. */
  isLikest(beside: string): boolean;
}

interface ParsedFile {
  readonly lines: () => LineIndex;
  readonly root: () => YamlNode | undefined;
}

/** The entry that records a finding. */
export function entryOf(candidate: Candidate, flags: string): BaselineEntry {
  const [value, beside] = [candidate.value(), candidate.beside()];
  const lines = (value ?? beside) && candidate.lines();
  return { ...candidate, item: candidate.item(), value, beside, lines, flags: [flags] };
}

/** A key path that stays the same when a list gains or loses an item. */
export function steadyKey(key: string): string {
  return key.replace(/\[\d+\]/g, "[]");
}

export function candidatesOf(findings: readonly Finding[], reader: FileReader): Candidate[] {
  return [...groupBy(findings, ({ file }) => file)].flatMap(([file, inFile]) => {
    const text = lazy(() => reader.read(file, LIMITS.yamlBytes).text ?? "");
    const parsed = { lines: lazy(() => new LineIndex(text())), root: lazy(() => parseYaml(text()).root) };
    return inFile.flatMap((finding) =>
      (finding.atEachKey ?? [finding]).map((part) => ({ ...candidateOf(part, parsed), finding })),
    );
  });
}

function candidateOf(finding: Finding, { lines, root }: ParsedFile): Omit<Candidate, "finding"> {
  const { file, rule, key, severity, harnesses, start, end } = finding;
  const line = (below = 0): string => lines().lineText(start.line + below);
  const marked = (): string => line().slice(start.column - 1, end.line === start.line ? end.column - 1 : undefined);
  const cap = CAP.test(key) ? /:\s*["']?(\d[\d_]*(?:\.\d+)?)["']?$/.exec(marked())?.[1] : undefined;
  const missing = MARK_A_PATH.includes(rule) ? digest(marked().replace(/["'\\{}\s]/g, "")) : undefined;
  const path = parseKeyPath(key);
  const depth = path.findIndex((step) => typeof step === "number");
  // What a harness does with a setting is one fault for any value. The items of a list differ only by their values.
  const isSetting = harnesses.length > 0 && !key.replace(/^variants\[/, "").includes("[");
  const isAboutValue = !cap && !missing && !isSetting && !MARK_A_KEY.includes(rule);
  const listed = (): YamlNode | undefined => nodeAt(root(), path.slice(0, depth));
  const fieldsAt = (index: Key): string[] => fieldsOf(childNode(listed(), index), path[depth + 1]);
  return {
    file,
    rule,
    key: steadyKey(key),
    level: severity,
    harnesses,
    cap: cap === undefined ? undefined : Number(cap.replaceAll("_", "")),
    missing,
    item: lazy(() => {
      const itemPath = parseKeyPath(key.slice(0, key.lastIndexOf("]") + 1));
      return itemPath.length > 0 ? digest(JSON.stringify([toPlain(nodeAt(root(), itemPath)), marked()])) : undefined;
    }),
    value: lazy(() => {
      if (!isAboutValue) return undefined;
      // A syntax error and a comment have no key, so their line stands in.
      if (path.length === 0) return digest(line().trim());
      const node = nodeAt(root(), path);
      return node?.kind === "scalar" ? digest(JSON.stringify(node.datum.value)) : undefined;
    }),
    beside: () => (depth < 0 ? undefined : fieldsAt(path[depth] as number).join(" ") || undefined),
    lines: lazy(() => digest(NEARBY_LINES.map((step) => line(step).trim()).join("\n"))),
    isLikest(beside) {
      const recorded = beside.split(" ");
      const shared = (index: Key): number => fieldsAt(index).filter((each) => recorded.includes(each)).length;
      const own = shared(path[depth] as number);
      return own === recorded.length || childKeys(listed()).every((index) => shared(index) <= own);
    },
  };
}

/** A short digest of each key of a list item with its value, other than the key at fault. */
function fieldsOf(item: YamlNode | undefined, atFault: Key | undefined): string[] {
  const entries = item?.kind === "mapping" ? [...item.entries].filter(([key]) => key !== atFault) : [];
  return entries.map(([key, { value }]) => digest(JSON.stringify([key, toPlain(value)])).slice(0, 4)).sort();
}

/** FNV-1a, 32 bits. */
export function digest(text: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
