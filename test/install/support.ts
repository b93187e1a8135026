// What a user has before the install: a clone, and a shell with npm or with Python.
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "vitest";
import { REPOSITORY, temporaryFolder } from "../support/command.ts";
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

/** A folder for the PATH, with a link to each program. */
function folderOfLinks(programs) {
  const folder = temporaryFolder();
  for (const program of programs) symlinkSync(program, join(folder, basename(program)));
  return folder;
}

/** The environment of a user who has that npm. `prefix` takes what is installed globally. */
export function withNpm(major) {
  const node = { 11: 22, 12: 24 }[major];
  // Links, because pre-commit passes over a Node in the home folder and downloads another.
  const bin = folderOfLinks(["node", "npm", "npx"].map((name) => installedBy("nodes", `${node}/bin/${name}`)));
  const prefix = temporaryFolder();
  const env = { PATH: `${prefix}/bin:${bin}:${process.env.PATH}`, npm_config_prefix: prefix };
  expect(succeed(prefix, ["npm", "--version"], env)).toMatch(new RegExp(`^${major}\\.`));
  return { prefix, env };
}

/** The environment of a user who has Python, uv and git, and no Node. `prefix` takes uv's tools. */
export function withoutNode() {
  // git and uv call these from scripts of their own.
  const basics = "basename bash dirname env git realpath sed sh uname".split(" ");
  const system = succeed(REPOSITORY, ["which", ...basics]).match(/.+/g);
  const bin = folderOfLinks([...system, ...["python3", "uv", "uvx"].map((name) => tool(`bin/${name}`))]);
  const prefix = temporaryFolder();
  const env = {
    PATH: `${prefix}/bin:${bin}`,
    UV_TOOL_BIN_DIR: join(prefix, "bin"),
    UV_TOOL_DIR: join(prefix, "tools"),
    UV_CACHE_DIR: join(prefix, "cache"),
    UV_NO_MANAGED_PYTHON: "1",
  };
  return { prefix, env };
}
