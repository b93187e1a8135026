import { spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { REPOSITORY } from "../support/command.ts";

/** A program or file that .ci/install/gate.sh installs. */
export function tool(path) {
  const full = join(process.env.TASK_LINT_TOOLS ?? "", "gate", path);
  if (!existsSync(full)) throw new Error(`${full} is missing. Set TASK_LINT_TOOLS and source .ci/install/gate.sh.`);
  return full;
}

/** A user's shell has none of the settings that `npm run` passes down, and git needs a name. */
const USER_ENVIRONMENT = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(?:npm_|GITHUB_|NODE_ENV$)/.test(name))),
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

export function run(cwd, [command, ...args], env = {}) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    cwd,
    env: { ...USER_ENVIRONMENT, ...env },
    encoding: "utf8",
  });
  if (error) throw error;
  return { status, stdout, output: stdout + stderr };
}

export function succeed(cwd, words, env = {}) {
  const { status, stdout, output } = run(cwd, words, env);
  expect(status, output).toBe(0);
  return stdout;
}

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
