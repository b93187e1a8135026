import { readFileSync } from "node:fs";
import { UsageError } from "../base/errors.ts";
import { OverlayReader } from "../base/overlay-reader.ts";
import { openWorkspace } from "../lint/lint.ts";
import { decode, disk, hereWith } from "../node/disk.ts";
import type { Flags, Workspace } from "../project/workspace.ts";

/** The disk, with standard input in the place of the file that `--stdin-filename` names. */
export function openInput(
  name: string,
  paths: readonly string[],
  flags: Flags,
): { workspace: Workspace; bytes: Buffer } {
  if (paths.some((path) => path !== "-" && path !== name))
    throw new UsageError("--stdin-filename checks one text, and takes no other paths.");
  const overlay = new OverlayReader(disk);
  const workspace = openWorkspace(overlay, hereWith(flags));
  const bytes = readFileSync(0);
  overlay.set(workspace.absolute(name), decode(bytes));
  return { workspace, bytes };
}
