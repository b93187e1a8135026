// The runs that take a task, from the config and the flags.

import { basename } from "pathe";
import { isDefined, unique } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import type { FileKind, FileReader } from "../base/file-reader.ts";
import { query } from "../base/query.ts";
import { RELEASES, type Release } from "../base/release.ts";
import { listOf, quoted } from "../base/words.ts";
import type { Experiment } from "../framework/fields/experiment.ts";
import type { Framework } from "../framework/framework.ts";
import type { Loaded } from "../framework/load.ts";
import type { Source } from "../framework/origin.ts";
import { flagValue, type Override, parseDefine, refuseOverridePath } from "../framework/overrides.ts";
import { packagedDefault } from "../framework/packaged-default.ts";
import type { Run } from "../framework/plan.ts";
import type { Setting } from "../framework/setting.ts";
import { ConfigError } from "./config.ts";
import { AS_WRITTEN, type RunConfig } from "./config-fields.ts";
import { roleOf } from "./files/recognize.ts";
import { YAML_NAME } from "./files/search.ts";
import { type Flags, passesTags } from "./flags.ts";
import { projectOfConfig } from "./governing.ts";
import type { Project } from "./project.ts";
import { experimentFor, experimentSource, frameworkById } from "./shared-layers.ts";
import { givenPath, type Workspace } from "./workspace.ts";

export interface DeclaredRun {
  /** The file, unless it is the packaged default. */
  readonly experiment: string | undefined;
  /** The run without its experiment, which is parsed only once the run takes a task. */
  readonly launch: Omit<Run, "experiment">;
  readonly tags?: readonly string[] | null;
  readonly excludeTags?: readonly string[] | null;
  takes(file: string, tags: readonly string[]): boolean;
}

/** The runs of a project with the flags applied: `-e` replaces them, `--run` picks among them, and the others change them. */
export const declaredRuns = query(
  "declared runs",
  (workspace: Workspace, configFile: string | undefined, frameworkId: string): readonly DeclaredRun[] => {
    const framework = frameworkById(workspace, frameworkId);
    const project = projectOfConfig(workspace, configFile);
    const { experiment } = workspace.options;
    if (experiment === undefined) {
      const entries = project.config.get("runs").items();
      const all = entries.map((entry) => configuredRun(entry, workspace, project, framework));
      return workspace.options.runs?.length ? runsNamed(workspace.options.runs, all) : all;
    }
    const path = givenPath(workspace, experiment);
    if (isTask(experimentSource(workspace, path)))
      throw new UsageError(`-e takes an experiment, and ${experiment} is a task. Give it without -e.`);
    const launch = { id: path, ...launchOfFlags(workspace.options, framework), isDeclared: true };
    return [{ experiment: path, launch, takes: () => true }];
  },
);

/** What `--run` knows it by. */
export function nameOfRun({ launch, experiment }: DeclaredRun): string | undefined {
  return launch.name ?? (experiment && basename(experiment).replace(YAML_NAME, ""));
}

function runsNamed(names: readonly string[], all: readonly DeclaredRun[]): DeclaredRun[] {
  const known = unique(all.map(nameOfRun).filter(isDefined));
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    const choice = known.length > 0 ? `It has ${listOf(known)}.` : "Give a run a name in task-lint.yaml.";
    throw new UsageError(`The config has no run ${quoted(unknown)}. ${choice}`);
  }
  return all.filter((run) => names.includes(nameOfRun(run) ?? ""));
}

/** The runs that take a task. One in no run is checked over the packaged default, unless `--run` names the runs. */
export function runsOfTask(
  workspace: Workspace,
  { configFile }: Project,
  framework: Framework,
  file: string,
  tags: readonly string[],
): Run[] {
  const indexes = declaredRuns(workspace, configFile, framework.id).flatMap(({ takes }, index) =>
    takes(file, tags) ? index : [],
  );
  const isInNoRun = indexes.length === 0 && !workspace.options.runs?.length;
  return (isInNoRun ? [NO_RUN] : indexes).map((index) => loadedRun(workspace, configFile, framework.id, index));
}

const NO_RUN = -1;

/** A query, so that the tasks of a run share one object and all that is derived from it. */
const loadedRun = query(
  "run",
  (workspace: Workspace, configFile: string | undefined, frameworkId: string, index: number): Run => {
    const declared = declaredRuns(workspace, configFile, frameworkId)[index];
    const framework = frameworkById(workspace, frameworkId);
    const experiment = declared?.experiment
      ? experimentFor(workspace, declared.experiment, frameworkId)
      : packagedDefault(framework);
    return declared ? { ...declared.launch, experiment } : runOf(experiment, workspace.options, framework);
  },
);

