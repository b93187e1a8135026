// The files whose findings may change with another file.

import { basename } from "pathe";
import { dirname } from "../base/absolute-path.ts";
import { isDefined, unique } from "../base/collections.ts";
import { LIMITS } from "../base/limits.ts";
import { folderOf, resolvePath } from "../framework/paths.ts";
import { textsWithRole } from "../framework/schema/walk.ts";
import { yamlFilesIn } from "../project/files/suite-files.ts";
import { projectOf, repositoryAt, suiteRootOf } from "../project/governing.ts";
import type { Project } from "../project/project.ts";
import { isExperiment, openFile, subjectOf } from "../project/subject.ts";
import type { Workspace } from "../project/workspace.ts";
import { givenPath } from "../project/workspace.ts";

const MAY_NAME_A_FILE = /(?:file|paths?)["']?\s*:/;

/** The tasks and experiments that name one of these files as a dataset, a prompt or the like, by the file named. */
export function usersOf(
  workspace: Workspace,
  files: readonly string[],
  isChecked: (file: string) => boolean,
): { user: string; used: string }[] {
  const { reader } = workspace;
  const byRealPath = new Map(files.map((file) => [reader.realPath(file), file]));
  const names = unique(files.map((file) => basename(file)));
  const roots = unique(files.map((file) => suiteRootOf(workspace, file)).filter(isDefined));
  const mayUseOne = (file: string): boolean => {
    const { text = "" } = reader.read(file, LIMITS.yamlBytes);
    return MAY_NAME_A_FILE.test(text) && names.some((name) => text.includes(name));
  };
  return unique(roots.flatMap((root) => yamlFilesIn(workspace, root)))
    .filter((user) => !isChecked(user) && mayUseOne(user))
    .flatMap((user) =>
      filesNamedIn(workspace, user).flatMap((path) => {
        const used = byRealPath.get(path);
        return used ? [{ user, used }] : [];
      }),
    );
}

function filesNamedIn(workspace: Workspace, file: string): string[] {
  const { reader } = workspace;
  const source = openFile(workspace, file);
  if (!source) return [];
  const subject = subjectOf(workspace, source);
  const { written } = subject.role === "task" ? subject.task : subject.experiment;
  return textsWithRole(written, "file").map(({ text }) =>
    reader.realPath(resolvePath(reader, folderOf(text), text.value ?? "")),
  );
}

/**
 * The YAML files of each project that has a run under this experiment. `isNamed` widens the search from the file's own
 * project to the repository, where several suites may share it.
 */
export function filesThatMayRunUnder(workspace: Workspace, experiment: string, isNamed: boolean): readonly string[] {
  const flag = workspace.options.experiment;
  if (flag !== undefined) {
    const root = isNamed && givenPath(workspace, flag) === experiment ? suiteRootOf(workspace, experiment) : undefined;
    return root ? yamlFilesIn(workspace, root) : [];
  }
  const own = projectOf(workspace, experiment);
  const runsIt = (project: Project): boolean => project.experiments.includes(experiment);
  const repository =
    isNamed && isExperiment(workspace, experiment) ? repositoryAt(workspace, dirname(experiment)) : undefined;
  return [runsIt(own) ? own.root : undefined, repository]
    .filter(isDefined)
    .flatMap((root) => yamlFilesIn(workspace, root))
    .filter((file) => runsIt(projectOf(workspace, file)));
}
