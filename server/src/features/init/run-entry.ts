// From one launch to an entry of the config's `runs`.
import { absolutePath, isWithin } from "../../base/absolute-path.ts";
import { refuseOverridePath } from "../../framework/overrides.ts";
import { AS_WRITTEN } from "../../project/config-fields.ts";
import { Globs, literalGlob } from "../../project/globs.ts";
import { pathFrom } from "../../project/location.ts";
import { toPlain } from "../../yaml/nodes.ts";
import { parseYaml } from "../../yaml/parse.ts";
import { isKnown, isWhollyUnknown, unknown } from "./flow/text.ts";
import type { Launch } from "./launch.ts";
import type { Layout } from "./layout.ts";

/** By the config's own keys. */
export interface RunEntry {
  readonly name?: string;
  readonly guessed?: true;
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

export interface GuessedEntry {
  readonly entry: RunEntry;
  /** What the user has to check, each in a sentence. */
  readonly guesses: readonly string[];
}

/** One for each of its experiments, which a loop may give as a glob. None if it names what is not in this suite. */
export function entriesOf(launch: Launch, cwd: string, layout: Layout, isWindows = false): GuessedEntry[] {
  const { experiment, type, tags, excludedTags, defines } = launch;
  // A word that is not known at all may as well hold flags as tasks.
  const patterns = launch.tasks.filter((word) => word && !isWhollyUnknown(word));
  const tasks = patterns.length > 0 ? taskGlobs(patterns, cwd, layout) : [];
  if (
    !tasks ||
    !layout.isFolder(cwd) ||
    (patterns.length === 0 && experiment === undefined && !isWithin(layout.root, cwd))
  )
    return [];
  const settings = defines.flatMap((define) => settingOf(define) ?? []);
  const hasOpenTasks = patterns.length > 0 ? !patterns.every(isKnown) : launch.tasks.length > 0;
  const hasOpenTags = ![...tags, ...excludedTags].every(isKnown);
  const harness = type === undefined ? AS_WRITTEN : isKnown(type) && type;
  const guesses = [
    hasOpenTasks && "a variable gives the tasks. Narrow tasks or tags to what it takes, and remove guessed.",
    hasOpenTags && "a variable gives the tags. Fill them in, and remove guessed.",
    !hasOpenTasks && launch.tasks.some(isWhollyUnknown) && "a variable may add tasks or flags.",
    !harness && "a variable gives --type. List its values under harnesses.",
    settings.length < defines.length && "a -D that could not be read is left out.",
  ].filter((guess) => guess !== false);
  const listed = (values: readonly string[]): readonly string[] | undefined =>
    values.length > 0 && values.every(isKnown) ? values : undefined;
  const entry: RunEntry = {
    tasks: listed(tasks),
    tags: listed(tags),
    "exclude-tags": listed(excludedTags),
    harnesses: harness ? [harness] : undefined,
    "model-from-cli": launch.hasModel || undefined,
    set: settings.length > 0 ? Object.fromEntries(settings) : undefined,
    cwd: pathFrom(layout.root, cwd),
    os: isWindows ? "windows" : undefined,
  };
  const guessed = hasOpenTasks || hasOpenTags || undefined;
  return experimentsOf(experiment, cwd, layout).map((file) => ({
    entry: { guessed, experiment: file, ...entry },
    guesses,
  }));
}

function experimentsOf(written: string | undefined, cwd: string, layout: Layout): (string | undefined)[] {
  if (written === undefined) return [undefined];
  if (!written || !isKnown(written)) return [];
  const path = absolutePath(cwd, written);
  const { root, experiments } = layout;
  const files = layout.isExperiment(path) ? [path] : experiments.filter(matcher(root, [globOf(written, cwd, root)]));
  return files.map((file) => pathFrom(root, file));
}

/** The config's globs for a launch's task arguments: none if they take every task, and undefined if they take none. */
function taskGlobs(patterns: readonly string[], cwd: string, { root, tasks }: Layout): string[] | undefined {
  const globs = patterns
    .map((pattern) => globOf(isKnown(pattern) ? pattern : `${pattern.split(unknown(""))[0]}*`, cwd, root))
    .filter((glob) => tasks.some(matcher(root, [glob])));
  if (globs.length === 0) return undefined;
  return tasks.every(matcher(root, globs)) ? [] : globs;
}

function globOf(pattern: string, cwd: string, root: string): string {
  // The working folder's name is no pattern, whatever characters it has.
  const path = absolutePath(cwd, pattern);
  const folder = isWithin(root, cwd) && isWithin(cwd, path) && cwd !== root ? cwd : undefined;
  return folder ? literalGlob(pathFrom(root, folder)) + path.slice(folder.length) : pathFrom(root, path);
}

function matcher(root: string, patterns: readonly string[]): (file: string) => boolean {
  const globs = new Globs(root, patterns);
  return (file) => globs.matches(file);
}

function settingOf(define: string): [[string, unknown]] | undefined {
  const [, path, value = ""] = /^([\w.]+)=(.*)$/s.exec(define) ?? [];
  if (!path || !isKnown(value) || refuseOverridePath(path.split("."))) return undefined;
  const { root, problems } = parseYaml(value, "yaml-1.2");
  return problems.length > 0 ? undefined : [[path, toPlain(root)]];
}
