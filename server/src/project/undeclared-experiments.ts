import { filesIn, isYamlFile } from "./discover.ts";
import { glanceAt } from "./glance.ts";
import { openFile } from "./subject.ts";
import type { Workspace } from "./workspace.ts";

/** The experiments of a file's project that no run names, inside `include` or not. Someone may launch any task under them. */
export function undeclaredExperimentsAround(workspace: Workspace, file: string): readonly string[] {
  const root = workspace.suiteRoot(file) ?? workspace.options.cwd;
  return workspace.reader.remember(`undeclared experiments in ${root}`, () => {
    const project = workspace.projectAt(root);
    return filesIn(workspace, root, isYamlFile).filter(
      (other) =>
        !project.experiments.includes(other) &&
        glanceAt(workspace, other).mayBeExperiment &&
        workspace.projectOf(other).id === project.id &&
        openFile(workspace, other)?.kind === "experiment",
    );
  });
}
