// The stages of a lint, in order. The command, the server, `upgrade` and the library all come through here.

import { groupBy, unique } from "../base/collections.ts";
import { Database } from "../base/database.ts";
import { UsageError } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import type { LeftOut } from "../project/files/reasons.ts";
import { refuseBadFlags } from "../project/flags.ts";
import { pinAt } from "../project/governing.ts";
import type { Pin } from "../project/pin.ts";
import type { Workspace, WorkspaceOptions } from "../project/workspace.ts";
import { RULE_IDS } from "../rules/registry.ts";
import { applyBaselines, type BaselineUse, type FullLint } from "./baseline/baseline.ts";
import type { FileResult } from "./check-file.ts";
import { checkSelection, reportsOfFiles } from "./check-selection.ts";
import type { Finding } from "./finding.ts";
import { withConditionsChecked } from "./fix/conditions.ts";
import { groupReports, inHarnessOrder } from "./group.ts";
import { indexSuites } from "./index-suite.ts";
import { applyLevels } from "./levels.ts";
import { isReported, refuseUnknownRules } from "./rule-filter.ts";
import { type Selection, select } from "./select.ts";
import { ignoreInputsOf, runSuiteRules } from "./suite-rules.ts";
import { failuresOf, leftOutOf, lookedAt } from "./unchecked.ts";

export interface LintResult {
  readonly findings: readonly Finding[];
  /** The tasks and experiments that were checked. */
  readonly files: readonly string[];
  readonly leftOut: readonly LeftOut[];
  /** Those of `leftOut` that were named one by one. */
  readonly skipped: readonly string[];
  /** The releases checked against, the most used first. */
  readonly pins: readonly Pin[];
  readonly harnesses: readonly string[];
  /** For some file nothing names a harness, so rules were asked about all. */
  readonly guessesHarnesses: boolean;
  /** What could not be read, and rules that threw. With any, the result is incomplete. */
  readonly failures: readonly string[];
  readonly baselines: readonly BaselineUse[];
}

export function openWorkspace(files: FileReader, options: WorkspaceOptions): Workspace {
  refuseBadFlags(options);
  return { reader: new Database(files), options, ruleIds: RULE_IDS };
}

/** Checks files, folders and globs; with none, the working folder. Findings that a baseline knows are left out. */
export function lint(workspace: Workspace, paths: readonly string[]): LintResult {
  return lintSelection(workspace, select(workspace, ...paths));
}

/** A caller that must not block checks the selection's files one by one first. This then finds their results at hand. */
export function lintSelection(workspace: Workspace, selection: Selection): LintResult {
  const full = lintBeforeBaseline(workspace, selection);
  const { hasLookedAt: _, ...plainData } = full;
  return { ...plainData, ...applyBaselines(workspace, full) };
}

export function lintBeforeBaseline(
  workspace: Workspace,
  selection: Selection,
): FullLint & Omit<LintResult, "baselines"> {
  const checked = checkSelection(workspace, selection);
  refuseUnknownRules(workspace, checked);
  const ofSuites = runSuiteRules(workspace, checked, "suite", indexSuites(workspace, checked));
  const { reports, usedIgnores } = applyLevels(workspace, checked, [
    ...withConditionsChecked(workspace, checked, reportsOfFiles(checked)),
    ...ofSuites.reports,
  ]);
  // Only now is it known which ignore comments were used, and only if all suite rules have had their say.
  const isUseKnown = !selection.isAlone && ofSuites.failures.length === 0;
  const comments = isUseKnown ? ignoreInputsOf(workspace, checked, usedIgnores) : [];
  const ofIgnores = runSuiteRules(workspace, checked, "ignore", comments);
  const grouped = groupReports([...reports, ...applyLevels(workspace, checked, ofIgnores.reports).reports]);

  const { results } = checked;
  const leftOut = leftOutOf(workspace, checked);
  const failures = unique(
    [failuresOf(workspace, checked), ofSuites.failures, ofIgnores.failures, grouped.failures].flat(),
  );
  if (results.length === 0 && failures.length === 0) refuseEmptyFolder(selection, leftOut);
  return {
    findings: grouped.findings.filter(({ rule }) => isReported(workspace, rule)),
    files: results.map(({ file }) => file),
    leftOut,
    skipped: leftOut.flatMap(({ file }) => (selection.named.has(file) ? file : [])),
    pins: results.length > 0 ? pinsOf(results) : [pinAt(workspace, workspace.options.cwd)],
    harnesses: inHarnessOrder(results.flatMap(({ harnesses }) => harnesses)),
    guessesHarnesses: results.some(({ role, guessedHarnesses }) => role === "task" && guessedHarnesses.length > 0),
    failures,
    hasLookedAt: failures.length === 0 ? lookedAt(workspace, checked) : () => false,
  };
}

function refuseEmptyFolder({ folders: [folder] }: Selection, [first]: readonly LeftOut[]): void {
  const example = first ? ` ${first.file} is left out: it is ${first.reason}.` : "";
  if (folder) throw new UsageError(`There are no task or experiment files in ${folder}.${example}`);
}

function pinsOf(results: readonly FileResult[]): Pin[] {
  const groups = [...groupBy(results, ({ pin }) => `${pin.version} ${pin.file}`).values()];
  return groups.sort((left, right) => right.length - left.length).map(([{ pin }]) => pin);
}
