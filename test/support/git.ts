import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "./command.ts";

export function git(cwd, ...args) {
  const settings = ["user.name=test", "user.email=test@example.com", "protocol.file.allow=always"];
  return execFileSync("git", [...settings.flatMap((each) => ["-c", each]), ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  });
}

export function commitAll(cwd) {
  git(cwd, "add", "--all");
  git(cwd, "commit", "--quiet", "--allow-empty", "--message", "change");
}

/** A real repository with these files in one commit, less those that it ignores. It is removed when the test ends. */
export function temporaryRepository(files = {}) {
  const folder = temporaryFolder(files);
  git(folder, "init", "--quiet");
  commitAll(folder);
  return folder;
}

/** Writes files into a folder. Null deletes a file or a folder. */
export function edit(folder, changes) {
  for (const [name, text] of Object.entries(changes)) {
    const path = join(folder, name);
    rmSync(path, { recursive: true, force: true });
    if (text === null) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
