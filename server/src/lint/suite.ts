import { cached, groupBy, isDefined, unique } from "../base/collections.ts";
import { yamlFilesIn } from "../project/discover.ts";
import { glanceAt } from "../project/glance.ts";
import { isWithin } from "../project/globs.ts";
import { openFile } from "../project/subject.ts";
import { type UnmatchedGlob, unmatchedGlobsOf } from "../project/unmatched-globs.ts";
import type { Workspace } from "../project/workspace.ts";
import type { SuiteInput, TaskSummary } from "../rules/scopes.ts";
import { checkFile, type FileResult } from "./check-file.ts";
import type { Selection } from "./select.ts";

/** Answers questions about the files around those that are checked, parsing only the few that matter. */
export class Suite implements SuiteInput {
  readonly tasks: readonly TaskSummary[];
  private readonly byId: Map<string, TaskSummary[]>;
  private readonly selected: ReadonlySet<string>;
  private readonly experimentsByRoot = new Map<string | undefined, boolean>();
  private readonly uncheckedByRoot = new Map<string, Map<unknown, string[]>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly selection: Selection,
    private readonly results: readonly FileResult[],
  ) {
    this.tasks = results.map(({ summary }) => summary).filter(isDefined);
    this.byId = groupBy(this.tasks, ({ id }) => id);
    this.selected = new Set([...selection.files, ...results.map(({ file }) => file)]);
  }

  get unmatchedGlobs(): UnmatchedGlob[] {
    const { workspace, selection, results } = this;
    return unique(results.map(({ file }) => workspace.projectOf(file)))
      .filter(
        ({ configFile }) =>
          configFile &&
          (selection.named.has(configFile) || selection.folders.some((folder) => isWithin(folder, configFile))),
      )
      .flatMap((project) => unmatchedGlobsOf(workspace, project));
  }

  namesakesOf = (task: TaskSummary): readonly TaskSummary[] => {
    const { workspace } = this;
    const { file } = task.at;
    const root = workspace.suiteRoot(file);
    // A folder named outside any declared run is taken to be the whole run.
    const isWholeRun = !task.hasDeclaredRun && this.selection.folders.some((folder) => isWithin(folder, file));
    const candidates = root === undefined || isWholeRun ? [] : (this.uncheckedIn(root).get(task.id) ?? []);
    const unchecked = candidates
      .filter((other) => workspace.reader.realPath(other) !== workspace.reader.realPath(file))
      .map((other) => checkFile(workspace, other)?.summary)
      .filter((other) => other?.id === task.id);
    return [...unchecked.filter(isDefined), ...(this.byId.get(task.id) ?? [])].filter(
      ({ at }) => workspace.projectOf(at.file) === workspace.projectOf(file) && workspace.suiteRoot(at.file) === root,
    );
  };

  hasExperiments = (file: string): boolean => {
    const root = this.workspace.suiteRoot(file);
    return cached(this.experimentsByRoot, root, () => {
      if (this.results.some(({ role }) => role === "experiment")) return true;
      return (
        root !== undefined &&
        yamlFilesIn(this.workspace, root).some(
          (other) =>
            !this.selected.has(other) &&
            glanceAt(this.workspace, other).mayBeExperiment &&
            openFile(this.workspace, other)?.kind === "experiment",
        )
      );
    });
  };

  isChecked = (file: string): boolean => this.selected.has(file);

  private uncheckedIn(root: string): Map<unknown, string[]> {
    return cached(this.uncheckedByRoot, root, () => {
      const files = yamlFilesIn(this.workspace, root).filter((file) => !this.selected.has(file));
      return groupBy(files, (file) => glanceAt(this.workspace, file).taskId);
    });
  }
}
