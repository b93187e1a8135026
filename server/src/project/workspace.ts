import { absolutePath, dirname } from "../base/absolute-path.ts";
import type { Database } from "../base/database.ts";
import { spellingOnDisk } from "../base/spelling-on-disk.ts";
import type { Flags } from "./flags.ts";
import { isRealFile } from "./location.ts";

/** The files as one command or one editor sees them, and the flags that they are seen under. */
export interface Workspace {
  /** Notes each read for the queries. `reader.files` is the disk, or whatever stands in for it. */
  readonly reader: Database;
  readonly options: WorkspaceOptions;
  /** The built-in rules, for which a config may set a level. */
  readonly ruleIds: readonly string[];
}

export interface WorkspaceOptions extends Flags {
  readonly cwd: string;
  /** An editor's workspace folders. Each is the working folder of the files in it. */
  readonly editorFolders?: readonly string[];
  /** Searches for a config or a pin stop below this folder, so that nothing personal changes a result. */
  readonly home?: string;
  /** The process environment. Only `resolve` passes it. */
  readonly environment?: Readonly<Record<string, string | undefined>>;
}

/** The absolute form of a path that the user gave. */
export function givenPath({ reader, options: { cwd } }: Workspace, path: string): string {
  return spellingOnDisk(reader, absolutePath(cwd, path), cwd);
}

/** The command line, which is no file, counts as lying in the working folder. */
export function folderHolding({ options }: Workspace, file: string): string {
  return isRealFile(file) ? dirname(file) : options.cwd;
}
