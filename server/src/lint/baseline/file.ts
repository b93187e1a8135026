// Reads and writes the baseline, a stored format.

import * as z from "zod/mini";
import { absolutePath, dirname } from "../../base/absolute-path.ts";
import { attempt, FileError } from "../../base/errors.ts";
import { describeFailure, type FileReader } from "../../base/file-reader.ts";
import { formatKeyPath, type KeyPath } from "../../base/key-path.ts";
import { LIMITS } from "../../base/limits.ts";
import { withoutBom } from "../../base/text.ts";
import { isRealFile, pathFrom } from "../../project/location.ts";
import { SEVERITIES } from "../finding.ts";

export const BASELINE_NAME = "task-lint-baseline.json";

/** Teams commit these files, so every later release has to read each version that was ever written. */
const VERSION = 1;

/** One known finding. Its fields are written in this order. */
const ENTRY = z.object({
  /** Absolute here; the file holds it relative to itself. */
  file: z.string(),
  rule: z.string(),
  /** The key path, with `[]` for every list position. */
  key: z.string(),
  level: z.enum(SEVERITIES),
  harnesses: z.readonly(z.array(z.string())),
  /** The number at that key, if it is a cap. */
  cap: z.optional(z.number()),
  /** A digest of the path that does not exist, if that is the finding. */
  missing: z.optional(z.string()),
  /** A digest of the list item. It only decides which of several like findings is the new one. */
  item: z.optional(z.string()),
  /** A digest of the value that the finding is about. */
  value: z.optional(z.string()),
  /** Digests of the other keys of the list item, by which the entry follows that item through edits. */
  beside: z.optional(z.string()),
  /** A digest of the lines around it. While they stay, `value` and `beside` need no parse of the file to be believed. */
  lines: z.optional(z.string()),
  /** The flags of each lint that has recorded it; "" is one without flags. Unset where they are not known. */
  flags: z.optional(z.array(z.string())),
});

export type BaselineEntry = Readonly<z.infer<typeof ENTRY>>;

/** Undefined where there is no such file. */
export function readBaseline(reader: FileReader, path: string): { text: string; entries: BaselineEntry[] } | undefined {
  const { text, failure } = reader.read(path, LIMITS.fileBytes);
  if (failure === "missing") return undefined;
  if (failure) throw new FileError(path, `The baseline ${path} ${describeFailure(failure, LIMITS.fileBytes)}.`);
  const damaged = (cause: string): FileError =>
    new FileError(path, `The baseline ${path} ${cause}. Restore it, or delete it and run task-lint --update-baseline.`);
  const data: { version?: unknown } | null | undefined = attempt(() => JSON.parse(withoutBom(text)));
  if (data === undefined) throw damaged(/^<{7} /m.test(text) ? "has an unresolved merge conflict" : "is not JSON");
  if (typeof data?.version === "number" && data.version > VERSION)
    throw new FileError(
      path,
      `The baseline ${path} has format version ${data.version}, and this task-lint reads up to ${VERSION}. Upgrade task-lint.`,
    );
  const parsed = z.object({ version: z.literal(VERSION), findings: z.array(ENTRY) }).safeParse(data);
  const locate = (file: string): string => (isRealFile(file) ? absolutePath(dirname(path), file) : file);
  if (parsed.success)
    return { text, entries: parsed.data.findings.map((each) => ({ ...each, file: locate(each.file) })) };
  throw damaged(`has no valid ${formatKeyPath((parsed.error.issues[0]?.path ?? []) as KeyPath) || "version"}`);
}

/** One entry a line, sorted, so that a diff shows just the findings that came and went. */
export function formatBaseline(entries: readonly BaselineEntry[], path: string): string {
  const lines = entries
    .map((entry) => JSON.stringify({ ...entry, file: pathFrom(dirname(path), entry.file) }, Object.keys(ENTRY.shape)))
    .sort()
    .map((line) => `\n    ${line}`);
  return `{\n  "version": ${VERSION},\n  "findings": [${lines.join(",")}\n  ]\n}\n`;
}
