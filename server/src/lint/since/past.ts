// The suite at a merge base, as `--since` and `changes` compare with it. node/past.ts opens it.

import { unique } from "../../base/collections.ts";
import { unlessRefused } from "../../base/errors.ts";
import { isYamlFile } from "../../project/files/suite-files.ts";
import { isRealFile } from "../../project/location.ts";
import { openFile } from "../../project/subject.ts";
import type { Workspace } from "../../project/workspace.ts";
import { filesOf, isInFolders, NOTHING, type Selection, select } from "../select.ts";

/** What is compared with, for a report. */
export interface Base {
  /** As the user gave it. */
  readonly revision: string;
  /** The merge base. */
  readonly commit: string;
  /** Where the base could not be taken as it is, as sentences. */
  readonly notes: readonly string[];
}

export interface Past extends Base {
  /** Its files have the same paths as today's. */
  readonly workspace: Workspace;
  /** The paths that were added, edited or removed, with links resolved. A new checkout or submodule is one path. */
  readonly changed: readonly string[];
  /** The earlier name of each YAML file that was renamed. */
  readonly formerNames: ReadonlyMap<string, string>;
}

/** The same paths at the base, with the files that have since moved into them. */
export function pastSelection({ workspace, formerNames }: Past, selection: Selection): Selection {
  const files = [...selection.named, ...filesOf(selection)].map((file) => formerNames.get(file) ?? file);
  const paths = unique([...selection.folders, ...files.filter((file) => !isInFolders(selection, file))]).filter(
    (path) => workspace.reader.kind(path),
  );
  return paths.length > 0 ? select(workspace, ...paths) : NOTHING;
}

/** Also where a link leads to a changed file, or to another one than before. */
export function hasChanged(now: Workspace, past: Past, file: string): boolean {
  return isRealFile(file) && past.workspace.reader.version(file) !== now.reader.version(file);
}

/** Undefined for a file that is no task or experiment there, or cannot be read. */
export function roleIn(workspace: Workspace, file: string): string | undefined {
  return isYamlFile(file) ? unlessRefused(() => openFile(workspace, file)?.kind) : undefined;
}
