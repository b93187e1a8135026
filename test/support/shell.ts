// Runs other programs as a user's shell would, for the suites that install task-lint or start it on another Node.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

/** A program or file that .ci/install/INSTALLER.sh installs. */
export function installedBy(installer, path) {
  const full = join(process.env.TASK_LINT_TOOLS ?? "", installer, path);
  if (!existsSync(full))
    throw new Error(`${full} is missing. Set TASK_LINT_TOOLS and source .ci/install/${installer}.sh.`);
  return full;
}

/** A user's shell has none of the settings that `npm run` passes down, and git needs a name. */
export const USER_ENVIRONMENT = {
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
    maxBuffer: 2 ** 30,
  });
  if (error) throw error;
  return { status, stdout, output: stdout + stderr };
}

export function succeed(cwd, words, env = {}) {
  const { status, stdout, output } = run(cwd, words, env);
  expect(status, output).toBe(0);
  return stdout;
}
