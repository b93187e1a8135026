// How to tell the folders that hold no tasks of the suite.

import { basename } from "pathe";
import { absolutePath } from "../../base/absolute-path.ts";
import { type FileReader, type FolderEntry, holds } from "../../base/file-reader.ts";
import { LIMITS } from "../../base/limits.ts";

export const PACKAGES_FOLDER = /\/(?:\.venv|node_modules|site-packages|__pycache__|\.tox)$/;
export const SAMPLE_FOLDER = /(?:^|\/)_*(?:templates?|fixtures?|testdata)_*(?:\/|$)/i;

/** Whether coder-eval wrote this folder: a whole run, or one row with the files that its agent left. */
export function isFinishedRun(reader: FileReader, folder: string, entries: readonly FolderEntry[]): boolean {
  return entries.some(({ name }) => {
    if (name === "task.json")
      return /^\d+$/.test(basename(folder)) && (holds(entries, "task.log") || holds(entries, "artifacts"));
    // Other tools write a run.json too.
    if (name === "run.json") return /"(?:run_id|task_results)"/.test(textOf(reader, absolutePath(folder, name)));
    return name === "resume_fingerprint.json";
  });
}

/** A submodule belongs to its repository. A worktree or a clone that lies inside another does not. */
export function isSubmodule(reader: FileReader, repository: string, folder: string): boolean {
  const paths = textOf(reader, absolutePath(repository, ".gitmodules")).matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
  return [...paths].some(([, path = ""]) => absolutePath(repository, path) === folder);
}

function textOf(reader: FileReader, file: string): string {
  return reader.read(file, LIMITS.fileBytes).text ?? "";
}
