import { readFileSync } from "node:fs";
import { absolutePath } from "../base/absolute-path.ts";
import { UsageError } from "../base/errors.ts";
import { OverlayReader } from "../base/overlay-reader.ts";
import { spellingOnDisk } from "../base/spelling-on-disk.ts";
import { openWorkspace } from "../lint/lint.ts";
import { decode, disk, hereWith } from "../node/disk.ts";
import type { Flags } from "../project/flags.ts";
import type { Workspace } from "../project/workspace.ts";

/** The disk, with standard input in the place of the file that `--stdin-filename` names. */
export function openInput(
  name: string,
  paths: readonly string[],
  flags: Flags,
): { workspace: Workspace; bytes: Buffer } {
  if (paths.some((path) => path !== "-" && path !== name))
    throw new UsageError("--stdin-filename checks one text, and takes no other paths.");
  const options = hereWith(flags);
  const bytes = readFileSync(0);
  const path = spellingOnDisk(disk, absolutePath(options.cwd, name), options.cwd);
  const workspace = openWorkspace(new OverlayReader(disk).set(path, decode(bytes)), options);
  return { workspace, bytes };
}
