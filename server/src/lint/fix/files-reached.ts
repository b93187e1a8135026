import { dirname } from "../../base/absolute-path.ts";
import { unique } from "../../base/collections.ts";
import { isYamlFile, yamlFilesIn } from "../../project/files/suite-files.ts";
import { projectOf } from "../../project/governing.ts";
import { givenPath, type Workspace } from "../../project/workspace.ts";
import { checkFile } from "../check-file.ts";
import { filesThatMayRunUnder } from "../dependents.ts";

/** The edited tasks and experiments, and the tasks that inherit from an edited file. */
export function filesReached(workspace: Workspace, edited: readonly string[], checked?: readonly string[]): string[] {
  const { experiment, cwd } = workspace.options;
  return unique(
    edited.flatMap((file) => {
      if (!isYamlFile(file) || !workspace.reader.kind(file)) {
        return projectOf(workspace, file).configFile === file ? yamlFilesIn(workspace, dirname(file)) : [];
      }
      const isFlagged = experiment !== undefined && givenPath(workspace, experiment) === file;
      const suite = isFlagged ? (checked ?? yamlFilesIn(workspace, cwd)) : filesThatMayRunUnder(workspace, file, true);
      return [file, ...suite.filter((other) => checkFile(workspace, other)?.experiments.includes(file))];
    }),
  );
}
