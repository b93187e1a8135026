// Why a file is not checked, and how to tell the folders that hold no tasks of the suite.

import { basename } from "pathe";
import { absolutePath } from "../../base/absolute-path.ts";
import type { FileReader, FolderEntry } from "../../base/file-reader.ts";
import { holds } from "../../base/file-reader.ts";
import { LIMITS } from "../../base/limits.ts";

/** Each completes the sentence "This file is left out, because it is ...". */
export const REASONS = {
  foreign: "not a task or experiment",
  irregular: "a broken link, or not a regular file",
  placeholder: "a template whose id is a placeholder",
  excluded: "excluded by the config",
  notIncluded: "outside the config's include",
  nestedSuite: "the config of another suite, outside include",
  notSelected: "not selected by --run, --tags or --exclude-tags",
  gitIgnored: "ignored by git",
  otherCheckout: "in another git checkout",
  packages: "among installed packages",
  samples: "in a folder of templates or fixtures",
  finishedRun: "part of a finished run",
  staged: "staged by a task, as a starting file or a reference",
} as const;

export type Reason = (typeof REASONS)[keyof typeof REASONS];

export interface LeftOut {
  readonly file: string;
  readonly reason: Reason;
}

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
