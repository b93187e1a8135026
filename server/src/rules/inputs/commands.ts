import { isDefined } from "../../base/collections.ts";
import type { CriterionOf } from "../../framework/fields/criteria.ts";
import { isDocker, type Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { perFile } from "../../project/subject.ts";
import { ShellScript } from "../../syntax/shell.ts";

export interface CommandInput {
  readonly command: Setting<string>;
  readonly text: string;
  /** Unset for a pre_run or post_run command. */
  readonly criterion?: Setting<CriterionOf<"run_command">>;
  /** Unset where no run gives it to `/bin/sh`. */
  readonly parsed?: ShellScript;
  /** The same, if it has no syntax error either. */
  readonly script?: ShellScript;
  /** Linux is only assumed, and the command says otherwise. */
  readonly looksLikeCmd: boolean;
  /** Some run gives it to cmd.exe. */
  readonly runsInCmd: boolean;
}

const WINDOWS_LABEL = /(?:^|[:-])win(?:dows|32|64)(?:$|-)/;

/** Steps that only cmd.exe has. */
const CMD_STEP = /%TASK_DIR%|\bif (?:not )?(?:exist|errorlevel|defined) |\bfor \/[dflr] |\bexit \/b\b/i;

/** The commands that a file itself writes. */
export const commandsOf = perFile((subject: Subject): CommandInput[] => {
  const isTask = subject.role === "task";
  const hooks = hooksOf(isTask ? subject.task.view : subject.experiment.view.get("defaults"));
  const checks = isTask ? subject.criteria.map(({ criterion }) => criterion.as("run_command")).filter(isDefined) : [];
  if (hooks.length + checks.length === 0) return [];
  const shells = new Set(subject.plans.map((plan) => shellOf(plan, subject)));
  const input = (command: Setting<string>, criterion?: CommandInput["criterion"]): CommandInput | undefined => {
    const text = command.value;
    if (text === undefined) return undefined;
    const parsed = shells.has("sh") ? new ShellScript(text) : undefined;
    const looksLikeCmd = !declaresSystem(subject) && CMD_STEP.test(text);
    const script = parsed?.isSound && !looksLikeCmd ? parsed : undefined;
    return { command, criterion, text, parsed, script, looksLikeCmd, runsInCmd: shells.has("cmd") };
  };
  return [...hooks.map((hook) => input(hook)), ...checks.map((check) => input(check.get("command"), check))].filter(
    isDefined,
  );
});

/** The pre_run and post_run commands of a task, or of an experiment's defaults. */
export function hooksOf(holder: Setting): Setting<string>[] {
  return ["pre_run", "post_run"].flatMap((key) =>
    (holder.child(key) as Setting<{ command: string }[]>).items().map((hook) => hook.get("command")),
  );
}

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
