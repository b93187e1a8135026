import { type Command, Option } from "commander";
import type { LintResult } from "../lint/lint.ts";
import type { Flags } from "../project/flags.ts";

export const Exit = { clean: 0, errors: 1, failed: 2 } as const;
export type ExitCode = (typeof Exit)[keyof typeof Exit];

/** What a command registers itself on, and leaves its exit code in. */
export interface Session {
  readonly program: Command;
  exitCode: ExitCode;
}

export interface SharedOptions {
  readonly coderEval?: string;
  readonly config?: string;
  readonly experiment?: string;
  readonly type?: string[];
  readonly model?: string;
  readonly set?: string[];
}

export function withSharedOptions(command: Command): Command {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return command
    .option("--coder-eval <version>", "the release to check against, in place of the project's pin")
    .option("--config <file>", "the config to use, in place of the nearest task-lint.yaml")
    .option("-e, --experiment <file>", "the experiment to run under, in place of the config's runs")
    .option("--type <harness>", "a harness to run on; repeat it for several", collect)
    .option("--model <model>", "the model that the run is given")
    .option("-D, --set <path=value>", "a setting that the run is given; repeat it for several", collect);
}

export function formatOption(...formats: [string, ...string[]]): Option {
  return new Option("--format <format>", "how to print the result").choices(formats).default(formats[0]);
}

export interface BaselineOptions {
  /** True for the project's own. Only the linter sets it: the other commands see every finding. */
  readonly baseline?: string | boolean;
  readonly updateBaseline?: boolean;
}

export function flagsOf(options: SharedOptions & BaselineOptions): Flags {
  const { coderEval, config, experiment, type, model, set, baseline = false, updateBaseline } = options;
  return {
    release: coderEval,
    config,
    experiment,
    types: type,
    model,
    defines: set,
    baseline: updateBaseline ? false : baseline === true ? undefined : baseline,
  };
}

export function exitCodeOf(
  { findings, failures }: LintResult,
  { strict, exitZero }: { readonly strict?: boolean; readonly exitZero?: boolean },
): ExitCode {
  if (failures.length > 0) return Exit.failed;
  const fails = findings.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
  return fails && !exitZero ? Exit.errors : Exit.clean;
}
