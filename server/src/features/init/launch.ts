import { UNKNOWN_PART, unknown } from "./flow/text.ts";

/** What the arguments of one `coder-eval run` say. Parts of any value may not be known. */
export interface Launch {
  readonly experiment?: string;
  /** A blank one is a variable that the caller is meant to fill. */
  readonly tasks: readonly string[];
  readonly tags: readonly string[];
  readonly excludedTags: readonly string[];
  readonly type?: string;
  readonly hasModel: boolean;
  readonly defines: readonly string[];
}

const SWITCHES = new Set(["-v", "--verbose", "--resume", "--include-skipped", "--allow-host-grading", "--"]);
const LONG_NAMES: Readonly<Record<string, string>> = {
  "-e": "--experiment",
  "-t": "--tags",
  "-T": "--type",
  "-m": "--model",
  "-D": "--set",
};

/** Undefined for a call that runs nothing. */
export function launchOf(written: readonly string[]): Launch | undefined {
  if (written.includes("--help")) return undefined;
  // Where an unknown value comes from makes no difference to a run.
  const args = written.map((word) => word.replace(UNKNOWN_PART, unknown("")));
  const options: [name: string, value: string][] = [];
  const tasks = new Set<string>();
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as string;
    const [, long, short, attached] = /^(?:(--[\w-]+)|(-\w))(.+)?/s.exec(word) ?? [];
    const name = long ?? short;
    if (SWITCHES.has(word)) continue;
    if (name) options.push([LONG_NAMES[name] ?? name, attached?.slice(long ? 1 : 0) ?? args[++index] ?? ""]);
    else tasks.add(word);
  }
  const all = (name: string): string[] => options.filter(([key]) => key === name).map(([, value]) => value);
  // Of a repeated option, coder-eval takes the last.
  const last = (name: string): string | undefined => all(name).at(-1);
  const tagsOf = (name: string): string[] => (last(name) ?? "").split(",").flatMap((tag) => tag.trim() || []);
  return {
    experiment: last("--experiment"),
    tasks: [...tasks],
    tags: tagsOf("--tags"),
    excludedTags: tagsOf("--exclude-tags"),
    type: last("--type"),
    hasModel: all("--model").length > 0,
    defines: [...all("--driver").map((driver) => `sandbox.driver=${driver}`), ...all("--set")],
  };
}
