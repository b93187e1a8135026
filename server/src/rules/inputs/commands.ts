import type { CriterionOf } from "../../framework/fields/criteria.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";

export interface CommandInput {
  readonly command: Setting<string>;
  /** Unset for a pre_run or post_run command. */
  readonly criterion?: Setting<CriterionOf<"run_command">>;
  /** The plans in which it runs. */
  readonly plans: readonly Plan[];
}

/** The commands that a file itself writes. */
export function commandsOf(subject: Subject): CommandInput[] {
  const { plans } = subject;
  const holder = subject.role === "task" ? subject.task.view : subject.experiment.view.get("defaults");
  const hooks = ["pre_run", "post_run"].flatMap((key) => (holder.child(key) as Setting<{ command: string }[]>).items());
  const checks =
    subject.role === "task" ? subject.criteria.flatMap(({ criterion }) => criterion.as("run_command") ?? []) : [];
  const inputs: CommandInput[] = [
    ...hooks.map((hook) => ({ command: hook.get("command"), plans })),
    ...checks.map((criterion) => ({ command: criterion.get("command"), criterion, plans })),
  ];
  return inputs.filter(({ command }) => command.value !== undefined);
}
