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
  readonly run?: string[];
  readonly tags?: string[];
  readonly excludeTags?: string[];
  readonly driver?: string;
  readonly rule?: string[];
  readonly type?: string[];
  readonly model?: string;
  readonly set?: string[];
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function collectTags(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").flatMap((tag) => tag.trim() || [])];
}

export function withSharedOptions(command: Command): Command {
  return command
    .option("--coder-eval <version>", "the release to check against, in place of the project's pin")
    .option("--config <file>", "the config to use, in place of the nearest task-lint.yaml")
    .option("-e, --experiment <file>", "the experiment to run under, in place of the config's runs")
    .option("--run <name>", "only this run of the config, with its filters; repeat it for several", collect)
    .option("-t, --tags <tags>", "only tasks with any of these tags, with commas between", collectTags)
    .option("--exclude-tags <tags>", "no tasks with any of these tags", collectTags)
    .option("-T, --type <harness>", "a harness to run on; repeat it for several", collect)
    .option("-m, --model <model>", "the model that the run is given")
    .option("--driver <driver>", "the sandbox driver that the run is given: tempdir or docker")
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
  const {
    coderEval,
    config,
    experiment,
    run,
    tags,
    excludeTags,
    type,
    model,
    driver,
    set,
    rule,
    baseline = false,
    updateBaseline,
  } = options;
  return {
    release: coderEval,
    config,
    experiment,
    runs: run,
    tags,
    excludeTags,
    types: type,
    model,
    driver,
    rules: rule,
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
