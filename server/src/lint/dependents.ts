// The files whose findings may change with another file.

import { basename } from "pathe";
import { dirname, foldersAbove, isWithin } from "../base/absolute-path.ts";
import { groupBy, isDefined, memoized, unique } from "../base/collections.ts";
import { unlessRefused } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { type Dependency, dependenciesOf, reasonsFor } from "../framework/dependencies.ts";
import { folderOf, resolvePath } from "../framework/paths.ts";
import { textsWithRole } from "../framework/schema/walk.ts";
import { glanceAt } from "../project/files/glance.ts";
import { isYamlFile, yamlFilesIn } from "../project/files/suite-files.ts";
import { projectOf, repositoryAt, suiteRootOf } from "../project/governing.ts";
import type { Project } from "../project/project.ts";
import { isExperiment, openFile, subjectOf } from "../project/subject.ts";
import { givenPath, type Workspace } from "../project/workspace.ts";
import { checkFile } from "./check-file.ts";

const PATH_END = /(?<=\/)[\w.-]+(?=\/?(?![\w./-]))/g;

/** The tasks that depend on one of these files, and the experiments that name one, by the file. */
export function usersOf(
  workspace: Workspace,
  files: readonly string[],
  isChecked: (file: string) => boolean,
): { user: string; used: string }[] {
  const { reader, options } = workspace;
  const rootOf = (file: string): string | undefined =>
    suiteRootOf(workspace, file) ?? (isWithin(options.cwd, file) ? options.cwd : undefined);
  return [...groupBy(files, rootOf)].flatMap(([root, own]) => {
    if (root === undefined) return [];
    const mayUseOne = mentionTest(workspace, root, own);
    const realPaths = own.map((used) => [used, reader.realPath(used)] as const);
    return yamlFilesIn(workspace, root)
      .filter((user) => !isChecked(user) && mayUseOne(user))
      .flatMap((user) => {
        // A file that cannot be read is no reason to refuse the lint of another.
        const dependencies = unlessRefused(() => dependenciesOfFile(workspace, user)) ?? [];
        return realPaths.flatMap(([used, real]) => (reasonsFor(dependencies, real).length > 0 ? { user, used } : []));
      });
  });
}

/**
 * Spares most of the suite a parse. To depend on a file, a task lies beside or above it, or names it or a folder above it,
 * itself or in an experiment. But a script may import any module, a Dockerfile copy any file, and a row name any skill.
 */
function mentionTest(workspace: Workspace, root: string, files: readonly string[]): (user: string) => boolean {
  const { reader, options } = workspace;
  const paths = unique(files.flatMap((file) => [file, reader.realPath(file)]));
  const folders = new Set(paths.flatMap(foldersAbove).filter((folder) => isWithin(root, folder)));
  const skills = [...folders].filter((folder) => reader.kind(`${folder}/SKILL.md`));
  const names = [...paths, ...skills].map((path) => basename(path));
  // A folder's name may be a common word, so it counts only at the end of a path.
  const folderNames = new Set([...folders].map((folder) => basename(folder))).add("..");
  const words = unique([
    ...names,
    ...[...folderNames].filter((name) => /[^\w.-]/.test(name)),
    ...(paths.some((path) => path.endsWith(".py")) ? ["py"] : []),
    ...(skills.length > 0 ? ["dataset"] : []),
    "dockerfile_path",
  ]);
  const mentions = memoized((file: string): boolean => {
    const { text = "" } = reader.read(file, LIMITS.yamlBytes);
    const ends = [
      ...(text.match(PATH_END) ?? []),
      ...glanceAt(workspace, file).stagedPaths.map((path) => basename(path)),
    ];
    return ends.some((name) => folderNames.has(name)) || words.some((word) => text.includes(word));
  });
  const flagged = options.experiment === undefined ? [] : [givenPath(workspace, options.experiment)];
  return (user) =>
    folders.has(dirname(user)) || [user, ...flagged, ...projectOf(workspace, user).experiments].some(mentions);
}

function dependenciesOfFile(workspace: Workspace, file: string): Dependency[] {
  const { reader } = workspace;
  const source = openFile(workspace, file);
  const subject = source && subjectOf(workspace, source);
  if (!subject) return [];
  if (subject.role === "task") return dependenciesOf(subject);
  return textsWithRole(subject.experiment.written, "file").map(({ text }) => ({
    path: reader.realPath(resolvePath(reader, folderOf(text), text.value ?? "")),
    why: "prompt",
  }));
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
