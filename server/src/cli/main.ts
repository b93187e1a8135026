import { Command, CommanderError } from "commander";
import { version } from "../../../package.json";
import { messageOf, UsageError } from "../base/errors.ts";
import { NEWEST_RELEASE, OLDEST_RELEASE } from "../base/release.ts";
import { ConfigError } from "../project/config.ts";
import { isRealFile } from "../project/location.ts";
import { addAuditCommand } from "./commands/audit.ts";
import { addChangesCommand } from "./commands/changes.ts";
import { addExplainCommand } from "./commands/explain.ts";
import { addInitCommand } from "./commands/init.ts";
import { addLearnCommand } from "./commands/learn.ts";
import { addLintCommand } from "./commands/lint.ts";
import { addLspCommand } from "./commands/lsp.ts";
import { addParityCommand } from "./commands/parity.ts";
import { addResolveCommand } from "./commands/resolve.ts";
import { addSchemaCommand } from "./commands/schema.ts";
import { addUpgradeCommand } from "./commands/upgrade.ts";
import { Exit, type ExitCode, type Session } from "./session.ts";
import { placeOf, printError } from "./terminal.ts";

const COMMANDS = [
  addLintCommand,
  addResolveCommand,
  addChangesCommand,
  addParityCommand,
  addUpgradeCommand,
  addAuditCommand,
  addInitCommand,
  addLearnCommand,
  addExplainCommand,
  addSchemaCommand,
  addLspCommand,
];

export async function main(args: readonly string[]): Promise<ExitCode> {
  const program = new Command("task-lint")
    .version(`task-lint ${version} (coder-eval ${OLDEST_RELEASE} to ${NEWEST_RELEASE})`)
    .enablePositionalOptions()
    .helpCommand("help [command]", "show the options of a command")
    .hook("preSubcommand", refuseEarlyOptions)
    .exitOverride();
  const session: Session = { program, exitCode: Exit.clean };
  for (const add of COMMANDS) add(session);
  try {
    await program.parseAsync(args, { from: "user" });
    return session.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.clean : Exit.failed;
    printError(describe(error));
    return Exit.failed;
  }
}

/** Options before a command are the linter's own, and the command would never see them. */
function refuseEarlyOptions(program: Command, command: Command): void {
  if (program.options.some((option) => program.getOptionValueSource(option.attributeName()) === "cli"))
    throw new UsageError(`Put the command first: task-lint ${command.name()} [options].`);
}

function describe(error: unknown): string {
  if (error instanceof ConfigError && isRealFile(error.location.file))
    return `${placeOf(error.location)}: ${error.message}`;
  const isSystemError = error instanceof Error && "syscall" in error;
  return error instanceof UsageError || isSystemError
    ? error.message
    : `This is a bug in task-lint: ${messageOf(error)}`;
}
