import { isKnown } from "./script.ts";

/** What the arguments of one `coder-eval run` say. A list of several is a choice, made by a loop or a matrix. */
export interface Launch {
  readonly experiments: readonly string[];
  readonly tasks: readonly string[];
  readonly tags: readonly string[];
  readonly excludedTags: readonly string[];
  readonly types: readonly string[];
  readonly hasModel: boolean;
  readonly defines: readonly string[];
}

const SWITCHES = new Set(["-v", "--verbose", "--resume", "--include-skipped", "--allow-host-grading", "--help", "--"]);
const LONG_NAMES: Readonly<Record<string, string>> = {
  "-e": "--experiment",
  "-t": "--tags",
  "-T": "--type",
  "-m": "--model",
  "-D": "--set",
};

/** Undefined for a call that runs nothing. */
export function launchOf(args: readonly string[]): Launch | undefined {
  if (args.includes("--help")) return undefined;
  const options: [name: string, value: string][] = [];
  const tasks: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    const [, long, short, attached] = /^(?:(--[\w-]+)=?|(-\w))(.+)?/s.exec(word) ?? [];
    const name = long ?? short;
    if (SWITCHES.has(word)) continue;
    if (name) options.push([LONG_NAMES[name] ?? name, attached ?? args[++index] ?? ""]);
    else tasks.push(word);
  }
  const all = (name: string): string[] => options.filter(([key]) => key === name).map(([, value]) => value);
  // Of a repeated option, coder-eval takes the last.
  const last = (name: string): string[] => all(name).slice(-1).flatMap(choicesIn);
  const tagsOf = (name: string): string[] =>
    last(name).flatMap((tags) => tags.split(",").flatMap((tag) => tag.trim() || []));
  return {
    experiments: last("--experiment"),
    tasks: tasks.flatMap(choicesIn),
    tags: tagsOf("--tags"),
    excludedTags: tagsOf("--exclude-tags"),
    types: last("--type"),
    hasModel: all("--model").length > 0,
    defines: [...all("--driver").map((driver) => `sandbox.driver=${driver}`), ...all("--set")],
  };
}

/** `a/{b,c}` gives `a/b` and `a/c`. */
function choicesIn(word: string): string[] {
  const [, before, choices, after] = (isKnown(word) && /^([^{}]*)\{([^{}]*)\}([^{}]*)$/.exec(word)) || [];
  return choices === undefined ? [word] : choices.split(",").map((choice) => `${before}${choice}${after}`);
}
