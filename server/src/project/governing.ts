// What governs a folder: its config, its pin and its repository. Each is found by a search of the folders above.
// The searches have fingerprints, because their listings change with every new file and their answers hardly ever.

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
import { folderHolding, givenPath, nextFolderUp, type Workspace } from "./workspace.ts";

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
export const releaseFileAt = query(
  "release file",
  (workspace: Workspace, folder: string): string | undefined => {
    const entries = workspace.reader.list(folder);
    if (holds(entries, RELEASE_FILE)) return absolutePath(folder, RELEASE_FILE);
    const parent = holds(entries, ".git") ? undefined : nextFolderUp(workspace, folder);
    return parent && releaseFileAt(workspace, parent);
  },
  { fingerprint: String },
);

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

export const repositoryAt = query(
  "repository",
  (workspace: Workspace, folder: string): string | undefined => {
    if (holds(workspace.reader.list(folder), ".git")) return folder;
    const parent = nextFolderUp(workspace, folder);
    return parent && repositoryAt(workspace, parent);
  },
  { fingerprint: String },
);

const configFileAt = query(
  "config file",
  (workspace: Workspace, folder: string): string | undefined => {
    const { reader, options } = workspace;
    if (options.config !== undefined) return givenPath(workspace, options.config);
    // A workflow that runs us is likely to bear our name.
    if (holds(reader.list(folder), CONFIG_NAME) && !folder.endsWith("/.github/workflows"))
      return absolutePath(folder, CONFIG_NAME);
    refuseMisnamedConfig(reader, folder);
    const parent = nextFolderUp(workspace, folder);
    return parent && configFileAt(workspace, parent);
  },
  { fingerprint: String },
);

const declaredPinAt = query(
  "declared pin",
  (workspace: Workspace, folder: string): Pin => {
    const { reader } = workspace;
    const own = pinsIn(reader, folder).next().value;
    if (own && !own.isRange) return own;
    // A lock file further up may say which release of the range it is.
    const parent = holds(reader.list(folder), ".git") ? undefined : nextFolderUp(workspace, folder);
    const outer = parent ? declaredPinAt(workspace, parent) : ASSUMED_PIN;
    return !own || allows(own.version, outer.isRange ? outer.release : outer.version) ? outer : own;
  },
  { fingerprint: JSON.stringify },
);
