import { UsageError } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { RELEASES, type Release } from "../base/release.ts";
import type { Experiment } from "../framework/fields/experiment.ts";
import type { Loaded } from "../framework/load.ts";
import { flagValue, type Override, parseDefine, refuseOverridePath } from "../framework/overrides.ts";
import { packagedDefault } from "../framework/packaged-default.ts";
import type { Run } from "../framework/plan.ts";
import type { Setting } from "../framework/setting.ts";
import { ConfigError } from "./config.ts";
import { AS_WRITTEN, type RunConfig } from "./config-fields.ts";
import type { Project } from "./project.ts";
import { roleOf } from "./recognize.ts";
import type { Workspace } from "./workspace.ts";

export interface DeclaredRun {
  /** The file, unless it is the packaged default. */
  readonly experiment: string | undefined;
  /** On demand, so that a task's check does not parse the experiments of other runs. */
  load(): Run;
  takes(file: string, tags: readonly string[]): boolean;
}

/** The runs of a project with the flags applied: `-e` replaces them, and `--type`, `--model` and `-D` change them. */
export function declaredRuns(workspace: Workspace, { configFile }: Project, release: Release): readonly DeclaredRun[] {
  return workspace.reader.remember(`runs ${release} ${configFile}`, () => {
    const project = workspace.project(configFile);
    const { experiment } = workspace.options;
    if (experiment === undefined)
      return project.config
        .get("runs")
        .items()
        .map((entry) => configuredRun(entry, workspace, project, release));
    const path = workspace.absolute(experiment);
    const loaded = workspace.experiment(path, project, release);
    if (isTask(loaded))
      throw new UsageError(`-e takes an experiment, and ${experiment} is a task. Give it without -e.`);
    const run = { ...runOf(loaded, workspace, release), isDeclared: true };
    return [{ experiment: path, load: () => run, takes: () => true }];
  });
}

/** The runs that take a task. One in no run is checked over the packaged default. */
export function runsOfTask(
  workspace: Workspace,
  project: Project,
  release: Release,
  file: string,
  tags: readonly string[],
): Run[] {
  const taking = declaredRuns(workspace, project, release).filter(({ takes }) => takes(file, tags));
  if (taking.length > 0) return taking.map(({ load }) => load());
  const assumed = workspace.reader.remember(`assumed run ${release} ${project.id}`, () =>
    runOf(packagedDefault(workspace.framework(project, release)), workspace, release),
  );
  return [assumed];
}

/** A run that only the flags describe. */
export function runOf(experiment: Loaded<Experiment>, workspace: Workspace, release: Release): Run {
  return { id: experiment.source.path, experiment, ...launchOfFlags(workspace, release) };
}

function launchOfFlags({ options }: Workspace, release: Release): Omit<Run, "id" | "experiment"> {
  const { types = [], model, defines = [] } = options;
  const overrides = [
    ...(model === undefined ? [] : [flagValue("--model", "agent.model", model)]),
    ...defines.map(parseDefine),
  ];
  return {
    types:
      types.length === 0
        ? [undefined]
        : [...new Set(types)].map((type) =>
            type === AS_WRITTEN ? undefined : flagValue("--type", "agent.type", type),
          ),
    overrides: checked(overrides, [release]),
    modelFromCli: model !== undefined,
    name: undefined,
    isGuessed: false,
    cwd: undefined,
    os: "linux",
    isDeclared: false,
    declaresHarnesses: types.length > 0,
  };
}

function configuredRun(
  entry: Setting<RunConfig>,
  workspace: Workspace,
  project: Project,
  release: Release,
): DeclaredRun {
  const fromFlags = launchOfFlags(workspace, release);
  const experiment = experimentFileOf(entry.get("experiment"), workspace, project, release);
  const harnesses = entry.get("harnesses").items();
  const types = harnesses.map(({ value, origin }) =>
    value === AS_WRITTEN ? undefined : { path: ["agent", "type"], origin },
  );
  const overrides = entry
    .get("set")
    .entries()
    .map(([path, { origin }]) => ({ path: path.split("."), origin }));
  const run: Omit<Run, "experiment"> = {
    ...fromFlags,
    id: `${project.id} ${entry.origin.key}`,
    name: entry.get("name").value ?? undefined,
    isGuessed: entry.get("guessed").value === true,
    types: fromFlags.declaresHarnesses || types.length === 0 ? fromFlags.types : types,
    overrides: [...checked(overrides, RELEASES), ...fromFlags.overrides],
    modelFromCli: fromFlags.modelFromCli || entry.get("model-from-cli").value === true,
    cwd: folderOf(entry.get("cwd"), workspace, project),
    os: entry.get("os").value ?? "linux",
    isDeclared: true,
    declaresHarnesses: fromFlags.declaresHarnesses || types.length > 0,
  };
  const [files, excludedFiles] = [entry.get("tasks"), entry.get("exclude-tasks")].map(({ value }) =>
    project.globs(value),
  );
  const [wanted, unwanted] = [entry.get("tags").value, entry.get("exclude-tags").value];
  const takes = (file: string, tags: readonly string[]): boolean =>
    (!wanted?.length || wanted.some((tag) => tags.includes(tag))) &&
    !unwanted?.some((tag) => tags.includes(tag)) &&
    (files?.matches(file) ?? true) &&
    !excludedFiles?.matches(file);
  const load = (): Run =>
    workspace.reader.remember(`run ${run.id} ${release}`, () => {
      // Asked again, so that this is forgotten with the config.
      workspace.project(project.configFile);
      return {
        ...run,
        experiment: experiment
          ? workspace.experiment(experiment, project, release)
          : packagedDefault(workspace.framework(project, release)),
      };
    });
  return { experiment, load, takes };
}

function experimentFileOf(
  { value, origin }: Setting<string | null>,
  workspace: Workspace,
  project: Project,
  release: Release,
): string | undefined {
  if (!value) return undefined;
  const path = project.path(value);
  if (workspace.reader.kind(path) !== "file") throw new ConfigError(origin, `There is no experiment file ${value}.`);
  if (!looksLikeExperiment(workspace.reader, path) && isTask(workspace.experiment(path, project, release)))
    throw new ConfigError(origin, `${value} is a task, not an experiment. List it under tasks.`);
  return path;
}

/** Spares parsing it. Only a key at the start of a line counts, since a task's prompt may hold the word. */
function looksLikeExperiment(reader: FileReader, path: string): boolean {
  const text = reader.skim(path);
  return /^experiment_id:/m.test(text) && !/^task_id:/m.test(text);
}

function isTask({ source }: Loaded<Experiment>): boolean {
  return roleOf(source.text, source.document, () => false) === "task";
}

function folderOf(
  { value, origin }: Setting<string | null>,
  { reader }: Workspace,
  project: Project,
): string | undefined {
  if (!value) return undefined;
  const path = project.path(value);
  if (reader.kind(path) !== "folder") throw new ConfigError(origin, `There is no folder ${value}.`);
  return path;
}

/** A config outlives releases, so it may set a path that any of them has; one that the pin lacks becomes a finding. */
function checked(overrides: Override[], releases: readonly Release[]): Override[] {
  for (const { path, origin } of overrides) {
    const reason = refuseOverridePath(path, releases.at(-1));
    if (reason && releases.every((release) => refuseOverridePath(path, release))) throw new ConfigError(origin, reason);
  }
  return overrides;
}
