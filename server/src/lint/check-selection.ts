// Stage 2 of a lint: check each selected file.

import { unique } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { ConfigError } from "../project/config.ts";
import type { Workspace } from "../project/workspace.ts";
import { checkFile, checkSource, checkSupportingExperiment, type FileResult } from "./check-file.ts";
import type { ReportsFrom } from "./finding.ts";
import type { Selection } from "./select.ts";

export interface CheckedFiles {
  readonly selection: Selection;
  readonly results: readonly FileResult[];
  /** The experiments that those files run under, where they are not selected themselves. */
  readonly supporting: readonly FileResult[];
  /** The files that could not be checked, each with the reason. */
  readonly unread: ReadonlyMap<string, UsageError>;
  /** The files in which a rule may have missed something. An experiment's values show in the tasks that it runs. */
  readonly partlySeen: ReadonlySet<string>;
}

export function checkSelection(workspace: Workspace, selection: Selection): CheckedFiles {
  const unread = new Map<string, UsageError>();
  const check = (file: string): FileResult | [] => {
    try {
      if (file === selection.newFile?.path) return checkSource(workspace, selection.newFile) ?? [];
      return checkFile(workspace, file) ?? [];
    } catch (error) {
      // A broken config stops the lint, and a broken file only its own check.
      if (error instanceof ConfigError || !(error instanceof UsageError)) throw error;
      unread.set(file, error);
      return [];
    }
  };
  const asked = new Set([...selection.files, ...selection.named]);
  const results = [
    ...selection.files.flatMap(check),
    ...selection.dependents.flatMap(check).filter(({ experiments }) => experiments.some((file) => asked.has(file))),
  ];
  const checked = new Set(results.map(({ file }) => file));
  const supporting = unique(results.flatMap(({ experiments }) => experiments))
    .filter((file) => !checked.has(file))
    .map((file) => checkSupportingExperiment(workspace, file));
  const partlySeen = new Set(
    [...results, ...supporting].flatMap(({ isPartial, file, experiments }) =>
      isPartial ? [file, ...experiments] : [],
    ),
  );
  return { selection, results, supporting, unread, partlySeen };
}

/** The reports that count. */
export function reportsOfFiles({ results, supporting }: CheckedFiles): ReportsFrom[] {
  const withTasks = new Set(results.flatMap(({ experiments }) => experiments));
  return [...results, ...supporting].map(({ file, reports, reportsWithoutTask }) => ({
    file,
    reports: withTasks.has(file) ? reports : [...reports, ...reportsWithoutTask],
  }));
}
