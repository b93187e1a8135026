// What git ignores. Only git is asked: no .gitignore is interpreted here.

import { absolutePath, dirname, foldersAbove, isWithin } from "../../base/absolute-path.ts";
import { groupBy, unique } from "../../base/collections.ts";
import { type FileReader, holds } from "../../base/file-reader.ts";
import { LIMITS } from "../../base/limits.ts";
import { repositoryAt } from "../governing.ts";
import type { Workspace } from "../workspace.ts";
import { type Candidate, search } from "./search.ts";

/** Those of the paths at which git would ignore a file. They need not exist yet. */
export function gitIgnoredAmong(workspace: Workspace, paths: readonly string[]): string[] {
  const { reader } = workspace;
  const byRepository = groupBy(paths, (path) => repositoryAt(workspace, dirname(reader.realPath(path))));
  return [...byRepository].flatMap(([repository, own]) => {
    const realPaths = own.map((path) => reader.realPath(path));
    const ignored = new Set(repository === undefined ? [] : reader.gitIgnored(repository, realPaths));
    return own.filter((path) => ignored.has(reader.realPath(path)));
  });
}

export function isGitIgnored(workspace: Workspace, path: string): boolean {
  return gitIgnoredAmong(workspace, [path]).length > 0;
}

/** What git ignores, unless the command line or the config asks for an ignored folder by name. */
export function ignoredAmong(workspace: Workspace, start: string, candidates: readonly Candidate[]): Set<Candidate> {
  const { reader } = workspace;
  const ignored = new Set<Candidate>();
  for (const [repository, own] of groupBy(candidates, ({ around }) => around.repository)) {
    if (!repository) continue;
    dependOnGit(reader, repository, start, search(workspace, start).ignoreFiles);
    const pathOf = ({ file, around }: Candidate): string => around.link ?? file;
    const paths = new Set(reader.gitIgnored(repository, own.map(pathOf)));
    const hits = own.filter((each) => paths.has(pathOf(each)));
    const named = unique(hits.flatMap(({ around }) => [start, ...around.project.namedPaths]));
    const askedFor = reader.gitIgnored(
      repository,
      named.filter((path) => path !== repository && isWithin(repository, path)),
    );
    for (const hit of hits) if (!askedFor.some((path) => isWithin(path, hit.file))) ignored.add(hit);
  }
  return ignored;
}

/**
 * The folders beside a `.gitignore` that git ignores. Knowing them only saves time: large trees of build output and data lie
 * at the top, and to ask about every folder would take longer than to walk it.
 */
export function ignoredAtTop(reader: FileReader, repository: string | undefined, start: string): Set<string> {
  const entries = reader.list(start);
  if (!repository || !holds(entries, ".gitignore")) return new Set();
  const folders = entries.flatMap(({ name, kind }) => (kind === "folder" ? absolutePath(start, name) : []));
  dependOnGit(reader, repository, start, [absolutePath(start, ".gitignore")]);
  const ignored = reader.gitIgnored(repository, start === repository ? folders : [start, ...folders]);
  // A folder that is asked for by name is searched even if git ignores it.
  return new Set(ignored.includes(start) ? [] : ignored);
}

/** git reads these files itself. Asking for their versions ties the running query to them. */
function dependOnGit(reader: FileReader, repository: string, start: string, ignoreFiles: readonly string[]): void {
  // In a worktree or a submodule, .git is a file that names the folder.
  const isLink = reader.list(repository).some(({ name, kind }) => name === ".git" && kind === "file");
  const link = isLink ? reader.read(`${repository}/.git`, LIMITS.yamlBytes).text : undefined;
  const [, named = ".git"] = /^gitdir: (.+)/.exec(link ?? "") ?? [];
  const gitFolder = absolutePath(repository, named);
  // All worktrees share the list of excluded files.
  const common = link ? reader.read(`${gitFolder}/commondir`, LIMITS.yamlBytes).text?.trim() : undefined;
  const excluded = absolutePath(gitFolder, `${common ?? "."}/info/exclude`);
  const inherited = foldersAbove(start)
    .filter((folder) => isWithin(repository, folder))
    .map((folder) => absolutePath(folder, ".gitignore"));
  for (const file of [...inherited, ...ignoreFiles, `${gitFolder}/index`, excluded]) reader.version?.(file);
}
