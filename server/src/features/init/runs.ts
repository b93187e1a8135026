// From all the launches that were found to a few named runs.
import { basename, extname } from "pathe";
import { groupBy, unique } from "../../base/collections.ts";
import { AS_WRITTEN } from "../../project/config-fields.ts";
import { pathFrom } from "../../project/location.ts";
import type { WorkspaceOptions } from "../../project/workspace.ts";
import type { Invocation } from "./flow/shell.ts";
import { isWhollyUnknown, knownPart } from "./flow/text.ts";
import { type Launch, launchOf } from "./launch.ts";
import type { Layout } from "./layout.ts";
import { entriesOf, type GuessedEntry, type RunEntry } from "./run-entry.ts";

export interface FoundRun extends GuessedEntry {
  readonly sources: readonly string[];
  /** The target, recipe, script or workflow that launches it. */
  readonly launcher: string;
}

export interface FoundRuns {
  readonly runs: readonly FoundRun[];
  /** Files with a `coder-eval run` whose experiment or tasks could not be told. */
  readonly unread: readonly string[];
}

/** The runs that the flags of init describe, and those of the repository's own launches. */
export function findRuns(options: WorkspaceOptions, layout: Layout, invocations: readonly Invocation[]): FoundRuns {
  const launches = invocations.filter(({ args }) => launchOf(args));
  const sites = [...groupBy(launches, ({ site }) => JSON.stringify(site)).values()].map((alike) => {
    const source = pathFrom(layout.root, alike[0].site.file);
    const launcher = knownPart(alike[0].site.name);
    return {
      source,
      runs: entriesAt(fromLikeliestFolder(alike, layout), layout).map((each) => ({
        ...each,
        sources: [source],
        launcher,
      })),
    };
  });
  const all = [...runsFromFlags(options, layout), ...sites.flatMap(({ runs }) => merged(runs, "tasks"))];
  const runs = merged(all, "harnesses");
  return {
    runs: named(runs.filter((run) => !runs.some((other) => other !== run && covers(other.entry, run.entry)))),
    unread: unique(sites.filter((site) => site.runs.length === 0).map(({ source }) => source)),
  };
}

function runsFromFlags(
  { experiment, types = [], model, defines = [], cwd }: WorkspaceOptions,
  layout: Layout,
): FoundRun[] {
  if (experiment === undefined && model === undefined && types.length + defines.length === 0) return [];
  const launch = { experiment, tasks: [], tags: [], excludedTags: [], hasModel: model !== undefined, defines };
  return (types.length > 0 ? types : [undefined])
    .flatMap((type) => entriesOf({ ...launch, type }, cwd, layout))
    .map((each) => ({ ...each, sources: ["the flags of task-lint init"], launcher: "" }));
}

/** Of the folders in which a script may be started, the first from which its paths lead to the suite. */
function fromLikeliestFolder(invocations: readonly Invocation[], layout: Layout): Invocation[] {
  const likeliest = invocations.find((each) => each.assumedFolder && entriesAt([each], layout).length > 0);
  return invocations.filter(({ assumedFolder }) => !assumedFolder || assumedFolder === likeliest?.assumedFolder);
}

/**
 * The launches of one target or script. Some walks take a list of tasks or an optional model to be empty, which proves
 * no launch without them. So where a launch has them on another walk, only that one counts.
 */
function entriesAt(invocations: readonly Invocation[], layout: Layout): GuessedEntry[] {
  const all = invocations.flatMap(({ args, cwd, isWindows }) => {
    const launch = launchOf(args);
    return launch && !(args.length > 0 && args.every(isWhollyUnknown)) ? [{ launch, cwd, isWindows }] : [];
  });
  const withTasks = preferring(all, "tasks", ({ tasks }) => tasks.length > 0);
  return preferring(withTasks, "hasModel", ({ hasModel }) => hasModel).flatMap(({ launch, cwd, isWindows }) =>
    entriesOf(launch, cwd, layout, isWindows),
  );
}

/** Of launches that differ only in one field, the better ones. */
function preferring<T extends { launch: Launch }>(
  all: T[],
  field: keyof Launch,
  isBetter: (launch: Launch) => boolean,
): T[] {
  const groups = groupBy(all, (each) => JSON.stringify({ ...each, launch: { ...each.launch, [field]: 0 } }));
  return [...groups.values()].flatMap((alike) => {
    const better = alike.filter(({ launch }) => isBetter(launch));
    return better.length > 0 ? better : alike;
  });
}

/** Launches that differ only in one list are one run. */
function merged(runs: readonly FoundRun[], key: "tasks" | "harnesses"): FoundRun[] {
  return [...groupBy(runs, ({ entry }) => JSON.stringify({ ...entry, [key]: 0 })).values()].map((alike) => {
    const lists = alike.map(({ entry }) => entry[key]);
    const values = unique(lists.flatMap((list) => list ?? [])).sort(
      (a, b) => Number(b === AS_WRITTEN) - Number(a === AS_WRITTEN),
    );
    // Without `tasks` a run takes all. Without `harnesses`, they are not known.
    const isUnset = key === "tasks" ? lists.includes(undefined) : values.length === 0;
    return {
      ...alike[0],
      entry: { ...alike[0].entry, [key]: isUnset ? undefined : values },
      sources: unique(alike.flatMap(({ sources }) => sources)),
      guesses: unique(alike.flatMap(({ guesses }) => guesses)),
    };
  });
}

/** Whether a guessed run adds nothing to another, which takes at least the same tasks with the same settings. */
function covers(wide: RunEntry, narrow: RunEntry): boolean {
  const isSame = (key: keyof RunEntry): boolean => JSON.stringify(wide[key]) === JSON.stringify(narrow[key]);
  return (
    narrow.guessed === true &&
    (["tasks", "tags", "exclude-tags"] as const).every((key) => !wide[key] || isSame(key)) &&
    (["experiment", "model-from-cli", "set", "cwd", "os"] as const).every(isSame) &&
    narrow.harnesses?.every((harness) => wide.harnesses?.includes(harness)) === true
  );
}

/** After its experiment, or after what launches it where that tells it apart better. */
function named(runs: readonly FoundRun[]): FoundRun[] {
  const byExperiment = groupBy(runs, ({ entry }) => entry.experiment);
  const byLauncher = groupBy(runs, ({ launcher }) => launcher);
  const taken = new Set<string>();
  return runs.map((run) => {
    const { experiment, os, tags, harnesses } = run.entry;
    const launcher = run.launcher.match(/[\p{L}\d_.]+/gu)?.join("-");
    const isLauncherBetter = byExperiment.get(experiment)?.length !== 1 && byLauncher.get(run.launcher)?.length === 1;
    const stem = experiment && basename(experiment, extname(experiment));
    const base = (isLauncherBetter ? (launcher ?? stem) : (stem ?? launcher)) ?? "default";
    const detail = [os, tags?.[0], harnesses?.[0]].find((each) => each && each !== AS_WRITTEN && !base.includes(each));
    let name = taken.has(base) && detail ? `${base}-${detail}` : base;
    for (let number = 2; taken.has(name); number++) name = `${base}-${number}`;
    taken.add(name);
    return { ...run, entry: { name, ...run.entry } };
  });
}
