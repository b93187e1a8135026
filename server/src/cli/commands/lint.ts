import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { attempt, UsageError } from "../../base/errors.ts";
import { NEWEST_RELEASE } from "../../base/release.ts";
import { didYouMean } from "../../base/words.ts";
import { BASELINE_NAME } from "../../lint/baseline/file.ts";
import { SEVERITIES } from "../../lint/finding.ts";
import { type LintResult, lint } from "../../lint/lint.ts";
import { checkAhead } from "../../node/check-ahead.ts";
import { appendWhole } from "../../node/write-whole.ts";
import type { Severity } from "../../project/project.ts";
import type { Workspace } from "../../project/workspace.ts";
import { cachedWorkspace } from "../cached-workspace.ts";
import { addFixOptions, type FixOptions, fixFiles, fixInput, showDiff, wantsFixes } from "../fix-step.ts";
import { githubOfError } from "../formats/github.ts";
import { defaultLevelOf, FORMATS, type FormatName } from "../formats/index.ts";
import { jobSummary, jobSummaryOfError } from "../formats/job-summary.ts";
import { listingOf } from "../formats/listing.ts";
import { sarifOfError } from "../formats/sarif.ts";
import { openInput } from "../input.ts";
import {
  type BaselineOptions,
  collect,
  type ExitCode,
  exitCodeOf,
  flagsOf,
  formatOption,
  type Session,
  withSharedOptions,
} from "../session.ts";
import { print, printError } from "../terminal.ts";
import { updateBaselines } from "../update-baselines.ts";

interface LintOptions extends FixOptions, BaselineOptions {
  readonly format: FormatName;
  readonly level?: Severity;
  readonly since?: string;
  readonly cache: boolean;
  readonly strict?: boolean;
  readonly exitZero?: boolean;
  readonly stdinFilename?: string;
}

const EXAMPLES = `
Examples:
  task-lint                                    check everything under this folder
  task-lint tasks/a.yaml --type codex          check one task for one harness
  task-lint -e experiments/nightly.yaml tasks  check tasks under an experiment
  task-lint init                               write task-lint.yaml for this suite
  task-lint --update-baseline                  accept today's findings; fail on new ones
  task-lint --since main                       see only what this branch has brought
  task-lint parity tasks/a.yaml                see what each harness really gets
  task-lint upgrade ${NEWEST_RELEASE.padEnd(27)}see what another release changes
  task-lint explain max-turns-unit             read about a rule

Exit codes: 0 no errors, 1 errors, 2 could not do the job.`;

/** What fails after that, such as writing the job summary, must not add a second report. */
let hasReported = false;

export function addLintCommand(session: Session): void {
  withSharedOptions(session.program)
    .description("Checks coder-eval tasks and experiments for what each harness and release will do with them.")
    .argument("[paths...]", "files and folders to check (default: the working folder)")
    .addOption(formatOption("pretty", ...Object.keys(FORMATS).filter((name) => name !== "pretty")))
    .addOption(
      new Option("--level <level>", "the lowest level to list (default: warning; info for json and concise)").choices(
        SEVERITIES,
      ),
    )
    .option("--rule <id>", "report and fix only this rule or policy; repeat it for several", collect)
    .option("--since <revision>", "only the findings that are new since the merge base with this branch or commit")
    .option("--strict", "fail on warnings too")
    .option("--exit-zero", "exit 0 whatever is found")
    .option("--no-cache", "neither read nor write the results of earlier runs")
    .option("--stdin-filename <path>", "check standard input as the file at this path")
    .option("--baseline <file>", `the known findings to leave out (default: ${BASELINE_NAME}, if there is one)`)
    .option("--no-baseline", "show known findings too")
    .addOption(new Option("--update-baseline", "record today's findings as known").conflicts(["stdinFilename", "diff"]))
    .action(async (paths: string[], given: LintOptions) => {
      const options = { baseline: true, ...given };
      refuseMistypedCommand(paths, session.program);
      session.exitCode = await runLint(paths, options).catch((error) => {
        if (error instanceof UsageError && !hasReported) reportStop(error, options);
        throw error;
      });
    });
  addFixOptions(session.program);
  session.program.addHelpText("after", EXAMPLES);
}

/** A word in the place of a command is taken for a path, so commander cannot make the suggestion itself. */
function refuseMistypedCommand([first]: readonly string[], program: Command): void {
  if (first === undefined || !/^[a-z-]+$/i.test(first) || existsSync(first)) return;
  const commands = program.commands.map((command) => command.name());
  const hint = didYouMean(first, commands) || " To lint, give only paths. task-lint --help lists the commands.";
  throw new UsageError(`${first} does not exist as a path or a command.${hint}`);
}

async function runLint(paths: readonly string[], options: LintOptions): Promise<ExitCode> {
  const { stdinFilename } = options;
  if (options.updateBaseline && options.baseline === false)
    throw new UsageError("--update-baseline cannot be used with --no-baseline.");
  const isPlain = !wantsFixes(options) && !options.updateBaseline && stdinFilename === undefined;
  if (options.since !== undefined && !isPlain) {
    throw new UsageError(
      "--since only reports, so it takes no --fix, --diff, --update-baseline or --stdin-filename. Name the files in its place.",
    );
  }
  if (options.since !== undefined || (isPlain && options.format === "github" && process.env.GITHUB_BASE_REF)) {
    const { reviewLint } = await import("../review.ts");
    const { workspace, result, describeChange, save } = await reviewLint(paths, options);
    const exitCode = report(result, workspace, options);
    addToJobSummary(options, () => `\n${describeChange()}`);
    save();
    return exitCode;
  }
  if (wantsFixes(options)) {
    if (stdinFilename !== undefined) return fixInput(stdinFilename, paths, options);
    const fixed = await fixFiles(paths, options);
    return options.diff ? showDiff(fixed, options) : finish(fixed.workspace, paths, options);
  }
  if (stdinFilename !== undefined)
    return finish(openInput(stdinFilename, paths, flagsOf(options)).workspace, [stdinFilename], options);
  const { workspace, save } = await cachedWorkspace(paths, options);
  await checkAhead(paths, [workspace]);
  const exitCode = finish(workspace, paths, options);
  save();
  return exitCode;
}

/** Prints the report, or writes the baseline. */
function finish(workspace: Workspace, paths: readonly string[], options: LintOptions): ExitCode {
  if (options.updateBaseline) return updateBaselines(workspace, paths, options);
  return report(lint(workspace, paths), workspace, options);
}

function report(result: LintResult, workspace: Workspace, options: LintOptions): ExitCode {
  const listing = listingOf(result, options.level ?? defaultLevelOf(options.format));
  // "No findings" would mislead where nothing could be checked. JSON and SARIF carry the failures themselves.
  const hasNothingToSay = result.files.length === 0 && result.failures.length > 0;
  if (!hasNothingToSay || options.format === "json" || options.format === "sarif")
    print(FORMATS[options.format](listing, workspace));
  hasReported = true;
  addToJobSummary(options, () => jobSummary(listing));
  for (const failure of result.failures) printError(failure);
  return exitCodeOf(result, options);
}

function reportStop(error: UsageError, options: LintOptions): void {
  if (options.format === "sarif") print(sarifOfError(error));
  if (options.format === "github") print(githubOfError(error));
  // A summary that cannot be written must not hide the first cause.
  attempt(() => addToJobSummary(options, () => jobSummaryOfError(error)));
}

function addToJobSummary({ format }: LintOptions, markdown: () => string): void {
  const file = format === "github" && process.env.GITHUB_STEP_SUMMARY;
  if (file) appendWhole(file, markdown());
}
