// What governs a folder: its config, its pin and its repository. Each is found by a search of the folders above.

import { absolutePath, dirname, isWithin } from "../base/absolute-path.ts";
import { attempt } from "../base/errors.ts";
import { holds } from "../base/file-reader.ts";
import { query } from "../base/query.ts";
import { CONFIG_NAME, emptyConfig, readConfig, refuseMisnamedConfig } from "./config.ts";
import { pinOfFlag } from "./flags.ts";
import { pathFrom } from "./location.ts";
import { ASSUMED_PIN, type Pin, pinsIn } from "./pin.ts";
import { Project } from "./project.ts";
import { RELEASE_FILE, withReleaseFile } from "./release-file.ts";
import { allows } from "./version-range.ts";
import { folderHolding, givenPath, type Workspace } from "./workspace.ts";

/** The project of the nearest config at or above a folder. */
export function projectAt(workspace: Workspace, folder: string): Project {
  return projectOfConfig(workspace, configFileAt(workspace, folder));
}

export function projectOf(workspace: Workspace, file: string): Project {
  return projectAt(workspace, folderHolding(workspace, file));
}

export const projectOfConfig = query(
  "project",
  ({ reader, ruleIds }: Workspace, configFile: string | undefined) =>
    new Project(configFile, configFile ? readConfig(reader, configFile, ruleIds) : emptyConfig()),
);

export function pinAt(workspace: Workspace, folder: string): Pin {
  const { release } = workspace.options;
  const project = projectAt(workspace, folder);
  const pin = release === undefined ? (project.pin ?? declaredPinAt(workspace, folder)) : pinOfFlag(release);
  const file = releaseFileAt(workspace, project.root ?? folder);
  return file === undefined ? pin : withReleaseFile(workspace, pin, file);
}

/** Whether `--coder-eval` names another release than the one that the folder pins. */
export function overrulesPin(workspace: Workspace, folder: string): boolean {
  const { release } = workspace.options;
  const own =
    release === undefined
      ? undefined
      : attempt(() => projectAt(workspace, folder).pin ?? declaredPinAt(workspace, folder));
  return own !== undefined && own.source !== "assumed" && own.release !== pinAt(workspace, folder).release;
}

/** The nearest that `learn` has written. Where there is a config, the search starts at its folder. */
export const releaseFileAt = upwardSearch<string | undefined>("release file", ({ reader }, folder, above) => {
  const entries = reader.list(folder);
  if (holds(entries, RELEASE_FILE)) return absolutePath(folder, RELEASE_FILE);
  return holds(entries, ".git") ? undefined : above();
});

/** The folder that holds a file's whole suite, if a config or a repository marks one. */
export function suiteRootOf(workspace: Workspace, file: string): string | undefined {
  return suiteRootAt(workspace, dirname(file));
}

export function pathInSuite(workspace: Workspace, file: string): string {
  return pathFrom(assumedRootAt(workspace, dirname(file)), file);
}

/** Where nothing marks a suite, the working folder stands for its root. */
export function assumedRootAt(workspace: Workspace, folder: string): string {
  const { cwd, editorFolders } = workspace.options;
  return suiteRootAt(workspace, folder) ?? editorFolders?.find((each) => isWithin(each, folder)) ?? cwd;
}

export function suiteRootAt(workspace: Workspace, folder: string): string | undefined {
  return projectAt(workspace, folder).root ?? repositoryAt(workspace, folder);
}

export const repositoryAt = upwardSearch<string | undefined>("repository", ({ reader }, folder, above) =>
  holds(reader.list(folder), ".git") ? folder : above(),
);

const configFileAt = upwardSearch<string | undefined>("config file", (workspace, folder, above) => {
  const { reader, options } = workspace;
  if (options.config !== undefined) return givenPath(workspace, options.config);
  // A workflow that runs us is likely to bear our name.
  if (holds(reader.list(folder), CONFIG_NAME) && !folder.endsWith("/.github/workflows"))
    return absolutePath(folder, CONFIG_NAME);
  refuseMisnamedConfig(reader, folder);
  return above();
});

const declaredPinAt = upwardSearch<Pin>("declared pin", ({ reader }, folder, above) => {
  const own = pinsIn(reader, folder).next().value;
  if (own && !own.isRange) return own;
  // A lock file further up may say which release of the range it is.
  const outer = (holds(reader.list(folder), ".git") ? undefined : above()) ?? ASSUMED_PIN;
  return !own || allows(own.version, outer.isRange ? outer.release : outer.version) ? outer : own;
});

/**
 * A query that looks in one folder, and can ask for the answer of the folder `above`. There is none past the root, or
 * from the home folder. It has a fingerprint, because a listing changes with every new file and the answer hardly ever.
 */
function upwardSearch<T>(name: string, look: (workspace: Workspace, folder: string, above: () => T | undefined) => T) {
  const answerAt = (workspace: Workspace, folder: string): T => {
    const parent = dirname(folder);
    const isLast = parent === folder || folder.endsWith("/") || parent === workspace.options.home;
    return look(workspace, folder, () => (isLast ? undefined : search(workspace, parent)));
  };
  const search = query(name, answerAt, { fingerprint: JSON.stringify });
  return search;
}
