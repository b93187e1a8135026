// `parity --fair`: an experiment under which the harnesses get the same task, and the tasks for which it does so.
import { cached, groupBy, unique, uniqueBy } from "../../../base/collections.ts";
import { formatKeyPath } from "../../../base/key-path.ts";
import type { Release } from "../../../base/release.ts";
import { pathOfFeature } from "../../../framework/matrix/features.ts";
import { runsAgent } from "../../../framework/matrix/matrix.ts";
import type { Origin } from "../../../framework/origin.ts";
import { isDocker, type Run } from "../../../framework/plan.ts";
import { type TaskSubject, underRuns } from "../../../project/subject.ts";
import { undeclaredExperimentsAround } from "../../../project/undeclared-experiments.ts";
import { givenPath, type Workspace } from "../../../project/workspace.ts";
import { plansOf } from "../../../rules/inputs/plans.ts";
import { releaseCaveat } from "../../release-caveat.ts";
import { compare, likeWithLike } from "../comparison.ts";
import { countsAgainst, whyNotCompared } from "../parity.ts";
import { type Reason, reasonOf, reasonsIn, type TaskReasons } from "../reasons.ts";
import { featureRow, lineOf, missesTool } from "../rows.ts";
import { type Viewpoint, viewpointOf } from "../viewpoint.ts";
import { ADJUSTMENTS, type Adjustment, FULL_ACCESS, PROMPT_IN_FRONT } from "./adjustments.ts";
import { total, type Weight, weightOf } from "./ceiling.ts";
import { type ChosenRun, chooseRun } from "./chosen-run.ts";
import { commandOf, type Launch } from "./command.ts";
import { type Arm, armsOf, runOfDraft } from "./experiment.ts";

/** Paths are relative to the working folder, but for those in `command`. */
export interface Fair extends Launch {
  readonly experiment: string;
  /** Null for the packaged default. */
  readonly builtOn: string | null;
  readonly variants: readonly { readonly id: string; readonly harness: string; readonly model: string | null }[];
  /** Each with the differences that it ends. */
  readonly changes: readonly { readonly summary: string; readonly ends: readonly Reason[] }[];
  readonly tasks: readonly string[];
  readonly leftOut: readonly TaskReasons[];
  readonly rows: number;
  /** Null unless every row has such a limit. */
  readonly seconds: number | null;
  readonly dollars: number | null;
  readonly ceiling: Weight;
  readonly heaviest: readonly (Weight & { readonly file: string })[];
}

export interface FairDraft {
  readonly fair: Fair;
  /** The text of the experiment. */
  readonly text: string;
  readonly release: Release;
  readonly caveat: string | undefined;
  readonly assumesHarnesses: boolean;
  readonly isGuessed: boolean;
  readonly os: Run["os"];
  /** Experiments that the user may have meant, where none was named. */
  readonly otherExperiments: readonly string[];
  /** The kept tasks that name a harness or a model of their own, which the variants replace. */
  readonly withOwnAgent: number;
  /** The kept tasks that get full access outside a container. */
  readonly openOnHost: number;
}

const HEAVIEST_NAMED = 3;

/** Works out the experiment for `file`, and writes nothing. */
export function draftFair(workspace: Workspace, path: string, file: string): FairDraft {
  const chosen = chooseRun(workspace, path);
  const view = viewpointOf(workspace);
  const arms = armsOf(chosen);
  const start = { file: givenPath(workspace, file), arms };
  const plain = runOfDraft(chosen, { ...start, adjustments: [] });
  const before = chosen.tasks.map((task) => underRuns(task, [plain]));
  const needed = ADJUSTMENTS.filter((adjustment) => canAdjust(adjustment, arms))
    .map((adjustment) => ({ adjustment, ends: differencesIn(before, adjustment, view) }))
    .filter(({ ends }) => ends.length > 0);
  const adjustments = needed.map(({ adjustment }) => adjustment);
  const adjusted = runOfDraft(chosen, { ...start, adjustments });
  const { kept, leftOut } = sift(before, adjusted, adjustments, view);
  const opened = adjustments.includes(FULL_ACCESS) ? kept : [];
  const env = variablesForRoot(opened);
  const run = runOfDraft(chosen, { ...start, adjustments, passedThrough: Object.keys(env) });
  const files = kept.map(({ source }) => source.path);
  const weights = kept.map((task) => ({ file: view.shown(task.source.path), ...weightOf(task) }));
  const ceiling = total(weights);
  const base = chosen.run.experiment.source;
  const builtOn = base.kind === "packaged" ? null : view.shown(base.path);
  const experiment = view.shown(start.file);
  // A value in the new file was copied from the old one, which is where the user can change it.
  const atHome = (reason: Reason): Reason =>
    reason.file === experiment ? { ...reason, file: builtOn ?? undefined, line: undefined } : reason;
  const fair: Fair = {
    experiment,
    builtOn,
    variants: arms.map(({ id, harness, model }) => ({ id, harness, model: model ?? null })),
    changes: needed.map(({ adjustment, ends }) => ({ summary: adjustment.summary, ends: ends.map(atHome) })),
    tasks: files.map(view.shown),
    leftOut: leftOut.map(({ file, reasons }) => ({ file, reasons: reasons.map(atHome) })),
    rows: ceiling.rows,
    seconds: ceiling.rowsWithTimeout === ceiling.rows ? ceiling.seconds : null,
    dollars: ceiling.rowsWithBudget === ceiling.rows ? ceiling.dollars : null,
    ceiling,
    heaviest: weights.sort((a, b) => b.seconds - a.seconds || b.rows - a.rows).slice(0, HEAVIEST_NAMED),
    cwd: view.shown(run.cwd ?? workspace.options.cwd),
    env,
    // Without a task coder-eval would run all that it finds.
    command: kept.length > 0 ? commandOf(workspace, run, chosen.declared, files) : [],
  };
  return {
    fair,
    text: run.experiment.source.text,
    release: chosen.framework.release,
    caveat: releaseCaveat(chosen.framework),
    assumesHarnesses: chosen.assumesHarnesses,
    isGuessed: chosen.run.isGuessed,
    os: run.os,
    otherExperiments: experimentsNotNamed(workspace, chosen).map(view.shown),
    withOwnAgent: kept.filter(({ task }) =>
      (["type", "model"] as const).some((key) => task.view.get("agent").get(key).isSet),
    ).length,
    openOnHost: opened.filter(({ plans }) => !plans.every(isDocker)).length,
  };
}