/** A run that only the flags describe. */
export function runOf(experiment: Loaded<Experiment>, flags: Flags, framework: Framework): Run {
  return { id: experiment.source.path, experiment, ...launchOfFlags(flags, framework) };
}

function launchOfFlags(flags: Flags, framework: Framework): Omit<Run, "id" | "experiment"> {
  const { types = [], model, driver, defines = [] } = flags;
  if (driver !== undefined && !framework.newerVersion && !/^(?:tempdir|docker)$/i.test(driver))
    throw new UsageError(`--driver takes tempdir or docker, not ${quoted(driver)}.`);
  const overrides = [
    ...(model === undefined ? [] : [flagValue("--model", "agent.model", model)]),
    ...(driver === undefined ? [] : [flagValue("--driver", "sandbox.driver", driver.toLowerCase())]),
    ...defines.map(parseDefine),
  ];
  const launches = unique(types).map((type) =>
    type === AS_WRITTEN ? undefined : flagValue("--type", "agent.type", type),
  );
  return {
    types: launches.length > 0 ? launches : [undefined],
    overrides: withKnownPaths(overrides, framework, [framework.release]),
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
  framework: Framework,
): DeclaredRun {
  const fromFlags = launchOfFlags(workspace.options, framework);
  const { reader } = workspace;
  const named = entry.get("experiment");
  const experiment = pathOf(named, "file", reader, project);
  if (experiment && !looksLikeExperiment(reader, experiment) && isTask(experimentSource(workspace, experiment)))
    throw new ConfigError(named.origin, `${named.value} is a task, not an experiment. List it under tasks.`);
  const harnesses = entry.get("harnesses").items();
  const types = harnesses.map(({ value, origin }) =>
    value === AS_WRITTEN ? undefined : { path: ["agent", "type"], origin },
  );
  const defines = entry.get("set").entries();
  const overrides = defines.map(([path, { origin }]) => ({ path: path.split("."), origin }));
  const run: Omit<Run, "experiment"> = {
    ...fromFlags,
    id: `${project.id} ${entry.origin.key}`,
    name: entry.get("name").value ?? undefined,
    isGuessed: entry.get("guessed").value === true,
    types: fromFlags.declaresHarnesses || types.length === 0 ? fromFlags.types : types,
    overrides: [...withKnownPaths(overrides, framework, RELEASES), ...fromFlags.overrides],
    modelFromCli: fromFlags.modelFromCli || entry.get("model-from-cli").value === true,
    cwd: pathOf(entry.get("cwd"), "folder", reader, project),
    os: entry.get("os").value ?? "linux",
    isDeclared: true,
    declaresHarnesses: fromFlags.declaresHarnesses || types.length > 0,
  };
  const files = project.globs(entry.get("tasks").value);
  const excludedFiles = project.globs(entry.get("exclude-tasks").value);
  const [wanted, unwanted] = [entry.get("tags").value, entry.get("exclude-tags").value];
  const takes = (file: string, tags: readonly string[]): boolean =>
    passesTags(tags, wanted, unwanted) && (files?.matches(file) ?? true) && !excludedFiles?.matches(file);
  return { experiment, launch: run, tags: wanted, excludeTags: unwanted, takes };
}

/** The file or folder that a run names, if it names one. It has to be there. */
function pathOf(at: Setting<string | null>, kind: FileKind, reader: FileReader, project: Project): string | undefined {
  const { value, origin } = at;
  if (!value) return undefined;
  if (reader.kind(project.path(value)) === kind) return project.path(value);
  throw new ConfigError(origin, `There is no ${kind === "file" ? "experiment file" : kind} ${value}.`);
}

/** A quick test, which spares parsing a real experiment here. Only a key at the start of a line counts, since a task's prompt may hold the word. */
function looksLikeExperiment(reader: FileReader, path: string): boolean {
  const text = reader.skim(path);
  return /^experiment_id:/m.test(text) && !/^task_id:/m.test(text);
}

function isTask(source: Source): boolean {
  return roleOf(source.text, source.document, () => false) === "task";
}

/**
 * A config outlives releases, so it may set a path that any of them has. One that the pin lacks becomes a finding, as does
 * any path under a release whose fields we do not know.
 */
function withKnownPaths(overrides: Override[], framework: Framework, releases: readonly Release[]): Override[] {
  const { models, hasUnknownFields } = framework;
  for (const { path, origin } of hasUnknownFields ? [] : overrides) {
    const reason = refuseOverridePath(path, framework);
    if (reason && releases.every((release) => refuseOverridePath(path, { release, models })))
      throw new ConfigError(origin, reason);
  }
  return overrides;
}
