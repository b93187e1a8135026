import { gitIgnoredAmong, isGitIgnored } from "../../project/files/git-ignored.ts";
import type { Workspace } from "../../project/workspace.ts";
import { type Fix, makesFile } from "../../rules/fix.ts";
import { EditRefused } from "../../yaml/edit-data.ts";

/**
 * The fix, or the first of its fallbacks, whose new files git would see. One that git ignores would be missing from every
 * other checkout. That is no loss where git ignores the file that names it too.
 * @throws EditRefused
 */
export function inSightOfGit(workspace: Workspace, fix: Fix, knownInSight: ReadonlySet<string>): Fix {
  const ignoredNewFile = (each: Fix): string | undefined =>
    newFilesOf(each).find((file) => !knownInSight.has(file) && isGitIgnored(workspace, file));
  const ignored = ignoredNewFile(fix);
  if (!ignored || fix.operations.every(({ file }) => isGitIgnored(workspace, file))) return fix;
  const fallback = fix.fallbacks?.find((each) => !ignoredNewFile(each));
  if (!fallback) throw new EditRefused(`git would ignore ${ignored}`);
  return fallback;
}

/** Asks git about many fixes at once. To start it for each would take longer than to make them. */
export function newFilesInSight(workspace: Workspace, fixes: readonly Fix[]): Set<string> {
  const files = new Set(fixes.flatMap(newFilesOf));
  for (const ignored of gitIgnoredAmong(workspace, [...files])) files.delete(ignored);
  return files;
}

function newFilesOf({ operations }: Fix): string[] {
  return operations.filter(makesFile).map(({ file }) => file);
}
