// Opens a task or an experiment for the rules: parses it, loads it, and resolves it under each of its runs.

import { basename } from "pathe";
import { absolutePath, dirname } from "../base/absolute-path.ts";
import { cached } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { query } from "../base/query.ts";
import type { Release } from "../base/release.ts";
import type { Row } from "../framework/dataset.ts";
import type { Experiment } from "../framework/fields/experiment.ts";
import type { Task } from "../framework/fields/task.ts";
import type { Framework } from "../framework/framework.ts";
import { type Loaded, loadExperiment, loadTask } from "../framework/load.ts";
import { cannotRead, parseFile, Source } from "../framework/origin.ts";
import type { Plan, Run } from "../framework/plan.ts";
import type { Refusal } from "../framework/problem.ts";
import { resolvePlans } from "../framework/resolve.ts";
import { type CriterionInstance, expandRows } from "../framework/rows.ts";
import { glanceAt } from "./files/glance.ts";
import { isPlainlyATask, isTemplate, mayBeOurs, roleOf } from "./files/recognize.ts";
import { isYamlFile } from "./files/suite-files.ts";
import { passesTags } from "./flags.ts";
import { pathInSuite, pinAt, projectOf } from "./governing.ts";
import type { Pin } from "./pin.ts";
import type { Project } from "./project.ts";
import { declaredRuns, runOf, runsOfTask } from "./runs.ts";
import { experimentSource, frameworkFor } from "./shared-layers.ts";
import type { Workspace } from "./workspace.ts";

interface SubjectBase {
  readonly source: Source;
  readonly project: Project;
  readonly pin: Pin;
  readonly framework: Framework;
  /** What is wrong with the file alone. */
  readonly refusals: readonly Refusal[];
  readonly plans: readonly Plan[];
  /** False where `--run`, `--tags` or `--exclude-tags` leaves the file out. */
  readonly isSelected: boolean;
  /** What rules have derived from this file. See `perFile`. */
  readonly derived: Map<unknown, unknown>;
}

export interface TaskSubject extends SubjectBase {
  readonly role: "task";
  readonly task: Loaded<Task>;
  readonly runs: readonly Run[];
  readonly rows: readonly Row[] | undefined;
  readonly criteria: readonly CriterionInstance[];
}

/** Its plans are for a task that sets nothing, and so show what every task inherits. */
export interface ExperimentSubject extends SubjectBase {
  readonly role: "experiment";
  readonly experiment: Loaded<Experiment>;
}

/** One of our files, loaded and resolved for every run that takes it: all that rules and features look at. */
export type Subject = TaskSubject | ExperimentSubject;

/** Enough to tell a folder of tasks. Another tool may have thousands of files with a task_id in one folder. */
const NEIGHBOURS_READ = 50;
const BLANK_TASK = "<any task>";

/** For what several rules derive from one file. It is worked out once, and is let go with the file's tree. */
export function perFile<S extends Subject, T>(derive: (subject: S) => T): (subject: S) => T {
  return (subject) => cached(subject.derived, derive, () => derive(subject)) as T;
}

export function isSkippedTask(subject: Subject): boolean {
  return subject.role === "task" && subject.task.view.get("skip").value === true;
}

/** The parsed file, if it is a task or an experiment. */
export function openFile(workspace: Workspace, path: string): Source | undefined {
  // What a run names is an experiment, whatever is in it so far.
  if (projectOf(workspace, path).experiments.includes(path)) return experimentSource(workspace, path);
  const content = workspace.reader.read(path, LIMITS.yamlBytes);
  if (content.failure === "too-large" && !mayBeOurs(workspace.reader.read(path, LIMITS.fileBytes).text ?? "task_id"))
    return undefined;
  if (content.failure) throw new UsageError(cannotRead(path, content.failure));
  const { text, isUtf8 } = content;
  const isIncluded = projectOf(workspace, path).claims(path);
  if (!mayBeOurs(text) || (!isIncluded && isTemplate(pathInSuite(workspace, path), text))) return undefined;
  const document = parseFile(text, isUtf8);
  const role = roleOf(text, document, () => isIncluded || liesAmongTasks(workspace.reader, path));
  return role && new Source(path, role, text, document);
}

