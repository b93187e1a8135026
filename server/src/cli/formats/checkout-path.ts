import { dirname, foldersAbove, isWithin, prefixOf } from "../../base/absolute-path.ts";
import { lazy, memoized } from "../../base/collections.ts";
import { disk, homeUnlessAmong } from "../../node/disk.ts";
import { isSubmodule } from "../../project/files/foreign-folders.ts";
import { isRealFile, pathFrom } from "../../project/location.ts";
import { cwd } from "../terminal.ts";

const jobFolder = lazy(() => (process.env.GITHUB_WORKSPACE ? disk.realPath(process.env.GITHUB_WORKSPACE) : undefined));

/** The path as GitHub wants it: from the root of the file's repository, wherever that is checked out. */
export function checkoutPath(file: string): string {
  return isRealFile(file) ? pathFrom(rootOf(dirname(file)), file) : file;
}

/** A checkout may be an unpacked archive, and a repository around the job's folder or the home folder is not its own. */
const rootOf = memoized((start: string): string => {
  const [job, home] = [jobFolder(), homeUnlessAmong([cwd])];
  const isInJob = job !== undefined && isWithin(job, start);
  const repositories = [start, ...foldersAbove(start)].filter(
    (folder) => (isInJob ? isWithin(job, folder) : folder !== home) && disk.kind(`${prefixOf(folder)}.git`),
  );
  const own = repositories.find((folder, index) => {
    const outer = repositories[index + 1];
    return !outer || !isSubmodule(disk, outer, folder);
  });
  return own ?? job ?? cwd;
});
