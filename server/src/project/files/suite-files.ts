// Which files under a folder belong to the suite: what the search finds, less what git ignores and what tasks stage.

import { dirname, foldersAbove, isWithin } from "../../base/absolute-path.ts";
import { query } from "../../base/query.ts";
import { CONFIG_NAME } from "../config.ts";
import { projectOf, suiteRootOf } from "../governing.ts";
import type { Workspace } from "../workspace.ts";
import { isFinishedRun } from "./foreign-folders.ts";
import { ignoredAmong } from "./git-ignored.ts";
import { type LeftOut, REASONS, type Reason } from "./reasons.ts";
import { type Candidate, search, YAML_NAME } from "./search.ts";
import { isStagedIn } from "./staged-files.ts";

export function isYamlFile(path: string): boolean {
  return YAML_NAME.test(path) && !path.endsWith(`/${CONFIG_NAME}`);
}

/** The suite's YAML files under a folder, sorted. Whether each is a task or an experiment shows only on reading it. */
export function yamlFilesIn(workspace: Workspace, folder: string): readonly string[] {
  const { configErrors } = search(workspace, folder);
  if (configErrors.length > 0) throw configErrors[0];
  return sifted(workspace, folder).files;
}

/** Those of these files that `yamlFilesIn` would give. git is asked only about them, and so mostly not at all. */
export function suiteFilesAmong(workspace: Workspace, folder: string, files: readonly string[]): string[] {
  if (files.length === 0) return [];
  const wanted = new Set(files);
  const candidates = search(workspace, folder).candidates.filter(({ file }) => wanted.has(file));
  return sift(workspace, folder, candidates).files;
}

/** Why a YAML file that is named by itself is not checked. Naming it overrules git and the names of its folders. */
export function whyLeftOut(workspace: Workspace, file: string): Reason | undefined {
  const { reader } = workspace;
  const root = suiteRootOf(workspace, file);
  const isRun = (folder: string): boolean =>
    !(root && isWithin(folder, root)) && isFinishedRun(reader, folder, reader.list(folder));
  const reason = projectOf(workspace, file).whyLeavesOut(file);
  if (reason) return reason;
  if (foldersAbove(file).some(isRun)) return REASONS.finishedRun;
  return isStagedIn(workspace, root ?? dirname(file), root !== undefined)(file) ? REASONS.staged : undefined;
}

interface Sifted {
  readonly files: string[];
  readonly leftOut: readonly (Candidate & LeftOut)[];
}

export const sifted = query("sifted files", (workspace: Workspace, folder: string) =>
  sift(workspace, folder, search(workspace, folder).candidates),
);

function sift(workspace: Workspace, start: string, candidates: readonly Candidate[]): Sifted {
  const ignored = ignoredAmong(workspace, start, candidates);
  const isStaged = ({ file, around: { project, repository } }: Candidate): boolean =>
    isStagedIn(workspace, project.root ?? repository ?? start, true)(file);
  const reasonFor = (each: Candidate): Reason | undefined =>
    ignored.has(each) ? REASONS.gitIgnored : isStaged(each) ? REASONS.staged : undefined;
  const judged = candidates.map((each) => ({ ...each, reason: reasonFor(each) }));
  return {
    files: judged.flatMap(({ file, reason }) => (reason ? [] : file)).sort(),
    leftOut: judged.filter((each): each is Candidate & LeftOut => each.reason !== undefined),
  };
}
