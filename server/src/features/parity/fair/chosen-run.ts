// Finds the run that a fair experiment is built on, and the tasks that it takes.
import { groupBy, unique } from "../../../base/collections.ts";
import { UsageError } from "../../../base/errors.ts";
import { listOf } from "../../../base/words.ts";
import type { Framework } from "../../../framework/framework.ts";
import { runsAgent } from "../../../framework/matrix/matrix.ts";
import type { Plan, Run } from "../../../framework/plan.ts";
import { isBlocking } from "../../../framework/problem.ts";
import { resolvePlans } from "../../../framework/resolve.ts";
import { yamlFilesIn } from "../../../project/files/suite-files.ts";
import { type DeclaredRun, declaredRuns, nameOfRun } from "../../../project/runs.ts";
import { blankTask, openFile, subjectOf, type TaskSubject } from "../../../project/subject.ts";
import { givenPath, type Workspace } from "../../../project/workspace.ts";
import { harnessOf } from "../comparison.ts";
import { refuseUnknownHarness } from "../known-harnesses.ts";

export interface ChosenRun {
  readonly run: Run;
  /** Undefined where neither the config nor `-e` gives a run. */
  readonly declared: DeclaredRun | undefined;
  readonly framework: Framework;
  readonly tasks: readonly [TaskSubject, ...TaskSubject[]];
  /** For each variant, what it gives a task that sets nothing, in a launch without `--type`. */
  readonly asWritten: readonly Plan[];
  readonly harnesses: readonly string[];
  /** Nothing names the harnesses to compare, so these are all that the release has. */
  readonly assumesHarnesses: boolean;
}

/** The one run that takes tasks at `path`, or else the one that has several harnesses. */
export function chooseRun(workspace: Workspace, path: string): ChosenRun {
  const launches = tasksAt(workspace, path).flatMap((task) => task.runs.map((run) => ({ task, run })));
  if (launches.length === 0) throw new UsageError(`${path} has no task that the run and its filters take.`);
  const declared = launches.filter(({ run }) => run.isDeclared);
  const candidates = [...groupBy(declared.length > 0 ? declared : launches, ({ run }) => run)].map(([run, group]) =>
    describeRun(workspace, run, [group[0].task, ...group.slice(1).map(({ task }) => task)]),
  );
  const comparing = candidates.filter(({ harnesses, assumesHarnesses }) => harnesses.length > 1 && !assumesHarnesses);
  const choices = comparing.length > 0 ? comparing : candidates;
  const [chosen] = choices;
  if (!chosen || choices.length > 1) throw new UsageError(howToChoose(choices, path));
  const { harnesses, run, tasks, framework } = chosen;
  const fault = run.experiment.refusals.find(isBlocking);
  if (fault) throw new UsageError(`${run.experiment.source.path} does not load: ${fault.message}`);
  refuseUnknownHarness(harnesses, tasks[0].project, framework);
  if (harnesses.length < 2)
    throw new UsageError(
      `A comparison needs two harnesses, and the run has ${harnesses.length > 0 ? `only ${harnesses[0]}` : "none"}. Name each with --type.`,
    );
  return chosen;
}

function tasksAt(workspace: Workspace, path: string): TaskSubject[] {
  const absolute = givenPath(workspace, path);
  const kind = workspace.reader.kind(absolute);
  if (!kind) throw new UsageError(`${path} does not exist.`);
  const tasks = (kind === "folder" ? yamlFilesIn(workspace, absolute) : [absolute]).flatMap((file) => {
    const source = openFile(workspace, file);
    const subject = source?.kind === "task" ? subjectOf(workspace, source) : undefined;
    return subject?.role === "task" ? [subject] : [];
  });
  if (tasks.length > 0) return tasks;
  throw new UsageError(
    kind === "folder"
      ? `There are no task files in ${path}.`
      : `--fair takes a task or a folder of tasks, and ${path} is neither. Give an experiment with -e.`,
  );
}

function describeRun(workspace: Workspace, run: Run, tasks: [TaskSubject, ...TaskSubject[]]): ChosenRun {
  const [{ framework, project }] = tasks;
  const blankPlans = (types: Run["types"]): Plan[] =>
    resolvePlans(blankTask(framework), [], { ...run, types }, framework);
  const named = unique(blankPlans(run.types).flatMap((plan) => harnessOf(plan) ?? [])).filter(runsAgent);
  const assumesHarnesses = named.length < 2 && !run.declaresHarnesses;
  return {
    run,
    declared: declaredRuns(workspace, project.configFile, framework.id).find(({ launch }) => launch.id === run.id),
    framework,
    tasks,
    asWritten: blankPlans([undefined]),
    harnesses: assumesHarnesses ? framework.matrix.agents : named,
    assumesHarnesses,
  };
}

function howToChoose(choices: readonly ChosenRun[], path: string): string {
  if (unique(choices.map(({ framework }) => framework)).length > 1)
    return `The tasks in ${path} are under several configs or pins, and one run cannot take them all. Name a folder that has one.`;
  const names = choices.map(({ declared }) => declared && nameOfRun(declared));
  const choice = `${choices.length} runs take tasks in ${path}. Choose one with --run`;
  return names.every((name) => name !== undefined) && unique(names).length === names.length
    ? `${choice}: ${listOf(names, "or")}.`
    : `${choice}, after giving each a name of its own in task-lint.yaml.`;
}
