// Stage 1 of a lint: which files the paths ask to have checked.

import { basename } from "pathe";
import { dirname, isWithin } from "../base/absolute-path.ts";
import { groupBy, unique } from "../base/collections.ts";
import { query } from "../base/query.ts";
import type { Source } from "../framework/origin.ts";
import { CONFIG_NAME } from "../project/config.ts";
import { pathsMeantBy } from "../project/files/named-paths.ts";
import { mayBeOurs } from "../project/files/recognize.ts";
import { isYamlFile, whyLeftOut, yamlFilesIn } from "../project/files/suite-files.ts";
import { pinAt, projectAt, projectOf } from "../project/governing.ts";
import { folderPinnedBy } from "../project/pin.ts";
import { RELEASE_FILE } from "../project/release-file.ts";
import { givenPath, type Workspace } from "../project/workspace.ts";
import { baselinePathAt } from "./baseline/baseline.ts";
import { filesThatMayRunUnder, usersOf } from "./dependents.ts";

export interface Selection {
  /** YAML files, ours or not. */
  readonly files: readonly string[];
  /** The other files that may run under a selected experiment. An experiment's values show their effect only there. */
  readonly dependents: readonly string[];
  readonly folders: readonly string[];
  /** The files that were named one by one. */
  readonly named: ReadonlySet<string>;
  /** Those of them that stand for other files. */
  readonly standIns: ReadonlySet<string>;
  /** The rest of the suite is not looked at. */
  readonly isAlone?: boolean;
  /** A file that an author has only just begun, and that would not be recognized yet. */
  readonly newFile?: Source;
  /** Called when a suite rule asks for all tasks, so that each may bear on the findings of any other. */
  onAllTasks?(): void;
}

export const NOTHING: Selection = { files: [], dependents: [], folders: [], named: new Set(), standIns: new Set() };

export function filesOf({ files, dependents }: Selection): string[] {
  return [...files, ...dependents];
}

export function isInFolders({ folders }: Selection, file: string): boolean {
  return folders.some((folder) => isWithin(folder, file));
}

/** For an answer at once, while the file's suite has yet to be read. */
export function selectAlone(file: string): Selection {
  return { ...NOTHING, files: [file], isAlone: true };
}

/**
 * A folder stands for the files in it; a config, pin or baseline for the files that it governs; and a script,
 * fixture, dataset or prompt file for the tasks that depend on it.
 */
export const select = query("selection", (workspace: Workspace, ...paths: string[]): Selection => {
  const { config, cwd } = workspace.options;
  const fallback = config === undefined ? cwd : dirname(givenPath(workspace, config));
  const files = new Set<string>();
  const named = new Set<string>();
  const standIns = new Set<string>();
  const folders: string[] = [];
  for (const path of (paths.length > 0 ? paths : [fallback]).flatMap((written) => pathsMeantBy(workspace, written))) {
    if (workspace.reader.kind(path) === "folder") folders.push(path);
    else named.add(path);
  }
  for (const folder of folders) for (const file of yamlFilesIn(workspace, folder)) files.add(file);
  for (const path of named) {
    const governed = filesGovernedBy(workspace, path);
    if (governed) standIns.add(path);
    else if (isYamlFile(path) && !whyLeftOut(workspace, path)) files.add(path);
    for (const file of governed ?? []) files.add(file);
  }
  const others = [...named].filter(
    (path) => !standIns.has(path) && !(files.has(path) && mayBeOurs(workspace.reader.skim(path))),
  );
  for (const { user, used } of usersOf(workspace, others, (file) => files.has(file))) {
    files.add(user);
    // Of a YAML file the user may still want to know why it is not checked itself.
    if (!isYamlFile(used)) standIns.add(used);
  }
  // One search finds each file once, but several paths may reach it through links.
  const distinct = folders.length + named.size > 1 ? withoutAliases(workspace, [...files]) : [...files];
  const dependents = unique(
    [...distinct, ...named].flatMap((file) => filesThatMayRunUnder(workspace, file, named.has(file))),
  );
  return {
    files: distinct.sort(),
    dependents: dependents.filter((file) => !files.has(file)),
    folders,
    named,
    standIns,
  };
});

function withoutAliases({ reader }: Workspace, files: readonly string[]): string[] {
  return [...groupBy(files, (file) => reader.realPath(file))].map(([real, names]) =>
    names.includes(real) ? real : names[0],
  );
}

/** Undefined for a file that is no config, pin or baseline. */
function filesGovernedBy(workspace: Workspace, file: string): string[] | undefined {
  const filesWhere = (root: string, holds: (folder: string) => boolean): string[] =>
    yamlFilesIn(workspace, root).filter((each) => holds(dirname(each)));
  const { configFile, root = dirname(file) } = projectOf(workspace, file);
  if (file === configFile || basename(file) === CONFIG_NAME)
    return filesWhere(dirname(file), (folder) => projectAt(workspace, folder).configFile === file);
  if (basename(file) === RELEASE_FILE)
    return filesWhere(dirname(file), (folder) => pinAt(workspace, folder).releaseFile?.path === file);
  const isBaselineAt = (folder: string): boolean => baselinePathAt(workspace, folder) === file;
  if (!isYamlFile(file) && isBaselineAt(dirname(file))) return filesWhere(root, isBaselineAt);
  const pinned = folderPinnedBy(file);
  const isPinAt = (folder: string): boolean => pinAt(workspace, folder).file === file;
  return pinned && isPinAt(pinned) ? filesWhere(pinned, isPinAt) : undefined;
}
