// Checks what a fix takes for granted about files other than its own. Where that does not hold, the fix becomes a choice.

import { dirname } from "../../base/absolute-path.ts";
import { memoized } from "../../base/collections.ts";
import { formatKeyPath, type KeyPath } from "../../base/key-path.ts";
import type { Experiment } from "../../framework/fields/experiment.ts";
import type { Loaded } from "../../framework/load.ts";
import { yamlFilesIn } from "../../project/files/suite-files.ts";
import { narrowsSuite } from "../../project/flags.ts";
import { assumedRootAt, projectOf } from "../../project/governing.ts";
import { pathFrom } from "../../project/location.ts";
import { experimentFor, frameworkAt } from "../../project/shared-layers.ts";
import { undeclaredExperimentsAround } from "../../project/undeclared-experiments.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Condition, Fix } from "../../rules/fix.ts";
import { checkFile } from "../check-file.ts";
import type { CheckedFiles } from "../check-selection.ts";
import { filesThatMayRunUnder } from "../dependents.ts";
import type { Report, ReportsFrom } from "../finding.ts";
import { showsAnswer } from "./mounts.ts";

export function withConditionsChecked(
  workspace: Workspace,
  { results }: CheckedFiles,
  batches: readonly ReportsFrom[],
): ReportsFrom[] {
  const checked = new Set(results.map(({ file }) => file));
  const uncheckedTaskUnder = memoized((file: string) => findUncheckedTask(workspace, file, checked));
  const named = (path: string): string => pathFrom(workspace.options.cwd, path);

  function whyNot(condition: Condition, report: Report, from: string): string | undefined {
    if (workspace.options.experiment !== undefined && projectOf(workspace, from).config.get("runs").isSet)
      return "-e hides the other runs of the config. Leave it out";
    if (narrowsSuite(workspace.options)) return "the flags hide some of the suite. Leave them out";
    if (condition.kind === "all-tasks-checked") {
      const task = uncheckedTaskUnder(report.at.file);
      return task && `${named(task)} inherits it too. Fix the whole suite at once`;
    }
    // A task's own mounts would replace those of an experiment that we do not know it to run under.
    const isMount = condition.kind === "mounts-show-no-answer";
    const path = isMount ? ["sandbox", "docker", "extra_mounts"] : condition.path;
    const other = undeclaredExperimentsAround(workspace, from).find((file) => {
      const experiment = experimentFor(workspace, file, frameworkAt(workspace, dirname(from)).id);
      return (
        !checkFile(workspace, from)?.experiments.includes(file) &&
        valuesIn(experiment, path).some((value) => (isMount ? value !== null : value === condition.value))
      );
    });
    const effect = `${formatKeyPath(path)} is ${isMount ? "set" : (condition.value ?? "unset")} under ${other && named(other)}`;
    return other && `${effect}, and no run says which tasks that takes. Declare it under runs in task-lint.yaml`;
  }

  return batches.map(({ file, reports }) => ({
    file,
    reports: reports.map((report) => {
      if (!report.fixes.some(({ holdsIf }) => holdsIf)) return report;
      const leakOf = ({ holdsIf }: Fix): string | undefined =>
        holdsIf?.kind === "mounts-show-no-answer"
          ? holdsIf.sources.find((source) => showsAnswer(workspace, source, file))
          : undefined;
      const leaks = report.fixes.map(leakOf);
      const fixes = report.fixes
        .filter((_, index) => !leaks[index])
        .map((fix) => {
          const needsChoice = fix.holdsIf && whyNot(fix.holdsIf, report, file);
          return needsChoice ? { ...fix, safe: false, needsChoice } : fix;
        });
      const leak = leaks.find(Boolean);
      if (!leak) return { ...report, fixes };
      const advice = `A mount of ${named(leak)} would show the agent a task file or a reference, so move what is needed away from those.`;
      return { ...report, fixes, says: { ...report.says, advice } };
    }),
  }));
}

/** A task that inherits from an experiment, or from a run of the config, and that this lint leaves out. */
function findUncheckedTask(workspace: Workspace, file: string, checked: ReadonlySet<string>): string | undefined {
  const isConfig = projectOf(workspace, file).configFile === file;
  const tasks =
    isConfig || workspace.options.experiment !== undefined
      ? yamlFilesIn(workspace, assumedRootAt(workspace, dirname(file)))
      : filesThatMayRunUnder(workspace, file, true);
  return tasks.find((task) => {
    const result = checked.has(task) ? undefined : checkFile(workspace, task);
    return isConfig ? result?.role === "task" : result?.experiments.includes(file);
  });
}

/** What each variant of an experiment gives a task that sets nothing there. */
function valuesIn({ view }: Loaded<Experiment>, path: KeyPath): unknown[] {
  return view
    .get("variants")
    .items()
    .map(
      (variant) => [variant.at(path), view.get("defaults").at(path)].find(({ isWritten }) => isWritten)?.value ?? null,
    );
}
