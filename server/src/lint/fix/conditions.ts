// Checks what a fix takes for granted about files other than its own.
import { cached } from "../../base/collections.ts";
import { formatKeyPath, type KeyPath } from "../../base/key-path.ts";
import { yamlFilesIn } from "../../project/discover.ts";
import { pathFrom } from "../../project/location.ts";
import { undeclaredExperimentsAround } from "../../project/undeclared-experiments.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Condition, Fix } from "../../rules/fix.ts";
import { checkFile, type FileResult } from "../check-file.ts";
import { filesThatMayRunUnder } from "../dependents.ts";

export class FixConditions {
  private readonly uncheckedUnder = new Map<string, string | undefined>();

  constructor(
    private readonly workspace: Workspace,
    private readonly isChecked: (file: string) => boolean,
  ) {}

  /** The fix of a finding in `file`, which came from the check of `from`. Where its condition fails, it is a choice. */
  applyTo(fix: Fix, file: string, from: FileResult): Fix {
    const needsChoice = fix.holdsIf && this.whyNot(fix.holdsIf, file, from);
    return needsChoice ? { ...fix, safe: false, needsChoice } : fix;
  }

  private whyNot(condition: Condition, file: string, from: FileResult): string | undefined {
    const { workspace } = this;
    const named = (path: string): string => pathFrom(workspace.options.cwd, path);
    if (workspace.options.experiment !== undefined && workspace.projectOf(from.file).config.get("runs").isSet)
      return "-e hides the other runs of the config. Leave it out";
    if (condition.kind === "all-tasks-checked") {
      const task = cached(this.uncheckedUnder, file, () => this.findUncheckedTask(file));
      return task && `${named(task)} inherits it too. Fix the whole suite at once`;
    }
    const other = undeclaredExperimentsAround(workspace, from.file).find(
      (each) => !from.experiments.includes(each) && this.valuesIn(each, condition.path, from).includes(condition.value),
    );
    const effect = `${formatKeyPath(condition.path)} is ${condition.value ?? "unset"} under ${other && named(other)}`;
    return other && `${effect}, and no run says which tasks that takes. Declare it under runs in task-lint.yaml`;
  }

  /** A task that inherits from an experiment, or from a run of the config, and that this lint leaves out. */
  private findUncheckedTask(file: string): string | undefined {
    const { workspace } = this;
    const isConfig = workspace.projectOf(file).configFile === file;
    const tasks =
      isConfig || workspace.options.experiment !== undefined
        ? yamlFilesIn(workspace, workspace.suiteRoot(file) ?? workspace.options.cwd)
        : filesThatMayRunUnder(workspace, file, true);
    return tasks.find((task) => {
      const result = this.isChecked(task) ? undefined : checkFile(workspace, task);
      return isConfig ? result?.role === "task" : result?.experiments.includes(file);
    });
  }

  /** What each variant of an experiment gives a task that sets nothing there. */
  private valuesIn(experiment: string, path: KeyPath, { file, pin }: FileResult): unknown[] {
    const { view } = this.workspace.experiment(experiment, this.workspace.projectOf(file), pin.release);
    return view
      .get("variants")
      .items()
      .map(
        (variant) =>
          [variant.at(path), view.get("defaults").at(path)].find(({ isWritten }) => isWritten)?.value ?? null,
      );
  }
}
