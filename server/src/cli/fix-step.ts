// What `--fix`, `--unsafe-fixes` and `--diff` do before the report, for a lint and for `upgrade`.

import type { Command } from "commander";
import { UsageError } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { confinedTo } from "../lint/fix/confine.ts";
import type { WhyLocked } from "../lint/fix/draft.ts";
import { type FixAllResult, fixAll } from "../lint/fix/fix-all.ts";
import { checkAhead } from "../node/check-ahead.ts";
import { changeFiles } from "../node/write-changes.ts";
import { givenPath } from "../project/workspace.ts";
import { cachedWorkspace } from "./cached-workspace.ts";
import { noteOutcome, printDiff } from "./fix-report.ts";
import { oneLiner } from "./formats/concise.ts";
import { openInput } from "./input.ts";
import { Exit, type ExitCode, exitCodeOf, flagsOf, type SharedOptions } from "./session.ts";
import { printError } from "./terminal.ts";

export interface FixOptions extends SharedOptions {
  readonly fix?: boolean;
  readonly unsafeFixes?: boolean;
  readonly diff?: boolean;
  readonly format: string;
  readonly strict?: boolean;
  readonly exitZero?: boolean;
  readonly stdinFilename?: string;
}

export function addFixOptions(command: Command): void {
  command
    .option("--fix", "make the safe fixes, then report what is left")
    .option("--unsafe-fixes", "with --fix or --diff: also the fixes that can change what runs")
    .option("--diff", "print the fixes as a patch, and change nothing");
}

export function wantsFixes({ fix, diff, unsafeFixes, format }: FixOptions): boolean {
  if (unsafeFixes && !fix && !diff) throw new UsageError("--unsafe-fixes needs --fix or --diff.");
  if (diff && format !== "pretty" && format !== "concise")
    throw new UsageError(`--diff prints a patch, and cannot be used with --format ${format}.`);
  return Boolean(fix || diff);
}

/** Makes the fixes, or with `--diff` only works them out, and says what became of them. */
export async function fixFiles(
  paths: readonly string[],
  options: FixOptions & { readonly cache: boolean },
): Promise<FixAllResult> {
  const plan = async (files?: FileReader, whyLocked?: WhyLocked): Promise<FixAllResult & { save(): void }> => {
    const { workspace, save } = await cachedWorkspace(paths, options, files);
    await checkAhead(paths, [workspace]);
    const confined = confinedTo(workspace, paths, whyLocked);
    return { ...fixAll(workspace, paths, { unsafe: options.unsafeFixes, whyLocked: confined }), save };
  };
  const result = await (options.diff ? plan() : changeFiles(plan));
  if (!options.diff) result.save();
  noteOutcome(result, result.remaining.findings, options);
  return result;
}

export function showDiff(result: FixAllResult, { exitZero }: FixOptions): ExitCode {
  printDiff(result);
  for (const failure of result.remaining.failures) printError(failure);
  if (result.remaining.failures.length > 0) return Exit.failed;
  return result.files.length > 0 && !exitZero ? Exit.errors : Exit.clean;
}

/** A filter: the fixed text goes to standard output, and what is left to standard error. */
export function fixInput(name: string, paths: readonly string[], options: FixOptions): ExitCode {
  const { workspace, bytes } = openInput(name, paths, flagsOf(options));
  const input = givenPath(workspace, name);
  const whyLocked: WhyLocked = (file) => (file === input ? undefined : `it changes ${file}, which is not the input`);
  const result = fixAll(workspace, [name], { unsafe: options.unsafeFixes, whyLocked });
  const { findings, failures } = result.remaining;
  noteOutcome(result, findings, options);
  if (options.diff) return showDiff(result, options);
  process.stdout.write(result.files[0]?.after ?? bytes);
  process.stderr.write(findings.map((finding) => `${oneLiner(finding)}\n`).join(""));
  for (const failure of failures) printError(failure);
  return exitCodeOf(result.remaining, options);
}
