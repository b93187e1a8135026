// A lint that knows which of its findings a change has brought.

import { UsageError, unlessRefused } from "../../base/errors.ts";
import { type Glance, glanceAt } from "../../project/files/glance.ts";
import type { Workspace } from "../../project/workspace.ts";
import { applyBaselines } from "../baseline/baseline.ts";
import { checkFile } from "../check-file.ts";
import type { Finding } from "../finding.ts";
import { type LintResult, lintBeforeBaseline } from "../lint.ts";
import { filesOf, type Selection } from "../select.ts";
import { newFindings } from "./new-findings.ts";
import { type Base, hasChanged, type Past, pastSelection, roleIn } from "./past.ts";

export interface Comparison extends Base {
  /** The findings that the base does not have. */
  readonly fresh: ReadonlySet<Finding>;
  /** The others are left out of the result. */
  readonly isOnlyNew: boolean;
  hasChanged(file: string): boolean;
}

export interface ComparedLint extends LintResult {
  readonly comparison: Comparison;
}

/** With more edited tasks than this, the whole suite on several threads is as quick. */
const FEW_TASKS = 100;

/** How many other tasks are tried for showing that a finding in an experiment is old, before all are. */
const WITNESSES = [1, 40];

/** `atBase` is what to check at the base. By default that is what the same paths select there. */
export function lintCompared(now: Workspace, selection: Selection, past: Past, atBase?: Selection): ComparedLint {
  const { hasLookedAt, ...result } = lintBeforeBaseline(now, selection);
  const { revision, commit } = past;
  const notes = [...past.notes];
  let earlier: readonly Finding[] = [];
  try {
    const before = result.findings.length > 0 ? (atBase ?? pastSelection(past, selection)) : undefined;
    if (before && filesOf(before).length > 0) earlier = lintBeforeBaseline(past.workspace, before).findings;
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    notes.push(`The base cannot be checked, so all findings count as new. ${error.message}`);
  }
  const fresh = newFindings(result.findings, earlier, now, past);
  return {
    ...result,
    ...applyBaselines(now, { ...result, hasLookedAt }),
    comparison: { revision, commit, notes, fresh, isOnlyNew: false, hasChanged: (file) => hasChanged(now, past, file) },
  };
}

/**
 * Finds the same new findings as `lintCompared` without checking the whole suite, where only the text of a few tasks has
 * changed. Undefined for any other change. Such a change reaches other files in two ways: through an experiment, and
 * through a suite rule. So a part with their namesakes is enough, if all its new findings lie in those tasks and no rule
 * has asked for all tasks.
 */
export function lintEditedTasks(now: Workspace, selection: Selection, past: Past): ComparedLint | undefined {
  const isTask = (file: string): boolean => [now, past.workspace].every((each) => roleIn(each, file) === "task");
  if (past.changed.length > FEW_TASKS || !past.changed.every(isTask)) return undefined;
  const all = filesOf(selection);
  const edited = new Set(all.filter((file) => hasChanged(now, past, file)));
  // An edit can make a task of what was another task's starting file.
  const stagedBy = (workspace: Workspace, file: string): string => String(glanceAt(workspace, file).stagedPaths);
  if (past.changed.some((file) => stagedBy(now, file) !== stagedBy(past.workspace, file))) {
    const wasSelected = new Set(filesOf(pastSelection(past, selection)));
    if (!all.every((file) => wasSelected.has(file))) return undefined;
  }

  // An experiment without a task has findings of its own. So one that a task joins or leaves needs another in the part.
  const experimentsOf = (workspace: Workspace, file: string): readonly string[] =>
    unlessRefused(() => checkFile(workspace, file))?.experiments ?? [];
  const switched = [...edited].flatMap((file) => {
    const [before, after] = [experimentsOf(past.workspace, file), experimentsOf(now, file)];
    return [...before, ...after].filter((experiment) => before.includes(experiment) !== after.includes(experiment));
  });
  const ids = new Set([...edited].flatMap((file) => [now, past.workspace].map((each) => glanceAt(each, file).taskId)));
  const isConcerned = ({ taskId, mayBeExperiment }: Glance): boolean => mayBeExperiment || ids.has(taskId);
  let needsAllTasks = false;

  for (const count of WITNESSES) {
    const step = Math.ceil(all.length / count);
    const taken = new Set(
      all.filter((file, index) => edited.has(file) || index % step === 0 || isConcerned(glanceAt(now, file))),
    );
    const witnessed = [...taken].flatMap((file) => (edited.has(file) ? [] : experimentsOf(now, file)));
    if (!switched.every((experiment) => witnessed.includes(experiment))) continue;
    const part: Selection = {
      ...selection,
      files: selection.files.filter((file) => taken.has(file)),
      dependents: selection.dependents.filter((file) => taken.has(file)),
      folders: [],
      onAllTasks: () => (needsAllTasks = true),
    };
    // What a part refuses, such as a --rule that only another config has, the whole may take.
    const result = unlessRefused(() => lintCompared(now, part, past, part));
    if (!result || needsAllTasks) break;
    if ([...result.comparison.fresh].every(({ file }) => edited.has(file))) return result;
  }
  return undefined;
}

/** Leaves out the old findings, and what the summary would say of files that have not changed. */
export function onlyNew(now: Workspace, result: ComparedLint): ComparedLint {
  const { fresh } = result.comparison;
  const findings = result.findings.filter((finding) => fresh.has(finding));
  const shown = new Set(findings);
  const hidden = [...fresh].filter((finding) => !shown.has(finding));
  const { baselines } = applyBaselines(now, { findings: hidden, files: [], hasLookedAt: () => false });
  const leftOut = result.leftOut.filter(
    ({ file }) => result.comparison.hasChanged(file) || result.skipped.includes(file),
  );
  return { ...result, findings, baselines, leftOut, comparison: { ...result.comparison, isOnlyNew: true } };
}
