import { formatKeyPath, type KeyPath } from "../base/key-path.ts";
import { countOf } from "../base/words.ts";
import { isRealFile } from "../project/location.ts";
import { block, inline } from "../yaml/edit-write.ts";
import type { Resolution, ResolvedRun, ResolveRefusal, ValueOrigin } from "./resolve.ts";

/** Turns an absolute path into the one that the reader knows. */
type ShowPath = (file: string) => string;

interface Line {
  readonly text: string;
  readonly origin?: ValueOrigin;
}

const COMMENT_COLUMN = 48;

/**
 * A resolution as YAML for people: a document for each run, with each value's layer, file and line in a comment. It
 * shows the first dataset row, and leaves out defaults that are null or lists.
 */
export function renderResolution({ release, rows, runs, refusals }: Resolution, showPath: ShowPath): string {
  const documents = runs
    .filter(({ row }) => row === runs[0]?.row)
    .map((run) => [
      `--- # ${comment(headingOf(run, rows, showPath))}`,
      ...entryLines(run.config, [], run).map((line) => annotate(line, showPath)),
    ]);
  const preface = [
    `# Resolved as by coder-eval ${release}. A value without a comment is its field's default.`,
    ...refusals.map((refusal) => `# Refused: ${comment(describeRefusal(refusal, showPath))}`),
  ];
  return `${[preface, ...documents].map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

export function describeRefusal({ file, start, message, rule }: ResolveRefusal, showPath: ShowPath): string {
  return `${isRealFile(file) ? `${showPath(file)}:${start.line}:${start.column}` : file}: ${message} [${rule}]`;
}

function headingOf({ experiment, variant, harness, row }: ResolvedRun, rows: number | null, show: ShowPath): string {
  const sample = row === null ? "" : `, row ${row} (${countOf(rows ?? 0, "row")} in all)`;
  return `${experiment === null ? "no experiment" : show(experiment)}, variant ${variant}, on ${harness}${sample}`;
}

function annotate({ text, origin }: Line, showPath: ShowPath): string {
  if (!origin) return text;
  const { layer, file, line } = origin;
  return `${text.padEnd(COMMENT_COLUMN)} # ${layer}, ${comment(line === null ? file : `${showPath(file)}:${line}`)}`;
}

function comment(text: string): string {
  return text.replace(/[\r\n\x85\u2028\u2029]/g, " ");
}

function entryLines(mapping: object, path: KeyPath, run: ResolvedRun): Line[] {
  return Object.entries(mapping).flatMap(([key, value]) =>
    valueLines(`${inline(key, false)}:`, value, [...path, key], run),
  );
}

/** `lead` is a key with its colon, or the dash of an item. */
function valueLines(lead: string, value: unknown, path: KeyPath, run: ResolvedRun): Line[] {
  const name = formatKeyPath(path);
  const origin = Object.hasOwn(run.origin, name) ? run.origin[name] : undefined;
  if (origin || typeof value !== "object") {
    const { head, body } = Array.isArray(value) ? { head: ` ${inline(value, false)}`, body: [] } : block(value, 2);
    return origin || lead !== "-" ? [{ text: lead + head, origin }, ...body.map((text) => ({ text }))] : [];
  }
  if (value === null) return [];
  const inner = Array.isArray(value)
    ? value.flatMap((item, index) => valueLines("-", item, [...path, index], run))
    : entryLines(value, path, run);
  const [first, ...rest] = inner.map((line) => ({ ...line, text: line.text && `  ${line.text}` }));
  if (!first) return [];
  return lead === "-" ? [{ ...first, text: `-${first.text.slice(1)}` }, ...rest] : [{ text: lead }, first, ...rest];
}
