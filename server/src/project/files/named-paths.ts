// What a path on the command line means: a glob, or a name that the disk spells in another case.

import picomatch from "picomatch/posix.js";
import { UsageError } from "../../base/errors.ts";
import { Globs } from "../globs.ts";
import { givenPath, type Workspace } from "../workspace.ts";
import { filesUnder, isOwnFolder } from "./plain-search.ts";

/** The path itself if it exists. Otherwise the YAML files that it matches as a glob, as if a shell had expanded it. */
export function pathsMeantBy(workspace: Workspace, written: string): string[] {
  const path = givenPath(workspace, written);
  if (workspace.reader.kind(path)) return [path];
  const { base, glob, isGlob } = picomatch.scan(written.replaceAll("\\", "/"));
  if (!isGlob) throw new UsageError(`${written} does not exist.`);
  const start = givenPath(workspace, base);
  const globs = new Globs(start, [glob]);
  const files = filesUnder(workspace, start, (folder) => isOwnFolder(workspace, folder)).filter((file) =>
    globs.matches(file),
  );
  if (files.length === 0) throw new UsageError(`No YAML file matches ${written}.`);
  return files;
}
