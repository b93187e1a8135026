import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { onTestFinished } from "vitest";

export const REPOSITORY = resolve(import.meta.dirname, "../..");
export const CLI = join(REPOSITORY, "dist/cli.cjs");

/** The environment in which the command takes two threads for a large suite, and says when the second has answered. */
export const ON_FOUR_CORES = {
  NODE_OPTIONS: `--require ${JSON.stringify(join(import.meta.dirname, "four-cores.cjs"))}`,
};
export const THREAD_ANSWERED = "A thread answered.\n";

export function taskLint(args, { cwd = REPOSITORY, input, env } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    input,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  return { status, stdout, stderr };
}

/** A real folder with these files, removed when the test ends. */
export function temporaryFolder(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "task-lint-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