/** Where the variants of one harness differ in a setting, that is what the experiment compares, and it has to stay. */
function canAdjust(adjustment: Adjustment, arms: readonly Arm[]): boolean {
  if (adjustment === PROMPT_IN_FRONT) return arms.some(({ blank }) => adjustment.changes(blank).length > 0);
  const valuesIn = ({ blank }: Arm): string =>
    JSON.stringify(adjustment.features.map((feature) => blank.config.at(pathOfFeature(feature)).value));
  return [...groupBy(arms, ({ harness }) => harness).values()].every((own) => unique(own.map(valuesIn)).length === 1);
}

/** For each of the adjustment's settings, how the harnesses differ on it in the first task where they do. */
function differencesIn(tasks: readonly TaskSubject[], { features }: Adjustment, view: Viewpoint): Reason[] {
  return features.flatMap((feature) => {
    for (const task of tasks) {
      const rows = likeWithLike(task).groups.map((plans) => featureRow(feature, task, plans, view));
      const differing = rows.find((row) => row?.differs);
      if (differing) return [reasonOf(differing)];
    }
    return [];
  });
}

/** Keeps each task that `parity` calls comparable under the run, unless an adjustment would change what it tests. */
function sift(
  tasks: readonly TaskSubject[],
  run: Run,
  adjustments: readonly Adjustment[],
  view: Viewpoint,
): { kept: TaskSubject[]; leftOut: TaskReasons[] } {
  const kept = new Map<unknown, TaskSubject>();
  const leftOut: TaskReasons[] = [];
  for (const before of tasks) {
    const after = underRuns(before, [run]);
    const reasons = reasonsToLeaveOut(before, after, adjustments, view);
    const id = before.task.view.get("task_id").value;
    if (reasons.length === 0 && cached(kept, id, () => after) !== after)
      reasons.push(ofWholeTask("its task_id is taken, which would abort the run"));
    if (reasons.length > 0) leftOut.push({ file: view.shown(before.source.path), reasons });
  }
  return { kept: [...kept.values()], leftOut };
}

function reasonsToLeaveOut(
  before: TaskSubject,
  after: TaskSubject,
  adjustments: readonly Adjustment[],
  view: Viewpoint,
): Reason[] {
  if (!runsAgent(before.task.view.get("agent").get("type").value)) return [ofWholeTask("runs no agent")];
  const { tables } = compare(after, view);
  const notCompared = whyNotCompared(after, tables);
  if (notCompared) return [ofWholeTask(notCompared)];
  const placeOf = (origin: Origin): Pick<Reason, "file" | "line"> => ({
    file: view.shown(origin.source.path),
    line: lineOf(origin),
  });
  const obstacles = adjustments
    .flatMap((adjustment) => before.plans.flatMap((plan) => adjustment.obstacles(plan)))
    .map(({ feature, why, at }) => ({
      setting: formatKeyPath(pathOfFeature(feature)),
      why,
      harnesses: [],
      ...placeOf(at.origin),
    }));
  // Without its allow list a harness may lose a tool, and a criterion that then fails on all alike tests nothing.
  const differences = reasonsIn(tables, (row) => countsAgainst(row) || missesTool(row));
  return uniqueBy([...obstacles, ...differences], ({ setting, why }) => `${setting} ${why}`);
}

function ofWholeTask(why: string): Reason {
  return { setting: "task", why, harnesses: [] };
}

/** coder-eval's containers run as root, to whom a harness may refuse full access unless a variable says that it is in one. */
function variablesForRoot(tasks: readonly TaskSubject[]): Record<string, string> {
  const names = tasks.flatMap((task) =>
    plansOf(task)
      .filter(isDocker)
      .flatMap(({ harness }) => task.framework.matrix.cell("permission_mode", harness).bypassAsRootNeeds ?? []),
  );
  return Object.fromEntries(names.map((name) => [name, "1"]));
}

function experimentsNotNamed(workspace: Workspace, { run, tasks: [task] }: ChosenRun): readonly string[] {
  return run.isDeclared ? [] : undeclaredExperimentsAround(workspace, task.source.path);
}
