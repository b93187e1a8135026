// The shell commands of a plan, and the paths outside the sandbox that they and the judges name.
import { isDefined } from "../base/collections.ts";
import { type ShellScript, shellScriptOf } from "../syntax/shell.ts";
import { cmdPaths, pythonPaths, type VariablePath, variablePaths } from "../syntax/shell-paths.ts";
import { type CriterionOf, JUDGE_TYPES } from "./fields/criteria.ts";
import type { Phase } from "./layout.ts";
import { isDocker, type Plan } from "./plan.ts";
import type { CriterionInstance } from "./rows.ts";
import type { Setting } from "./setting.ts";

export interface Command {
  readonly command: Setting<string>;
  readonly text: string;
  readonly phase: Phase;
  readonly timeout: Setting<number>;
  /** Unset for a pre_run or post_run command. */
  readonly criterion?: Setting<CriterionOf<"run_command">>;
  /** Unset where no run gives it to `/bin/sh`, and after a syntax error. */
  readonly script?: ShellScript;
  /** Some run gives it to cmd.exe. */
  readonly runsInCmd: boolean;
}

/** A path outside the sandbox that a command or a judge names through a variable. */
export interface HostPath extends VariablePath {
  readonly at: Setting<string>;
  readonly phase: Phase;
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

type Written = Pick<Command, "command" | "phase" | "timeout" | "criterion">;

/** The hooks of a task or of an experiment's defaults, then the checks. */
export function writtenCommands(holder: Setting, criteria: readonly CriterionInstance[] = []): Written[] {
  const hooks = (phase: "pre_run" | "post_run"): Written[] =>
    (holder.child(phase) as Setting<{ command: string; timeout: number }[]>)
      .items()
      .map((hook) => ({ command: hook.get("command"), timeout: hook.get("timeout"), phase }));
  const checks = criteria.map(({ criterion }) => criterion.as("run_command")).filter(isDefined);
  return [
    ...hooks("pre_run"),
    ...hooks("post_run"),
    ...checks.map(
      (criterion): Written => ({
        command: criterion.get("command"),
        timeout: criterion.get("timeout"),
        phase: "grading",
        criterion,
      }),
    ),
  ];
}

/** With the hooks of its experiment. */
export function commandsOfPlan(plan: Plan, criteria: readonly CriterionInstance[]): Command[] {
  const runsInCmd = plan.run.os === "windows" && !isDocker(plan);
  return writtenCommands(plan.config, criteria).flatMap((written) => {
    const text = written.command.value;
    return text === undefined ? [] : withText({ ...written, runsInCmd }, text);
  });
}

/** The same command as it would be with another text. */
export function withText(command: Omit<Command, "text">, text: string): Command {
  const script = command.runsInCmd ? undefined : shellScriptOf(text);
  return { ...command, text, script: script?.isSound ? script : undefined };
}

export function pathsOfCommand({ command, text, phase, criterion, script, runsInCmd }: Command): HostPath[] {
  return [...(script ? variablePaths(script) : []), ...(runsInCmd ? cmdPaths(text) : []), ...pythonPaths(text)]
    .filter(
      ({ variable, rest }) => rest.length <= MAX_PATH_LENGTH && (criterion || !CRITERION_VARIABLES.includes(variable)),
    )
    .slice(0, MAX_PATHS)
    .map((path) => ({ at: command, phase, criterion, ...path }));
}

export function pathsOfJudges(criteria: readonly CriterionInstance[]): HostPath[] {
  return criteria.flatMap(({ criterion }) => {
    const judge = criterion.as(...JUDGE_TYPES);
    return (judge?.get("enabled").value ? judge.get("files").items() : []).flatMap((at): HostPath[] => {
      const text = at.value ?? "";
      const [start, variable] = JUDGE_HOST_FILE.exec(text) ?? [];
      if (!start || !variable || text.length > MAX_PATH_LENGTH) return [];
      const use = /[*?\\]|\$\{row\./.test(text) ? "mention" : "read";
      const span = { start: 0, end: text.length };
      return [{ variable, rest: text.slice(start.length), use, span, at, phase: "grading", criterion }];
    });
  });
}

/** As its author would write it for `/bin/sh`. */
export function showPath({ variable, rest }: VariablePath): string {
  return `$${variable}${rest}`;
}
