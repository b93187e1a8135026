import { JUDGE_TYPES } from "../../framework/fields/criteria.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { perFile } from "../../project/subject.ts";
import { ShellScript } from "../../syntax/shell.ts";
import { cmdPaths, pythonPaths, type VariablePath, variablePaths } from "../../syntax/shell-paths.ts";
import { type CommandInput, commandsOf } from "./commands.ts";

/** A path outside the sandbox that a command or a judge names through a variable. */
export interface HostPath extends VariablePath {
  readonly at: Setting<string>;
  /** Unset in a hook. */
  readonly criterion?: Setting;
}

/** The variables that coder-eval gives to criteria, and not to hooks. */
export const CRITERION_VARIABLES: readonly string[] = ["TASK_DIR", "REFERENCE_DIR"];

/** The only two spellings that a judge's `files` expand. */
export const JUDGE_HOST_FILE = /^\$(TASK_DIR|REFERENCE_DIR)(?=$|[\\/])/;

/** Far above real use. Each path costs reads of the disk, and a longer one cannot be opened. */
const MAX_PATHS = 100;
const MAX_PATH_LENGTH = 1024;

/** Those that a file itself writes. */
export const hostPathsOf = perFile((subject: Subject): HostPath[] => [
  ...commandsOf(subject).flatMap(pathsOfCommand),
  ...judgeFilesOf(subject),
]);

export function pathsOfHook(command: Setting<string>): HostPath[] {
  const script = new ShellScript(command.value ?? "");
  return pathsOfCommand({ command, text: script.text, script, looksLikeCmd: false, runsInCmd: false });
}

/** As its author would write it for `/bin/sh`. */
export function showPath({ variable, rest }: VariablePath): string {
  return `$${variable}${rest}`;
}

function pathsOfCommand({ command, text, criterion, script, runsInCmd }: CommandInput): HostPath[] {
  return [...(script ? variablePaths(script) : []), ...(runsInCmd ? cmdPaths(text) : []), ...pythonPaths(text)]
    .filter(
      ({ variable, rest }) => rest.length <= MAX_PATH_LENGTH && (criterion || !CRITERION_VARIABLES.includes(variable)),
    )
    .slice(0, MAX_PATHS)
    .map((path) => ({ at: command, criterion, ...path }));
}

function judgeFilesOf(subject: Subject): HostPath[] {
  if (subject.role !== "task") return [];
  return subject.criteria.flatMap(({ criterion }) => {
    const judge = criterion.as(...JUDGE_TYPES);
    return (judge?.get("enabled").value ? judge.get("files").items() : []).flatMap((at): HostPath[] => {
      const text = at.value ?? "";
      const [start, variable] = JUDGE_HOST_FILE.exec(text) ?? [];
      if (!start || !variable || text.length > MAX_PATH_LENGTH) return [];
      const use = /[*?\\]|\$\{row\./.test(text) ? "mention" : "read";
      return [{ variable, rest: text.slice(start.length), use, span: { start: 0, end: text.length }, at, criterion }];
    });
  });
}
