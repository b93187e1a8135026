import type { Checker } from "../schema/checker.ts";
import type { Setting } from "../setting.ts";
import { type Criterion, JUDGE_TYPES, TRAJECTORY_TYPES } from "./criteria.ts";
import type { Task } from "./task.ts";

/** A task's cross-field validators. coder-eval runs them on the file alone, and again on the merged config. */
export function checkTask(task: Setting<Task>, checker: Checker): void {
  const criteria = task.get("success_criteria");
  if (task.get("agent").get("type").value === "none") checkAgentless(task, checker);
  else checkPrompt(task, checker);
  if (criteria.isSet && criteria.items().length === 0) {
    const effect = checker.during({ since: "0.12.1" }) ? "aborts" : undefined;
    checker.report({
      kind: "invalid-value",
      at: criteria.origin,
      message: "success_criteria needs at least one criterion.",
      effect,
    });
  }
  checkCriteriaInTask(criteria.items(), task, checker);
}

/** Apart from the rest, because a dataset row changes criteria only. */
export function checkCriteriaInTask(
  criteria: readonly Setting<Criterion>[],
  task: Setting<Task>,
  checker: Checker,
): void {
  const hasNoRows = task.get("dataset").value === null && task.get("suite_id").value === null;
  const hasNoReference = task.get("reference").value === null;
  const takesOneFile = checker.during({ until: "0.10.2" });
  for (const criterion of criteria) {
    const thresholds = criterion.children?.get("suite_thresholds");
    if (hasNoRows && thresholds?.children?.size)
      checker.conflict(thresholds, "suite_thresholds apply to the rows of a dataset, and this task has none.");
    if (takesOneFile) checkDirectoryReference(criterion, task, checker);
    else if (hasNoReference) {
      const user = referenceUser(criterion);
      if (user)
        checker.conflict(user, "This needs the task's reference, and the task has none. Add reference.directory.");
    }
  }
}

function checkPrompt(task: Setting<Task>, checker: Checker): void {
  const [prompt, file] = [task.get("initial_prompt"), task.get("initial_prompt_file")];
  checker.atMostOne(prompt, file);
  if (prompt.value !== null || file.value !== null) return;
  const [dialog, type] = [task.get("simulation").get("enabled"), task.get("agent").get("type")];
  if (dialog.value !== false || type.content === "invalid") return;
  const overridden = [dialog, type].find(({ isAuthored, origin }) => isAuthored && origin.layer !== "task");
  const message =
    "A task needs initial_prompt or initial_prompt_file, unless it has an enabled simulation or no agent.";
  const related = overridden ? [{ at: overridden.origin, message: `${overridden.name} is set here` }] : [];
  checker.report({ kind: "missing-key", at: prompt.origin, message, related });
}

function checkAgentless(task: Setting<Task>, checker: Checker): void {
  const type = task.get("agent").get("type");
  const dialog = task.get("simulation").get("enabled");
  for (const setting of [
    task.get("initial_prompt"),
    task.get("initial_prompt_file"),
    ...(dialog.value ? [dialog] : []),
  ]) {
    if (setting.isSet) checker.conflict(setting, "With the agent type none, no agent is there to talk to.", type);
  }
  for (const criterion of task.get("success_criteria").items()) {
    const kind = criterion.as(...TRAJECTORY_TYPES)?.get("type");
    if (kind) checker.conflict(kind, `${kind.value} grades an agent's work, and the agent type is none.`, type);
  }
}

function checkDirectoryReference(criterion: Setting<Criterion>, task: Setting<Task>, checker: Checker): void {
  const directory = task.get("reference").get("directory");
  if (!directory.isSet) return;
  if (!criterion.as("reference_comparison") && !criterion.as("llm_judge")?.get("include_reference").value) return;
  const advice = criterion.as("llm_judge")
    ? "Set include_reference: false, or use reference.file."
    : "Use reference.file.";
  checker.conflict(
    criterion.get("type"),
    `This release cannot show a reference folder to ${criterion.get("type").value}. ${advice}`,
    directory,
  );
}

function referenceUser(criterion: Setting<Criterion>): Setting | undefined {
  const command = criterion.as("run_command")?.get("command");
  if (command) return namesReferenceDir(command.value ?? "") ? command : undefined;
  const files = criterion
    .as(...JUDGE_TYPES)
    ?.get("files")
    .items();
  return (
    files?.find(({ value = "" }) => /^\$REFERENCE_DIR(?:[/\\]|$)/.test(value)) ??
    criterion.as("reference_comparison")?.get("type")
  );
}

function namesReferenceDir(command: string): boolean {
  return command.includes("REFERENCE_DIR") && /\$\{REFERENCE_DIR\}|\$REFERENCE_DIR(?![\p{L}\p{N}_])/u.test(command);
}
