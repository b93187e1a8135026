import type { TextDocument } from "vscode-languageserver-textdocument";
import { dirname } from "../base/absolute-path.ts";
import { attempt } from "../base/errors.ts";
import { filesThatMayRunUnder } from "../lint/dependents.ts";
import { yamlFilesIn } from "../project/discover.ts";
import type { Workspace } from "../project/workspace.ts";
import { isConfig, ownResult } from "./report.ts";

/** So many files or characters can be checked, and so many folders searched, between two keystrokes. */
const FEW_FILES = 20;
const FEW_FOLDERS = 200;
const FEW_CHARACTERS = 30_000;

/** The root of the suite that a file belongs to, if the file is ours. */
export function suiteOf(workspace: Workspace, path: string): string | undefined {
  return attempt(() => (isConfig(path) || ownResult(workspace, path) ? workspace.suiteRoot(path) : undefined));
}

/** The files that a report has to check too: all of the suite, for its config or the experiment of a run. */
export function filesUnder(workspace: Workspace, path: string): readonly string[] {
  const files = attempt(() => {
    if (isConfig(path)) return yamlFilesIn(workspace, dirname(path));
    return ownResult(workspace, path)?.role === "experiment" ? filesThatMayRunUnder(workspace, path, true) : [];
  });
  return files ?? [];
}

export function governsLargeSuite(workspace: Workspace, path: string): boolean {
  return filesUnder(workspace, path).length > FEW_FILES;
}

export function isLong(document: TextDocument | undefined): boolean {
  return (document?.getText().length ?? 0) > FEW_CHARACTERS;
}

/** It stops as soon as it knows, so it is quick on a tree of any size. */
export function hasManyFolders({ reader }: Workspace, root: string): boolean {
  const folders = [root];
  for (const folder of folders) {
    for (const { name, kind, isLink } of reader.list(folder))
      if (kind === "folder" && !isLink && !name.startsWith(".")) folders.push(`${folder}/${name}`);
    if (folders.length > FEW_FOLDERS) return true;
  }
  return false;
}
