import type { Command } from "commander";
import type { ExitCode, SharedOptions } from "./session.ts";

export interface FixOptions extends SharedOptions {
  readonly stdinFilename?: string;
}

export function addFixOptions(_command: Command): void {}

/** Runs before the lint. An exit code means that the job is done, as after `--diff`. */
export function runFixStep(_paths: readonly string[], _options: FixOptions): ExitCode | undefined {
  return undefined;
}
