import { isGitIgnored } from "../../project/files/git-ignored.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Fix } from "../../rules/fix.ts";
import { EditRefused } from "../../yaml/edit-data.ts";

/**
 * The fix, or the first of its fallbacks, whose new files git would see. One that git ignores would be missing from every
 * other checkout. That is no loss where git ignores the file that names it too.
 * @throws EditRefused
 */
export function inSightOfGit(workspace: Workspace, fix: Fix): Fix {
  const ignoredNewFile = ({ operations }: Fix): string | undefined =>
    operations.find(({ op, file }) => (op === "create-file" || op === "copy-file") && isGitIgnored(workspace, file))
      ?.file;
  const ignored = ignoredNewFile(fix);
  if (!ignored || fix.operations.every(({ file }) => isGitIgnored(workspace, file))) return fix;
  const fallback = fix.fallbacks?.find((each) => !ignoredNewFile(each));
  if (!fallback) throw new EditRefused(`git would ignore ${ignored}`);
  return fallback;
}
