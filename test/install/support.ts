import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../support/command.ts";
import { installedBy, succeed } from "../support/shell.ts";

export const tool = (path) => installedBy("gate", path);

/** The project as a clone would have it, with uncommitted changes: no node_modules and no dist. */
export function freshCheckout(folder) {
  const files = succeed(REPOSITORY, ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]).split(
    "\0",
  );
  for (const file of files.filter((name) => name && existsSync(join(REPOSITORY, name))))
    cpSync(join(REPOSITORY, file), join(folder, file));
  commitAll(folder);
  return folder;
}

export function commitAll(folder) {
  succeed(folder, ["git", "init", "--quiet"]);
  succeed(folder, ["git", "add", "--all"]);
  succeed(folder, ["git", "commit", "--quiet", "--message", "Start"]);
}
