// What a lint did not check, and where its silence proves that a finding is gone.

import { dirname } from "../base/absolute-path.ts";
import { uniqueBy } from "../base/collections.ts";
import { leftOutIn, unreadableFoldersIn } from "../project/files/left-out.ts";
import { type LeftOut, REASONS } from "../project/files/reasons.ts";
import { isTemplate, mayBeOurs } from "../project/files/recognize.ts";
import { isYamlFile, whyLeftOut } from "../project/files/suite-files.ts";
import { narrowsSuite } from "../project/flags.ts";
import { assumedRootAt, pathInSuite, projectOf, suiteRootOf } from "../project/governing.ts";
import { isRealFile } from "../project/location.ts";
import type { Workspace } from "../project/workspace.ts";
import { ruleById } from "../rules/registry.ts";
import type { BaselineEntry } from "./baseline/file.ts";
import type { CheckedFiles } from "./check-selection.ts";
import { isReported } from "./rule-filter.ts";
import { isInFolders, type Selection } from "./select.ts";

/** The named files that are not checked, and those under a named folder that a user may expect to be. */
export function leftOutOf(workspace: Workspace, { selection, results, supporting, unread }: CheckedFiles): LeftOut[] {
  const checked = [...results, ...supporting].map(({ file }) => file);
  const seen = new Set([...checked, ...unread.keys(), ...selection.standIns]);
  const isUnseen = (file: string): boolean => !seen.has(file);
  const withReason = (file: string): LeftOut => {
    if (!isYamlFile(file)) return { file, reason: REASONS.foreign };
    const reason = selection.named.has(file) ? whyLeftOut(workspace, file) : undefined;
    const text = workspace.reader.skim(file);
    if (reason || isTemplate(pathInSuite(workspace, file), text))
      return { file, reason: reason ?? REASONS.placeholder };
    return { file, reason: narrowsSuite(workspace.options) && mayBeOurs(text) ? REASONS.notSelected : REASONS.foreign };
  };
  const all = [
    ...[...selection.named].filter(isUnseen).map(withReason),
    ...selection.files
      .filter(isUnseen)
      .map(withReason)
      .filter(({ file, reason }) => reason !== REASONS.foreign || projectOf(workspace, file).claims(file)),
    ...selection.folders.flatMap((folder) => leftOutIn(workspace, folder)).filter(({ file }) => isUnseen(file)),
  ];
  return uniqueBy(all, ({ file }) => file).sort((left, right) => (left.file < right.file ? -1 : 1));
}

/** Why the result is incomplete: folders and files that cannot be read, and rules that threw. */
export function failuresOf(workspace: Workspace, { selection, results, supporting, unread }: CheckedFiles): string[] {
  return [
    ...selection.folders
      .flatMap((folder) => unreadableFoldersIn(workspace, folder))
      .map((folder) => `The folder ${folder} cannot be read (check its permissions).`),
    ...[...unread.values()].map(({ message }) => message),
    ...[...results, ...supporting].flatMap(({ failures }) => failures),
  ];
}

/** A suite rule misses the other task from one file where nothing marks a suite, and with `namesakes()` from a subfolder. */
export function mayMissClash(workspace: Workspace, selection: Selection, rule: string, file: string): boolean {
  if (!ruleById(rule)?.on.suite) return false;
  return isInFolders(selection, file)
    ? !isInFolders(selection, assumedRootAt(workspace, dirname(file)))
    : suiteRootOf(workspace, file) === undefined;
}

/** A test of whether the lint looked wherever a baseline entry's finding could be. */
export function lookedAt(workspace: Workspace, checked: CheckedFiles): (entry: BaselineEntry) => boolean {
  const { selection, results, supporting, partlySeen } = checked;
  const byFile = new Map(results.map((result) => [result.file, result]));
  return ({ file, rule, level, harnesses }) => {
    if (!isReported(workspace, rule)) return false;
    const own = byFile.get(file);
    // A file that has left a checked folder counts, and so do the config and the command line.
    if (!own)
      return (
        !narrowsSuite(workspace.options) &&
        !supporting.some((result) => result.file === file) &&
        (isRealFile(file) ? isInFolders(selection, file) : selection.folders.length > 0)
      );
    if (partlySeen.has(file) || mayMissClash(workspace, selection, rule, file)) return false;
    // The entry may have been recorded under another --type, unless the config's runs name all harnesses that there are.
    if (own.knowsHarnesses && projectOf(workspace, file).config.get("runs").isSet) return true;
    const checks =
      own.role === "task" ? [own] : [own, ...results.filter(({ experiments }) => experiments.includes(file))];
    return harnesses.every((name) =>
      checks.some(
        (check) => check.harnesses.includes(name) || (level === "info" && check.guessedHarnesses.includes(name)),
      ),
    );
  };
}
