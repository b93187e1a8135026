import { type Command, writtenCommands } from "../../framework/commands.ts";
import { isDocker, type Plan } from "../../framework/plan.ts";
import { perFile, type Subject } from "../../project/subject.ts";
import { type ShellScript, shellScriptOf } from "../../syntax/shell.ts";

export interface CommandInput extends Command {
  /** The tree also after a syntax error. Unset where no run gives it to `/bin/sh`. */
  readonly parsed?: ShellScript;
  /** Linux is only assumed, and the command says otherwise. */
  readonly looksLikeCmd: boolean;
}

const WINDOWS_LABEL = /(?:^|[:-])win(?:dows|32|64)(?:$|-)/;

/** Steps that only cmd.exe has. */
const CMD_STEP = /%TASK_DIR%|\bif (?:not )?(?:exist|errorlevel|defined) |\bfor \/[dflr] |\bexit \/b\b/i;

/** The commands that a file itself writes. */
export const commandsOf = perFile((subject: Subject): CommandInput[] => {
  const written =
    subject.role === "task"
      ? writtenCommands(subject.task.view, subject.criteria)
      : writtenCommands(subject.experiment.view.get("defaults"));
  if (written.length === 0) return [];
  const shells = new Set(subject.plans.map((plan) => shellOf(plan, subject)));
  return written.flatMap(({ command, phase, timeout, criterion }) => {
    const text = command.value;
    if (text === undefined) return [];
    const parsed = shells.has("sh") ? shellScriptOf(text) : undefined;
    const looksLikeCmd = !declaresSystem(subject) && CMD_STEP.test(text);
    const script = parsed?.isSound && !looksLikeCmd ? parsed : undefined;
    return { command, phase, timeout, criterion, text, parsed, script, looksLikeCmd, runsInCmd: shells.has("cmd") };
  });
});

/** A container is Linux on any host. Undefined for a Windows task whose run does not say where it runs. */
export function shellOf({ run, config }: Plan, subject: Subject): "sh" | "cmd" | undefined {
  if (isDocker({ config })) return "sh";
  if (run.os === "windows") return "cmd";
  if (declaresSystem(subject)) return "sh";
  const labels = [...(config.get("tags").value ?? []), run.experiment.view.get("experiment_id").value ?? ""];
  return labels.some((label) => WINDOWS_LABEL.test(label)) ? undefined : "sh";
}

/** Only a run of the config has an `os`; any other is just taken to be on Linux. */
export function declaresSystem({ project, plans }: Subject): boolean {
  return project.config.get("runs").isSet && plans.some(({ run }) => run.isDeclared);
}