export const isExperiment = query(
  "is experiment",
  (workspace: Workspace, file: string) =>
    isYamlFile(file) && glanceAt(workspace, file).mayBeExperiment && openFile(workspace, file)?.kind === "experiment",
  { fingerprint: String },
);

/** Whether a task lies beside a file, or under the same name in a folder beside the file's own. */
function liesAmongTasks(reader: FileReader, file: string): boolean {
  const [folder, name] = [dirname(file), basename(file)];
  const pathsIn = (parent: string): string[] =>
    reader
      .list(parent)
      .slice(0, NEIGHBOURS_READ)
      .map((entry) => absolutePath(parent, entry.name));
  const neighbours = [
    ...pathsIn(folder).filter(isYamlFile),
    ...pathsIn(dirname(folder)).map((other) => `${other}/${name}`),
  ];
  return neighbours.some((other) => other !== file && isPlainlyATask(reader.skim(other)));
}

/** `release` takes the place of the file's pin. */
export function subjectOf(workspace: Workspace, source: Source, release?: Release): Subject {
  const project = projectOf(workspace, source.path);
  const pin = pinAt(workspace, dirname(source.path));
  const framework = frameworkFor(workspace, project.configFile, release ?? pin);
  const base = { source, project, pin, framework, derived: new Map() };
  if (source.kind === "experiment") {
    const experiment = loadExperiment(source, framework);
    return {
      ...base,
      role: "experiment",
      experiment,
      refusals: experiment.refusals,
      isSelected:
        !workspace.options.runs?.length ||
        declaredRuns(workspace, project.configFile, framework.id).some((run) => run.experiment === source.path),
      plans: inheritedPlans(workspace, experiment, base),
    };
  }
  const task = loadTask(source, framework);
  const { rows, criteria, refusals } = expandRows(task, framework);
  const tags = task.view
    .get("tags")
    .items()
    .flatMap(({ value }) => value ?? []);
  const runs = runsOfTask(workspace, project, framework, source.path, tags);
  // A task whose tags cannot be read may be one of those that are meant.
  const canReadTags = source.document.problems.length === 0 && task.view.get("tags").value !== undefined;
  const isSelected =
    !canReadTags || (runs.length > 0 && passesTags(tags, workspace.options.tags, workspace.options.excludeTags));
  return underRuns(
    { role: "task", isSelected, task, rows, criteria, refusals: [...task.refusals, ...refusals], ...base },
    isSelected ? runs : [],
  );
}

/** A loaded task, resolved for these runs. */
export function underRuns(loaded: Omit<TaskSubject, "runs" | "plans">, runs: readonly Run[]): TaskSubject {
  const { task, criteria, framework } = loaded;
  const plans = runs.flatMap((run) => resolvePlans(task, criteria, run, framework));
  return { ...loaded, runs, plans, derived: new Map() };
}

/** A task that sets nothing. */
export function blankTask(framework: Framework): Loaded<Task> {
  return loadTask(new Source(BLANK_TASK, "packaged", "task_id: any\ndescription: any\ninitial_prompt: any"), framework);
}

function inheritedPlans(
  workspace: Workspace,
  experiment: Loaded<Experiment>,
  { project, framework }: Pick<Subject, "project" | "framework">,
): Plan[] {
  const blank = blankTask(framework);
  const declared = declaredRuns(workspace, project.configFile, framework.id)
    .filter((run) => run.experiment === experiment.source.path)
    .map(({ launch }) => ({ ...launch, experiment }));
  const runs = declared.length > 0 ? declared : [runOf(experiment, workspace.options, framework)];
  return runs
    .flatMap((run) => resolvePlans(blank, [], run, framework))
    .map((plan) => ({ ...plan, refusals: plan.refusals.filter((refusal) => holdsForAnyTask(refusal, plan)) }));
}

/** A task could supply a missing key, go without a prompt, or name the harness that takes a key. */
function holdsForAnyTask({ kind, at }: Refusal, plan: Plan): boolean {
  if (kind === "missing-key" || kind === "invalid-combination" || at.source.path === BLANK_TASK) return false;
  return kind !== "harness-rejects-field" || plan.config.get("agent").get("type").isAuthored;
}
