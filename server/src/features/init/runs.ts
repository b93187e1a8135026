import { basename } from "pathe";
import { absolutePath, dirname } from "../../base/absolute-path.ts";
import { groupBy, unique } from "../../base/collections.ts";
import { LIMITS } from "../../base/limits.ts";
import { BOM } from "../../base/text.ts";
import { refuseOverridePath } from "../../framework/overrides.ts";
import { AS_WRITTEN } from "../../project/config-fields.ts";
import { filesIn } from "../../project/discover.ts";
import { Globs, isWithin, literalGlob } from "../../project/globs.ts";
import { pathFrom } from "../../project/location.ts";
import { MAKEFILE, workflowRoot } from "../../project/pin.ts";
import type { Workspace } from "../../project/workspace.ts";
import { toPlain } from "../../yaml/nodes.ts";
import { parseYaml } from "../../yaml/parse.ts";
import { type Launch, launchOf } from "./launch.ts";
import type { Layout } from "./layout.ts";
import { makefileScripts } from "./makefile.ts";
import { type Invocation, invocationsIn, isKnown, NAMES_PROGRAM, type Script } from "./script.ts";
import { workflowScripts } from "./workflow.ts";

/** An entry of `runs`, by the config's own keys. */
export interface RunEntry {
  readonly experiment?: string;
  readonly tasks?: readonly string[];
  readonly tags?: readonly string[];
  readonly "exclude-tags"?: readonly string[];
  readonly harnesses?: readonly string[];
  readonly "model-from-cli"?: true;
  readonly set?: Readonly<Record<string, unknown>>;
  readonly cwd?: string;
  readonly os?: "windows";
}

export interface FoundRun {
  readonly entry: RunEntry;
  readonly sources: readonly string[];
  readonly guesses: readonly string[];
}

export interface FoundRuns {
  readonly runs: readonly FoundRun[];
  /** Files with a `coder-eval run` whose experiment or tasks could not be told. */
  readonly unread: readonly string[];
  readonly invocations: readonly Invocation[];
}

/** The runs that the repository's Makefiles, scripts and workflows launch, or the one that the flags describe. */
export function findRuns(workspace: Workspace, layout: Layout): FoundRuns {
  const runs = runsFromFlags(workspace, layout);
  const unread: string[] = [];
  const invocations: Invocation[] = [];
  for (const script of scriptsAround(workspace, layout.root)) {
    const source = pathFrom(layout.root, script.file);
    const readings = script.folders.map((folder) =>
      invocationsIn(script, folder).flatMap((invocation) => {
        const launch = launchOf(invocation.args);
        return launch ? [{ invocation, found: runsOf(launch, invocation.cwd, source, layout, script.isWindows) }] : [];
      }),
    );
    for (const { invocation, found } of readings.find((each) => each.some(({ found }) => found.length > 0)) ??
      readings[0] ??
      []) {
      invocations.push(invocation);
      runs.push(...found);
      if (found.length === 0) unread.push(source);
    }
  }
  return { runs: merged(runs), unread: unique(unread), invocations };
}

function runsFromFlags({ options }: Workspace, layout: Layout): FoundRun[] {
  const { experiment, types = [], model, defines = [], cwd } = options;
  if (experiment === undefined && model === undefined && types.length + defines.length === 0) return [];
  const experiments = experiment === undefined ? [] : [experiment];
  const launch = { experiments, tasks: [], tags: [], excludedTags: [], types, hasModel: model !== undefined, defines };
  return runsOf(launch, cwd, "the flags of task-lint init", layout);
}

function scriptsAround(workspace: Workspace, root: string): Script[] {
  const repository = workspace.repositoryRoot(root) ?? root;
  const isMakefile = (file: string): boolean => MAKEFILE.test(basename(file)) || file.endsWith(".mk");
  const isWanted = (file: string): boolean => isMakefile(file) || /\.(?:ba)?sh$/.test(file) || !!workflowRoot(file);
  return filesIn(workspace, repository, isWanted).flatMap((file): Script[] => {
    const text = (workspace.reader.read(file, LIMITS.yamlBytes).text ?? "").replace(BOM, "");
    if (!NAMES_PROGRAM.test(text)) return [];
    const checkout = workflowRoot(file);
    if (checkout) return workflowScripts(file, text, checkout);
    if (isMakefile(file)) return makefileScripts(file, text);
    const folders = [repository, dirname(file), dirname(dirname(file))] as const;
    return [{ text, file, folders, variables: { GITHUB_WORKSPACE: repository } }];
  });
}

