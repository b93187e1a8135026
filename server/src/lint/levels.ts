// Stage 5 of a lint: give each report its final level, and drop those that the config or a comment turns off.

import { cached, memoized } from "../base/collections.ts";
import { query } from "../base/query.ts";
import { glanceAt } from "../project/files/glance.ts";
import { search } from "../project/files/search.ts";
import { suiteFilesAmong } from "../project/files/suite-files.ts";
import { projectOf, suiteRootOf } from "../project/governing.ts";
import { type IgnoreComment, suppresses } from "../project/ignore-comments.ts";
import type { Project } from "../project/project.ts";
import { isExperiment } from "../project/subject.ts";
import type { Workspace } from "../project/workspace.ts";
import { type Doubt, doubtOf } from "../rules/assumptions.ts";
import type { Fix } from "../rules/fix.ts";
import type { CheckedFiles } from "./check-selection.ts";
import { bySeverity, type LeveledReport, type Report, type ReportsFrom } from "./finding.ts";

/** The rules that each comment has suppressed. */
export type UsedIgnores = ReadonlyMap<IgnoreComment, ReadonlySet<string>>;

export function applyLevels(
  workspace: Workspace,
  { selection, results, supporting }: CheckedFiles,
  batches: readonly ReportsFrom[],
): { reports: LeveledReport[]; usedIgnores: UsedIgnores } {
  const ignoresIn = new Map([...results, ...supporting].map(({ file, ignores }) => [file, ignores]));
  const usedIgnores = new Map<IgnoreComment, Set<string>>();
  // Until its suite has been read, a file is taken to have experiments: a level had better rise later than fall.
  const expectsExperiments = selection.isAlone || results.some(({ role }) => role === "experiment");
  const taskFiles = new Set(results.flatMap(({ role, file }) => (role === "task" ? file : [])));
  // The tasks of an experiment share the reports that lie in it, but each project sets its own levels.
  const tasksByReportIn = memoized((_: Project) => new Map<Report, string[]>());
  const reports: LeveledReport[] = [];
  for (const { file, reports: own } of batches) {
    const project = projectOf(workspace, file);
    const tasksOf = tasksByReportIn(project);
    for (const report of own) {
      const isNew = !tasksOf.has(report);
      const tasks = cached(tasksOf, report, () => []);
      if (taskFiles.has(file)) tasks.push(file);
      if (!isNew) continue;
      const { rule, at } = report;
      const level = project.levelOf(rule, at.file) ?? report.severity;
      if (level === "off") continue;
      const comments = ignoresIn.get(at.file)?.filter((comment) => suppresses(comment, rule, at)) ?? [];
      for (const comment of comments) cached(usedIgnores, comment, () => new Set()).add(rule);
      if (comments.length > 0) continue;
      const mayHaveExperiments = (): boolean =>
        expectsExperiments || hasExperiments(workspace, suiteRootOf(workspace, file));
      const assumes = report.assumes.filter((each) => !doubtOf(each).needsExperiments || mayHaveExperiments());
      const doubts = assumes.map(doubtOf);
      const severity = doubts.reduce((low, { atMost }) => (bySeverity(atMost, low) > 0 ? atMost : low), level);
      reports.push({ ...report, tasks, severity, assumes, fixes: doubts.reduce(doubted, report.fixes) });
    }
  }
  return { reports, usedIgnores };
}

/** The fixes that a doubt leaves: none, unsafe ones, or choices. A fix that is a choice already keeps its own reason. */
function doubted(fixes: readonly Fix[], { fixes: demotion }: Doubt): readonly Fix[] {
  if (demotion === "none") return [];
  return fixes.map((fix) => (demotion === "unsafe" ? { ...fix, safe: false } : { ...demotion, ...fix }));
}

const hasExperiments = query("has experiments", (workspace: Workspace, root: string | undefined) => {
  if (root === undefined) return false;
  const files = search(workspace, root).candidates.flatMap(({ file }) =>
    glanceAt(workspace, file).mayBeExperiment ? file : [],
  );
  return suiteFilesAmong(workspace, root, files).some((file) => isExperiment(workspace, file));
});
