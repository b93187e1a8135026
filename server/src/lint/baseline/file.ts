// Reads and writes the baseline, a stored format.

import * as z from "zod/mini";
import { absolutePath, dirname } from "../../base/absolute-path.ts";
import { FileError } from "../../base/errors.ts";
import { describeFailure, type FileReader } from "../../base/file-reader.ts";
import { formatKeyPath, type KeyPath } from "../../base/key-path.ts";
import { LIMITS } from "../../base/limits.ts";
import { withoutBom } from "../../base/text.ts";
import { isRealFile, pathFrom } from "../../project/location.ts";
import type { Severity } from "../../project/project.ts";
import { SEVERITIES } from "../finding.ts";

export const BASELINE_NAME = "task-lint-baseline.json";

/** Teams commit these files, so every later release has to read each version that was ever written. */
const VERSION = 1;

/** The fields of an entry, in the order in which they are written. */
const WRITTEN = [
  "file",
  "rule",
  "key",
  "level",
  "harnesses",
  "cap",
  "missing",
  "item",
  "value",
  "beside",
  "lines",
  "flags",
];

/** One known finding. */
export interface BaselineEntry {
  /** Absolute here; the file holds it relative to itself. */
  readonly file: string;
  readonly rule: string;
  /** The key path, with `[]` for every list position. */
  readonly key: string;
  readonly level: Severity;
  readonly harnesses: readonly string[];
  /** The number at that key, if it is a cap. */
  readonly cap?: number;
  /** A digest of the path that does not exist, if that is the finding. */
  readonly missing?: string;
  /** A digest of the list item. It only decides which of several like findings is the new one. */
  readonly item?: string;
  /** A digest of the value that the finding is about. */
  readonly value?: string;
  /** Digests of the other keys of the list item, by which the entry follows that item through edits. */
  readonly beside?: string;
  /** A digest of the lines around it. While they stay, `value` and `beside` need no parse of the file to be believed. */
  readonly lines?: string;
  /** The flags of each lint that has recorded it; "" is one without flags. Unset where they are not known. */
  readonly flags?: readonly string[];
}

/** Undefined where there is no such file. */
export function readBaseline(reader: FileReader, path: string): { text: string; entries: BaselineEntry[] } | undefined {
  const { text, failure } = reader.read(path, LIMITS.fileBytes);
  if (failure === "missing") return undefined;
  if (failure) throw new FileError(path, `The baseline ${path} ${describeFailure(failure, LIMITS.fileBytes)}.`);
  const damaged = (cause: string): FileError =>
    new FileError(path, `The baseline ${path} ${cause}. Restore it, or delete it and run task-lint --update-baseline.`);
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(withoutBom(text));
  } catch {
    throw damaged(/^<{7} /m.test(text) ? "has an unresolved merge conflict" : "is not JSON");
  }
  if (typeof data?.version === "number" && data.version > VERSION)
    throw new FileError(
      path,
      `The baseline ${path} has format version ${data.version}, and this task-lint reads up to ${VERSION}. Upgrade task-lint.`,
    );
  const entry = z.object({
    file: z.string(),
    rule: z.string(),
    key: z.string(),
    level: z.enum(SEVERITIES),
    harnesses: z.array(z.string()),
    cap: z.optional(z.number()),
    missing: z.optional(z.string()),
    item: z.optional(z.string()),
    value: z.optional(z.string()),
    beside: z.optional(z.string()),
    lines: z.optional(z.string()),
    flags: z.optional(z.array(z.string())),
  });
  const parsed = z.object({ version: z.literal(VERSION), findings: z.array(entry) }).safeParse(data);
  const locate = (file: string): string => (isRealFile(file) ? absolutePath(dirname(path), file) : file);
  if (parsed.success)
    return { text, entries: parsed.data.findings.map((each) => ({ ...each, file: locate(each.file) })) };
  throw damaged(`has no valid ${formatKeyPath((parsed.error.issues[0]?.path ?? []) as KeyPath) || "version"}`);
}

/** One entry a line, sorted, so that a diff shows just the findings that came and went. */
export function formatBaseline(entries: readonly BaselineEntry[], path: string): string {
  const lines = entries
    .map((entry) => JSON.stringify({ ...entry, file: pathFrom(dirname(path), entry.file) }, WRITTEN))
    .sort()
    .map((line) => `\n    ${line}`);
  return `{\n  "version": ${VERSION},\n  "findings": [${lines.join(",")}\n  ]\n}\n`;
}
