import { dirname } from "../base/absolute-path.ts";
import { query } from "../base/query.ts";
import { unignoredFilesUnder } from "./files/plain-search.ts";
import { isYamlFile } from "./files/suite-files.ts";
import { assumedRootAt, projectAt, projectOf } from "./governing.ts";
import { isExperiment } from "./subject.ts";
import type { Workspace } from "./workspace.ts";

/** The experiments of a file's project that no run names, inside `include` or not. Someone may launch any task under them. */
export function undeclaredExperimentsAround(workspace: Workspace, file: string): readonly string[] {
  return undeclaredExperimentsIn(workspace, assumedRootAt(workspace, dirname(file)));
}

const undeclaredExperimentsIn = query("undeclared experiments", (workspace: Workspace, root: string) => {
  const project = projectAt(workspace, root);
  return unignoredFilesUnder(workspace, root, isYamlFile).filter(
    (file) =>
      !project.experiments.includes(file) && isExperiment(workspace, file) && projectOf(workspace, file) === project,
  );
});
