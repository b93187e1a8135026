import { readFileSync } from "node:fs";
import { OverlayReader } from "../../base/overlay-reader.ts";
import { type LintResult, lint, openWorkspace } from "../../lint/lint.ts";
import { decode, disk, hereWith } from "../../node/disk.ts";
import { addFixOptions, type FixOptions, runFixStep } from "../fix-step.ts";
import { FORMATS, type FormatName } from "../formats/index.ts";
import { Exit, type ExitCode, flagsOf, formatOption, type Session, withSharedOptions } from "../session.ts";
import { print, printError } from "../terminal.ts";

interface LintOptions extends FixOptions {
  readonly format: FormatName;
  readonly strict?: boolean;
  readonly exitZero?: boolean;
  readonly stdinFilename?: string;
}

export function addLintCommand(session: Session): void {
  withSharedOptions(session.program)
    .description("Checks coder-eval tasks and experiments for what each harness and release will do with them.")
    .argument("[paths...]", "files and folders to check (default: the working folder)")
    .addOption(formatOption("pretty", ...Object.keys(FORMATS).filter((name) => name !== "pretty")))
    .option("--strict", "fail on warnings too")
    .option("--exit-zero", "exit 0 whatever is found")
    .option("--stdin-filename <path>", "check standard input as the file at this path")
    .action((paths: string[], options: LintOptions) => {
      session.exitCode = runFixStep(paths, options) ?? runLint(paths, options);
    });
  addFixOptions(session.program);
}

function runLint(paths: readonly string[], options: LintOptions): ExitCode {
  const { stdinFilename } = options;
  const overlay = new OverlayReader(disk);
  const workspace = openWorkspace(stdinFilename === undefined ? disk : overlay, hereWith(flagsOf(options)));
  if (stdinFilename !== undefined) overlay.files.set(workspace.absolute(stdinFilename), decode(readFileSync(0)));
  const result = lint(workspace, stdinFilename === undefined ? paths : [stdinFilename]);
  print(FORMATS[options.format](result, workspace));
  for (const failure of result.failures) printError(failure);
  return exitCodeOf(result, options);
}

function exitCodeOf({ findings, failures }: LintResult, { strict, exitZero }: LintOptions): ExitCode {
  if (failures.length > 0) return Exit.failed;
  const fails = findings.some(({ severity }) => severity === "error" || (strict && severity === "warning"));
  return fails && !exitZero ? Exit.errors : Exit.clean;
}
