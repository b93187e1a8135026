import { groupBy, unique, uniqueBy } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { ConfigError } from "../project/config.ts";
import { isYamlFile, leftOutIn, unreadableFoldersIn, whyLeftOut } from "../project/discover.ts";
import { isWithin } from "../project/globs.ts";
import { type LeftOut, REASONS } from "../project/left-out.ts";
import { isRealFile } from "../project/location.ts";
import type { Pin } from "../project/pin.ts";
import { isTemplate } from "../project/recognize.ts";
import { Workspace, type WorkspaceOptions } from "../project/workspace.ts";
import { RULE_IDS } from "../rules/registry.ts";
import { applyBaselines, type BaselineUse, type Survey } from "./baseline.ts";
import type { BaselineEntry } from "./baseline-file.ts";
import { checkFile, type FileResult, type KnownRole, partlySeen } from "./check-file.ts";
import { filesThatMayRunUnder } from "./dependents.ts";
import type { Finding } from "./finding.ts";
import { groupSightings, inHarnessOrder } from "./group.ts";
import { Judge } from "./judge.ts";
import { type Selection, select } from "./select.ts";
import { Suite } from "./suite.ts";

export interface LintResult {
  readonly findings: readonly Finding[];
  /** The tasks and experiments that were checked. */
  readonly files: readonly string[];
  /** Files that were named and are not ours, or that the config leaves out. */
  readonly skipped: readonly string[];
  /** The skipped files, and those under a folder that a user may expect to be checked, with the reason for each. */
  readonly leftOut: readonly LeftOut[];
  /** The releases checked against, the most used first. */
  readonly pins: readonly Pin[];
  readonly harnesses: readonly string[];
  /** Files that could not be read and rules that threw. With any, the result is incomplete. */
  readonly failures: readonly string[];
  readonly baselines: readonly BaselineUse[];
}

export function openWorkspace(files: FileReader, options: Omit<WorkspaceOptions, "ruleIds">): Workspace {
  return new Workspace(files, { ...options, ruleIds: RULE_IDS });
}

/** Checks files and folders; with none, the working folder. Findings that a baseline knows are left out. */
export function lint(workspace: Workspace, paths: readonly string[]): LintResult {
  const all = survey(workspace, paths);
  const { isSettled: _, ...result } = all;
  return { ...result, ...applyBaselines(workspace, all) };
}

/** The same check, before any baseline. */
export function survey(workspace: Workspace, paths: readonly string[]): Survey & Omit<LintResult, "baselines"> {
  const selection = select(workspace, paths);
  const failures = selection.folders
    .flatMap((folder) => unreadableFoldersIn(workspace, folder))
    .map((folder) => `The folder ${folder} cannot be read (check its permissions).`);
  const failed: string[] = [];
  const check = (file: string, role?: KnownRole): FileResult[] => {
    try {
      const result = checkFile(workspace, file, role);
      return result ? [result] : [];
    } catch (error) {
      if (error instanceof ConfigError || !(error instanceof UsageError)) throw error;
      failures.push(error.message);
      failed.push(file);
      return [];
    }
  };
  const selected = selection.files.flatMap((file) => check(file));
  const results = uniqueBy(
    [...selected, ...tasksUnderExperiments(workspace, selection, selected, check)],
    ({ file }) => file,
  );
  const checked = new Set(results.map(({ file }) => file));
  const used = unique(results.flatMap(({ experiments }) => experiments));
  const skipped = [...selection.named].filter(
    (file) => !checked.has(file) && !selection.standIns.has(file) && !used.includes(file),
  );
  const leftOut = leftOutOf(workspace, selection, skipped, new Set([...checked, ...failed]));
  const [empty] = selection.folders;
  if (empty && results.length === 0 && failures.length === 0) {
    const example = leftOut[0] ? ` ${leftOut[0].file} is left out: it is ${leftOut[0].reason}.` : "";
    throw new UsageError(`There are no task or experiment files in ${empty}.${example}`);
  }
  const supporting = used.filter((file) => !checked.has(file)).flatMap((file) => check(file, "supporting"));
  const allFailures = unique([...failures, ...[...results, ...supporting].flatMap((result) => result.failures)]);
  const byFile = new Map(results.map((result) => [result.file, result]));
  const partial = partlySeen(results);
  const wasSeenWhole = (entry: BaselineEntry): boolean => {
    const { file } = entry;
    const result = byFile.get(file);
    if (result) return !partial.has(file) && coversHarnesses(entry, result, results, workspace);
    // A file that has left a checked folder is settled too, and so is the config.
    return !used.includes(file) && selection.folders.some((folder) => !isRealFile(file) || isWithin(folder, file));
  };
  return {
    findings: conclude(workspace, selection, results, supporting),
    files: [...checked],
    skipped,
    leftOut,
    pins: pinsOf(workspace, results),
    harnesses: inHarnessOrder(results.flatMap(({ harnesses }) => harnesses)),
    failures: allFailures,
    isSettled: (entry) => allFailures.length === 0 && wasSeenWhole(entry),
  };
}

