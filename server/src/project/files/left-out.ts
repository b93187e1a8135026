// What a lint of a folder has to own up to: the files that it does not check, and the folders that it cannot read.

import { LIMITS } from "../../base/limits.ts";
import { repositoryAt } from "../governing.ts";
import type { Workspace } from "../workspace.ts";
import { ignoredAmong, ignoredAtTop, isGitIgnored } from "./git-ignored.ts";
import { filesUnder, isOwnFolder } from "./plain-search.ts";
import { type LeftOut, REASONS } from "./reasons.ts";
import { mayBeOurs } from "./recognize.ts";
import { type Candidate, search } from "./search.ts";
import { isYamlFile, sifted } from "./suite-files.ts";

/** The files under a folder that a user may expect to be checked and that are not, with the reason for each. */
export function leftOutIn(workspace: Workspace, folder: string): LeftOut[] {
  const { leftOut, passedOver } = search(workspace, folder);
  const isExpected = ({ file, around, reason }: Candidate & LeftOut): boolean =>
    around.project.claims(file) ||
    reason === REASONS.staged ||
    (reason === REASONS.samples && mayBeOurs(workspace.reader.read(file, LIMITS.yamlBytes).text ?? ""));
  const inside = passedOver
    .filter(({ file, around, reason }) => reason === REASONS.samples || around.project.mayClaimFilesIn(file))
    .flatMap((each) => filesUnder(workspace, each.file, () => true).map((file) => ({ ...each, file })));
  return [
    ...[...leftOut, ...sifted(workspace, folder).leftOut, ...inside].filter(
      (each) => isYamlFile(each.file) && isExpected(each),
    ),
    ...nestedConfigsIn(workspace, folder).map((file) => ({ file, reason: REASONS.nestedSuite })),
  ].map(({ file, reason }) => ({ file, reason }));
}

/** The folders that the search could not list, other than those that git ignores. */
export function unreadableFoldersIn(workspace: Workspace, folder: string): string[] {
  const { unreadable } = search(workspace, folder);
  const ignored = ignoredAmong(workspace, folder, unreadable);
  return unreadable.filter((each) => !ignored.has(each)).map(({ file }) => file);
}

/** The configs in the folders that `include` does not reach. */
function nestedConfigsIn(workspace: Workspace, start: string): string[] {
  const outside = search(workspace, start).passedOver.filter(({ reason }) => reason === REASONS.notIncluded);
  if (outside.length === 0) return [];
  const ignored = ignoredAtTop(workspace.reader, repositoryAt(workspace, start), start);
  const enters = (folder: string): boolean =>
    !ignored.has(folder) && !folder.endsWith("/.github") && isOwnFolder(workspace, folder);
  return outside
    .filter(({ file }) => enters(file))
    .flatMap(({ file }) => filesUnder(workspace, file, enters, /^task-lint\.yaml$/))
    .filter((file) => !isGitIgnored(workspace, file));
}
