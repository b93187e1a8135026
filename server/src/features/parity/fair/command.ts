// The `coder-eval run` command for a fair experiment, as arguments and as a line for a POSIX shell.
import { relative } from "pathe";
import { unique } from "../../../base/collections.ts";
import type { Override } from "../../../framework/overrides.ts";
import type { Run } from "../../../framework/plan.ts";
import type { DeclaredRun } from "../../../project/runs.ts";
import type { Workspace } from "../../../project/workspace.ts";
import { inline } from "../../../yaml/edit-write.ts";
import { toPlain } from "../../../yaml/nodes.ts";

export interface Launch {
  /** Where the command is started, from the working folder. The command's own paths start there. */
  readonly cwd: string;
  readonly env: Readonly<Record<string, string>>;
  /** Its last arguments are the tasks. */
  readonly command: readonly string[];
}

export interface ShellLine {
  readonly text: string;
  /** The file of task paths that the line reads, from the working folder. */
  readonly list?: { readonly file: string; readonly text: string };
}

/** More characters of task paths than this are kept off the screen. */
const ROOM_FOR_TASKS = 400;
const PLAIN_WORD = /^[\p{L}\p{M}\p{N}_@%+:,./-][\p{L}\p{M}\p{N}_@%+:,./=-]*$/u;
const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

export function commandOf(
  { options, reader }: Workspace,
  run: Run,
  declared: DeclaredRun | undefined,
  tasks: readonly string[],
): string[] {
  const cwd = run.cwd ?? options.cwd;
  // A path that leaves a linked folder goes on from where the link leads.
  const from = (file: string): string =>
    asArgument(relative(relative(cwd, file).startsWith("../") ? reader.realPath(cwd) : cwd, file));
  const filter = (flag: string, tags: readonly string[]): string[] =>
    tags.length > 0 ? [flag, unique(tags).join(",")] : [];
  return [
    ...["coder-eval", "run", "-e", from(run.experiment.source.path)],
    // Each task has one of the run's tags and one of the flag's, so either list lets all of them through.
    ...filter("--tags", options.tags?.length ? options.tags : (declared?.tags ?? [])),
    ...filter("--exclude-tags", [...(declared?.excludeTags ?? []), ...(options.excludeTags ?? [])]),
    ...run.overrides.flatMap(flagOf),
    ...tasks.map(from),
  ];
}

function flagOf({ path, origin }: Override): string[] {
  const [key, value] = [path.join("."), inline(toPlain(origin.node), false)];
  return key === "sandbox.driver" ? ["--driver", value] : ["-D", `${key}=${value}`];
}

function asArgument(path: string): string {
  return path.startsWith("-") ? `./${path}` : path;
}

/** Many tasks are named in a file beside the experiment. A path that the shell would split or expand stays in the line. */
export function shellLineOf({ cwd, env, command }: Launch, tasks: number, experiment: string): ShellLine {
  const [flags, paths] = [command.slice(0, -tasks), command.slice(-tasks)];
  const plain = paths.filter((path) => PLAIN_WORD.test(path));
  const listed = new Set(plain.join(" ").length > ROOM_FOR_TASKS ? plain : []);
  const listBeside = (file: string): string => `${file.replace(/\.ya?ml$/i, "")}.tasks.txt`;
  const words = [
    ...(cwd === "." ? [] : ["cd", shellWord(asArgument(cwd)), "&&"]),
    ...Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)}`),
    ...[...flags, ...paths.filter((path) => !listed.has(path))].map(shellWord),
    ...(listed.size > 0 ? [`$(cat ${shellWord(listBeside(flags[flags.indexOf("-e") + 1] ?? ""))})`] : []),
  ];
  const list = { file: listBeside(experiment), text: `${[...listed].join("\n")}\n` };
  return { text: words.join(" "), list: listed.size > 0 ? list : undefined };
}

/** A character that a terminal would act on is spelt as its bytes. */
function shellWord(text: string): string {
  if (PLAIN_WORD.test(text)) return text;
  const bytesOf = (character: string): string => encodeURIComponent(character).replaceAll("%", "\\x");
  return `'${text.replaceAll("'", "'\\''").replace(CONTROL, (character) => `'$'${bytesOf(character)}''`)}'`;
}