/** One for each of its experiments; none if it names what is not in this suite. */
function runsOf(launch: Launch, cwd: string, source: string, layout: Layout, isWindows = false): FoundRun[] {
  const guesses: string[] = [];
  const known = (values: readonly string[], guess: string): string[] | undefined => {
    if (!values.every(isKnown)) guesses.push(guess);
    return values.length > 0 && values.every(isKnown) ? unique(values) : undefined;
  };
  const patterns = known(launch.tasks, "all tasks. A variable gives the tasks, and maybe more flags.");
  const tasks = patterns ? taskGlobs(patterns, cwd, layout) : [];
  if (!tasks || (!patterns && launch.experiments.length === 0 && !isWithin(layout.root, cwd))) return [];
  const settings = launch.defines.flatMap((define) => settingOf(define) ?? []);
  if (settings.length < launch.defines.length) guesses.push("a -D that could not be read is left out.");
  const entry: RunEntry = {
    tasks: tasks.length > 0 ? tasks : undefined,
    tags: known(launch.tags, "any tags. A variable gives --tags."),
    "exclude-tags": known(launch.excludedTags, "no tags are left out. A variable gives --exclude-tags."),
    harnesses: known(
      launch.types.length > 0 ? launch.types : [AS_WRITTEN],
      "no harnesses. A variable gives --type: list its values.",
    ),
    "model-from-cli": launch.hasModel || undefined,
    set: settings.length > 0 ? Object.fromEntries(settings) : undefined,
    cwd: pathFrom(layout.root, cwd),
    os: isWindows ? "windows" : undefined,
  };
  const experiments = launch.experiments.map((written) => absolutePath(cwd, written)).filter(layout.isExperiment);
  const names = launch.experiments.length === 0 ? [undefined] : experiments.map((file) => pathFrom(layout.root, file));
  return names.map((experiment) => ({ entry: { experiment, ...entry }, sources: [source], guesses }));
}

/** The config's globs for a launch's task arguments: none if they take every task, and undefined if they take none. */
function taskGlobs(patterns: readonly string[], cwd: string, { root, tasks }: Layout): string[] | undefined {
  const globs = patterns
    .map((pattern) => {
      // The working folder's name is no pattern, whatever characters it has.
      const path = absolutePath(cwd, pattern);
      const folder = isWithin(root, cwd) && isWithin(cwd, path) && cwd !== root ? cwd : undefined;
      return folder ? literalGlob(pathFrom(root, folder)) + path.slice(folder.length) : pathFrom(root, path);
    })
    .filter((glob) => tasks.some(matcher(root, [glob])));
  if (globs.length === 0) return undefined;
  return tasks.every(matcher(root, globs)) ? [] : globs;
}

function matcher(root: string, patterns: readonly string[]): (file: string) => boolean {
  const globs = new Globs(root, patterns);
  return (file) => globs.matches(file);
}

function settingOf(define: string): [[string, unknown]] | undefined {
  const [, path, value = ""] = /^([\w.]+)=(.*)$/s.exec(define) ?? [];
  if (!path || !isKnown(value) || /^\{[^:]*\}$/.test(value) || refuseOverridePath(path.split("."))) return undefined;
  const { root, problems } = parseYaml(value, "yaml-1.2");
  return problems.length > 0 ? undefined : [[path, toPlain(root)]];
}

/** Launches that differ only in `--type` are one run. */
function merged(runs: readonly FoundRun[]): FoundRun[] {
  const groups = groupBy(runs, ({ entry }) => JSON.stringify({ ...entry, harnesses: entry.harnesses !== undefined }));
  return [...groups.values()].map((alike) => ({
    entry: {
      ...alike[0].entry,
      harnesses: alike[0].entry.harnesses && unique(alike.flatMap(({ entry }) => entry.harnesses ?? [])),
    },
    sources: unique(alike.flatMap(({ sources }) => sources)),
    // What one launch says outright is no guess.
    guesses: alike[0].guesses.filter((guess) => alike.every(({ guesses }) => guesses.includes(guess))),
  }));
}
