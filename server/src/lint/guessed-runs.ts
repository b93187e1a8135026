// A run with `guessed: true` may not take a task at all, so it proves nothing by itself.
import type { Override } from "../framework/overrides.ts";
import { packagedDefault } from "../framework/packaged-default.ts";
import type { Plan, Run } from "../framework/plan.ts";
import { runOf } from "../project/runs.ts";
import { type Subject, underRuns } from "../project/subject.ts";
import type { Workspace } from "../project/workspace.ts";
import { runFileRules } from "./file-rules.ts";
import type { Report } from "./finding.ts";

/**
 * Marks the reports that rest on such a guess. To tell them, the rules run once more with each guessed run replaced by
 * another run on the same harnesses: one that is sure to take the task, or else the packaged default.
 */
export function doubtingGuessedRuns(
  reports: readonly Report[],
  subject: Subject,
  workspace: Workspace,
): readonly Report[] {
  if (subject.role !== "task" || !subject.runs.some(({ isGuessed }) => isGuessed)) return reports;
  const { source, project, framework, runs, plans } = subject;
  // What an experiment gets wrong by itself holds whichever tasks it takes.
  const isAtStake = ({ rule, severity, at, related }: Report): boolean =>
    (project.levelOf(rule, at.file) ?? severity) !== "info" &&
    [at, ...related].some(({ file }) => file === source.path);
  if (!reports.some(isAtStake)) return reports;

  const sure = runs.filter(({ isGuessed }) => !isGuessed);
  const other = sure[0] ?? runOf(packagedDefault(framework), workspace.options, framework);
  const substitutes = runs
    .filter(({ isGuessed }) => isGuessed)
    .map(
      (run): Run => ({
        ...other,
        types: plans.filter((plan) => plan.run === run).map(typeOf),
        modelFromCli: run.modelFromCli,
        declaresHarnesses: true,
      }),
    );
  const holding = new Set(
    runFileRules(underRuns(subject, [...sure, ...substitutes]), workspace).reports.map(statementOf),
  );
  return reports.map((report) =>
    isAtStake(report) && !holding.has(statementOf(report))
      ? { ...report, assumes: [...report.assumes, { that: "the guessed run takes the task" }] }
      : report,
  );
}

/** What puts a task on a plan's harness: `--type`, or the choice of its experiment. */
function typeOf({ type, config }: Plan): Override | undefined {
  const { origin, isAuthored } = config.get("agent").get("type");
  return type ?? (isAuthored && origin.layer !== "task" ? { path: ["agent", "type"], origin } : undefined);
}

function statementOf({ rule, at, topic, harness, severity }: Report): string {
  return JSON.stringify([rule, at, topic, harness, severity]);
}
