// The check of one file: parse, load, resolve, run the rules. Only plain data is kept, so the file's tree is let go.

import { unique } from "../base/collections.ts";
import { query } from "../base/query.ts";
import type { Source } from "../framework/origin.ts";
import { isBlocking } from "../framework/problem.ts";
import type { FileRole } from "../project/files/recognize.ts";
import { type IgnoreComment, ignoreCommentsOf } from "../project/ignore-comments.ts";
import type { Pin } from "../project/pin.ts";
import { experimentSource } from "../project/shared-layers.ts";
import { openFile, type Subject, subjectOf } from "../project/subject.ts";
import type { Workspace } from "../project/workspace.ts";
import { plansOf, speculativePlansOf } from "../rules/inputs/plans.ts";
import { summaryOf, type TaskSummary } from "../rules/inputs/summary.ts";
import { type RulesOutput, runFileRules } from "./file-rules.ts";
import { doubtingGuessedRuns } from "./guessed-runs.ts";
import { type Obstacles, obstaclesOf } from "./obstacles.ts";

export interface FileResult extends RulesOutput {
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
  readonly summary?: TaskSummary;
  readonly ignores: readonly IgnoreComment[];
  readonly obstacles: Obstacles;
  /** The file or its experiment does not load, or a rule threw, so a rule's silence proves nothing. */
  readonly isPartial: boolean;
}

/** Undefined for a file that is no task or experiment, or that the flags leave out. */
export const checkFile = query(
  "checked file",
  (workspace: Workspace, file: string): FileResult | undefined => {
    const source = openFile(workspace, file);
    return source && checkSource(workspace, source);
  },
  { isStored: true },
);

export function checkSource(workspace: Workspace, source: Source): FileResult | undefined {
  const subject = subjectOf(workspace, source);
  if (!subject.isSelected) return undefined;
  const said = runFileRules(subject, workspace);
  return resultOf(subject, { ...said, reports: doubtingGuessedRuns(said.reports, subject, workspace) });
}

/** For an experiment that a checked task runs under, and that is not selected itself. Only what coder-eval refuses is reported. */
export const checkSupportingExperiment = query(
  "supporting experiment",
  (workspace: Workspace, file: string): FileResult => {
    const subject = subjectOf(workspace, experimentSource(workspace, file));
    const { reports = [], failures = [] } = subject.refusals.length > 0 ? runFileRules(subject, workspace) : {};
    return resultOf(subject, { reports: reports.filter(({ effect }) => effect), reportsWithoutTask: [], failures });
  },
);

function resultOf(subject: Subject, reports: RulesOutput): FileResult {
  const { source, role, pin, plans } = subject;
  const experiments = subject.role === "task" ? subject.runs.map(({ experiment }) => experiment) : [];
  const isRefused = [subject, ...experiments, ...plans].some(({ refusals }) => refusals.some(isBlocking));
  return {
    file: source.path,
    role,
    pin,
    harnesses: unique(plansOf(subject).map(({ harness }) => harness)),
    guessedHarnesses: unique(speculativePlansOf(subject).map(({ harness }) => harness)),
    knowsHarnesses: plans.every(
      ({ run, config }) => run.declaresHarnesses || (run.isDeclared && config.get("agent").get("type").isAuthored),
    ),
    experiments: unique(experiments.flatMap(({ source }) => (source.kind === "experiment" ? source.path : []))),
    summary: summaryOf(subject),
    ignores: ignoreCommentsOf(source),
    obstacles: obstaclesOf(subject),
    isPartial: source.document.problems.length > 0 || reports.failures.length > 0 || isRefused,
    ...reports,
  };
}
