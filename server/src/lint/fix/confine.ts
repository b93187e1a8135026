import { dirname, isWithin } from "../../base/absolute-path.ts";
import { unique } from "../../base/collections.ts";
import { repositoryAt } from "../../project/governing.ts";
import { givenPath, type Workspace } from "../../project/workspace.ts";
import type { WhyLocked } from "./draft.ts";

/** Also locks what a link or a path leads to outside the repositories that hold the paths of a command. */
export function confinedTo(workspace: Workspace, paths: readonly string[], whyLocked?: WhyLocked): WhyLocked {
  const { reader, options } = workspace;
  const named = (paths.length > 0 ? paths : [options.config ?? "."]).map((path) => givenPath(workspace, path));
  const folders = unique(named.map((path) => (reader.kind(path) === "folder" ? path : dirname(path))));
  const roots = unique(folders.map((folder) => repositoryAt(workspace, folder)));
  return (file) => {
    const real = reader.realPath(file);
    const isInside = roots.some((root) => root === undefined || isWithin(reader.realPath(root), real));
    return isInside ? whyLocked?.(file) : `${real} lies outside the repository`;
  };
}