function leftOutOf(
  workspace: Workspace,
  selection: Selection,
  skipped: readonly string[],
  seen: ReadonlySet<string>,
): LeftOut[] {
  const unrecognized = (file: string): LeftOut => {
    const text = isYamlFile(file) ? workspace.reader.skim(file) : "";
    return { file, reason: isTemplate(file, text) ? REASONS.placeholder : REASONS.foreign };
  };
  const all = [
    ...skipped.map((file) => {
      const reason = isYamlFile(file) ? whyLeftOut(workspace, file) : undefined;
      return reason ? { file, reason } : unrecognized(file);
    }),
    ...selection.files
      .filter((file) => !seen.has(file))
      .map(unrecognized)
      .filter(({ file, reason }) => reason === REASONS.placeholder || workspace.projectOf(file).claims(file)),
    ...selection.folders.flatMap((folder) => leftOutIn(workspace, folder)),
  ];
  return uniqueBy(all, ({ file }) => file)
    .filter(({ file }) => !seen.has(file))
    .sort((left, right) => (left.file < right.file ? -1 : 1));
}

/** An entry may have been recorded under another `--type`, unless the config's runs name all harnesses that there are. */
function coversHarnesses(
  { file, level, harnesses }: BaselineEntry,
  own: FileResult,
  results: readonly FileResult[],
  workspace: Workspace,
): boolean {
  if (own.knowsHarnesses && workspace.projectOf(file).config.get("runs").isSet) return true;
  const checks =
    own.role === "task" ? [own] : [own, ...results.filter(({ experiments }) => experiments.includes(file))];
  return harnesses.every((name) =>
    checks.some(
      (check) => check.harnesses.includes(name) || (level === "info" && check.guessedHarnesses.includes(name)),
    ),
  );
}

/** `supporting` are experiments that checked tasks run under. Of their own findings only those that stop a run count. */
function conclude(
  workspace: Workspace,
  selection: Selection,
  results: readonly FileResult[],
  supporting: readonly FileResult[],
): Finding[] {
  const judge = new Judge(workspace, new Suite(workspace, selection, results), [...results, ...supporting]);
  const taken = new Set(results.flatMap(({ experiments }) => experiments));
  for (const result of results) {
    judge.admit(result.sightings, result);
    if (!taken.has(result.file)) judge.admit(result.sightingsAlone, result);
  }
  for (const result of supporting)
    judge.admit(
      result.sightings.filter(({ effect }) => effect),
      result,
    );
  judge.runSuiteRules();
  for (const result of results) judge.runIgnoreRules(result);
  return groupSightings(judge.judged);
}

/** An experiment's values show their effect only in the tasks that it runs, so checking it checks them. */
function tasksUnderExperiments(
  workspace: Workspace,
  { files, named }: Selection,
  selected: readonly FileResult[],
  check: (file: string) => FileResult[],
): FileResult[] {
  const roles = new Map(selected.map(({ file, role }) => [file, role]));
  // A named file may be an experiment that a run uses though the config's `include` leaves it out.
  const experiments = new Set(
    [...files, ...named].filter((file) =>
      roles.has(file) ? roles.get(file) === "experiment" : named.has(file) && isYamlFile(file),
    ),
  );
  const known = new Set(files);
  return unique([...experiments].flatMap((file) => filesThatMayRunUnder(workspace, file, named.has(file))))
    .filter((file) => !known.has(file))
    .flatMap((file) => check(file))
    .filter((result) => result.experiments.some((file) => experiments.has(file)));
}

function pinsOf(workspace: Workspace, results: readonly FileResult[]): Pin[] {
  const groups = [...groupBy(results, ({ pin }) => `${pin.version} ${pin.file}`).values()];
  const pins = groups.sort((left, right) => right.length - left.length).map(([{ pin }]) => pin);
  return pins.length > 0 ? pins : [workspace.pinAt(workspace.options.cwd)];
}
