import { unique } from "../base/collections.ts";
import { isBlocking } from "../framework/problem.ts";
import { type IgnoreComment, ignoreCommentsOf, suppresses } from "../project/ignore-comments.ts";
import { locate } from "../project/location.ts";
import type { Pin } from "../project/pin.ts";
import type { FileRole } from "../project/recognize.ts";
import { isSkippedTask, openFile, type Subject, subjectOf } from "../project/subject.ts";
import type { Workspace } from "../project/workspace.ts";
import { speculativePlansOf } from "../rules/inputs/plans.ts";
import { duplicateTaskId } from "../rules/load/duplicate-task-id.ts";
import type { TaskSummary } from "../rules/scopes.ts";
import { type RuleOutcome, runRules } from "./run-rules.ts";

/** All that is kept of a checked file. It is plain data, and small. */
export interface FileResult extends RuleOutcome {
  readonly file: string;
  readonly role: FileRole;
  readonly pin: Pin;
  readonly harnesses: readonly string[];
  /** Those that rules were asked about only because nothing names a harness. */
  readonly guessedHarnesses: readonly string[];
  /** Flags or declared runs say which harnesses it runs on. */
  readonly knowsHarnesses: boolean;
  /** The experiment files that its plans use. */
  readonly experiments: readonly string[];
  /** Unset for an experiment, and for a task that is skipped or has no id. */
  readonly summary?: TaskSummary;
  readonly ignores: readonly IgnoreComment[];
  /** It or its experiment does not load, or a rule threw, so a rule's silence proves nothing. */
  readonly isPartial: boolean;
}

/** What a file has to be taken as. Of a `supporting` experiment, only what stops its tasks from running counts. */
export type KnownRole = "experiment" | "supporting";

/** Undefined for a file that is not ours. */
export function checkFile(workspace: Workspace, file: string, role?: KnownRole): FileResult | undefined {
  const { reader, options } = workspace;
  const key = `check ${file} ${role ?? ""}`;
  if (!options.store) return reader.remember(key, () => check(workspace, file, role));
  const stored = options.store.recall(storedKey(workspace, file, role));
  if (stored) return stored.value as FileResult | undefined;
  const { configFile } = workspace.projectOf(file);
  const result = reader.remember(key, () => {
    // The config's text counts even for a file that turns out not to be ours.
    workspace.project(configFile);
    return check(workspace, file, role);
  });
  options.store.keep(storedKey(workspace, file, role), result, () => reader.readsBehind(key));
  return result;
}

export function isStored(workspace: Workspace, file: string): boolean {
  return workspace.options.store?.recall(storedKey(workspace, file)) !== undefined;
}

/** It names the answers of the lookups, whose reads a stored result is not tied to. */
function storedKey(workspace: Workspace, file: string, role?: KnownRole): string {
  return workspace.reader.rememberLookup(`stored key of ${file} ${role}`, () => {
    const folder = workspace.folderOf(file);
    return JSON.stringify([file, role, workspace.projectAt(folder).configFile, workspace.pinAt(folder)]);
  });
}

function check(workspace: Workspace, file: string, role: KnownRole | undefined): FileResult | undefined {
  const source = openFile(workspace, file, role && "experiment");
  if (!source) return undefined;
  const subject = subjectOf(workspace, source);
  const experiments = (subject.role === "task" ? subject.runs : [])
    .map(({ experiment }) => experiment.source)
    .filter(({ kind }) => kind === "experiment");
  const ignores = ignoreCommentsOf(source);
  const hasNothingToTell = role === "supporting" && subject.refusals.length === 0;
  const outcome = hasNothingToTell ? { sightings: [], sightingsAlone: [], failures: [] } : runRules(subject, workspace);
  return {
    file,
    role: subject.role,
    pin: subject.pin,
    harnesses: unique(subject.plans.flatMap(({ harness }) => harness ?? [])),
    guessedHarnesses: unique(speculativePlansOf(subject).map(({ harness }) => harness)),
    knowsHarnesses: subject.plans.every(
      ({ run, config }) => run.declaresHarnesses || (run.isDeclared && config.get("agent").get("type").isAuthored),
    ),
    experiments: unique(experiments.map(({ path }) => path)),
    summary: summaryOf(subject, ignores),
    ignores,
    isPartial: source.document.problems.length > 0 || outcome.failures.length > 0 || isRefused(subject),
    ...outcome,
  };
}

/** The files of which a check may have missed something. An experiment's values show in the tasks that it runs. */
export function partlySeen(results: readonly FileResult[]): Set<string> {
  return new Set(results.flatMap(({ isPartial, file, experiments }) => (isPartial ? [file, ...experiments] : [])));
}

function isRefused(subject: Subject): boolean {
  const experiments = subject.role === "task" ? subject.runs.map(({ experiment }) => experiment) : [];
  return [subject, ...experiments, ...subject.plans].some(({ refusals }) => refusals.some(isBlocking));
}

function summaryOf(subject: Subject, ignores: readonly IgnoreComment[]): TaskSummary | undefined {
  if (subject.role !== "task") return undefined;
  const { task, runs, rows } = subject;
  const id = task.view.get("task_id");
  if (id.value === undefined || isSkippedTask(subject)) return undefined;
  const at = locate(id.origin);
  return {
    id: id.value,
    at,
    mayShareId: ignores.some((comment) => suppresses(comment, duplicateTaskId.id, at)),
    runs: runs.map((run) => run.id),
    hasDeclaredRun: runs.some(({ isDeclared }) => isDeclared),
    rowIds: rows?.map((row) => row.id),
  };
}
