import { basename } from "pathe";
import { UsageError } from "../../base/errors.ts";
import type { FileReader } from "../../base/file-reader.ts";

export const RECORD = "task.json";
export const SUMMARY = "run.json";
/** Written as a run starts, whereas the summary is written as it ends. */
export const FLAGS = "resume_fingerprint.json";
const LOG = "task.log";

export interface RunFolder {
  readonly path: string;
  /** False for a folder that merely holds rows. */
  readonly isWholeRun: boolean;
  /** The folders of its rows, finished or not. */
  readonly rows: string[];
}

/** The runs at or below these folders, each once however many paths or links lead to it. */
export function findRuns(reader: FileReader, folders: readonly string[]): RunFolder[] {
  const runs: RunFolder[] = [];
  const seen = new Set<string>();

  function walk(path: string, outer: RunFolder | undefined): void {
    if (seen.has(path)) return;
    seen.add(path);
    const entries = reader.list(path);
    const has = (file: string): boolean => entries.some(({ name }) => name === file);
    const isWholeRun = has(SUMMARY) || has(FLAGS);
    const run = outer && !isWholeRun ? outer : { path, isWholeRun, rows: [] };
    if (run !== outer) runs.push(run);
    if (has(RECORD) || has(LOG)) run.rows.push(path);
    // Below a row lie the agent's own files, which may have any name.
    if (has(LOG) || (outer && has(RECORD) && /^\d+$/.test(basename(path)))) return;
    for (const { name, kind, isLink } of entries) {
      if (kind === "folder") walk(isLink ? reader.realPath(`${path}/${name}`) : `${path}/${name}`, run);
    }
  }

  for (const folder of folders) {
    const kind = reader.kind(folder);
    if (kind !== "folder")
      throw new UsageError(`${folder} ${kind ? "is not a folder. Name the folder of a run" : "does not exist"}.`);
    const path = reader.realPath(folder);
    walk(path, undefined);
    const isInside = (other: string): boolean => `${other}/`.startsWith(`${path}/`);
    const isHere = (run: RunFolder): boolean => (run.isWholeRun && isInside(run.path)) || run.rows.some(isInside);
    if (!runs.some(isHere))
      throw new UsageError(`There is no run of coder-eval in ${folder}: it has no ${SUMMARY} and no ${RECORD}.`);
  }
  return runs.filter(({ isWholeRun, rows }) => isWholeRun || rows.length > 0);
}
