import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "yaml";
import { run, taskLint } from "./measure.mjs";

export const NEWEST = "0.12.16";

const git = (root, ...args) =>
  execFileSync("git", ["-c", "user.name=bench", "-c", "user.email=bench@example.com", ...args], { cwd: root });

/** Takes a copy back to its commit, and deletes its cache. */
export function restore(root) {
  git(root, "reset", "--quiet", "--hard");
  git(root, "clean", "--quiet", "-dfx");
}

/** A suite as a git repository of one commit, with the experiment of its first run and its task of median size. */
export function copySuite(folder, root) {
  cpSync(folder, root, { recursive: true, filter: (path) => !/\/\.(?:git|task-lint-cache)$/.test(path) });
  git(root, "init", "--quiet");
  git(root, "add", "--all", "--force");
  git(root, "-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "--quiet", "--message", "Base");
  const configFile = join(root, "task-lint.yaml");
  const config = existsSync(configFile) ? parse(readFileSync(configFile, "utf8")) : {};
  const tasks = readdirSync(root, { recursive: true })
    .filter((path) => /\.ya?ml$/.test(path))
    .map((path) => join(root, path))
    .filter((path) => /^task_id: [^<\n]*$/m.test(readFileSync(path, "utf8")))
    .sort();
  const experiment = config.runs?.find((each) => each.experiment)?.experiment;
  return {
    root,
    tasks,
    task: tasks.toSorted((left, right) => statSync(left).size - statSync(right).size)[tasks.length >> 1],
    experiment: experiment && resolve(root, experiment),
    variables: Object.fromEntries(
      Object.entries(config.variables ?? {}).map(([name, path]) => [name, resolve(root, path)]),
    ),
    release: JSON.parse(run(taskLint(root, "--no-cache", "--format", "json")).stdout).release,
  };
}
