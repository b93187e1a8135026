import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { prefixOf } from "../base/absolute-path.ts";

/** `git check-ignore` compares each path with the whole index, so for more paths than this the tracked ones go first. */
const FEW_PATHS = 50;

/** A hook gets these for its own repository, and they would override the one that we name. */
const INHERITED = /^GIT_(?:DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|\w+_PATHSPECS)$/;

/** Where git is missing or refuses the repository, nothing counts as ignored: more is checked then, never less. */
export function gitIgnored(repository: string, paths: readonly string[]): string[] {
  const prefix = prefixOf(repository);
  const listed = (args: readonly string[], input?: string): string[] =>
    git(repository, args, input).stdout?.toString().split("\0").filter(Boolean) ?? [];
  const tracked = new Set(paths.length > FEW_PATHS ? listed(["ls-files", "-z", "--", "*.yaml", "*.yml"]) : []);
  const untracked = paths.map((path) => path.slice(prefix.length)).filter((path) => !tracked.has(path));
  if (untracked.length === 0) return [];
  // After "./", git does not take a leading colon for its own syntax.
  const input = untracked.map((path) => `./${path}\0`).join("");
  return listed(["check-ignore", "-z", "--stdin"], input).map((path) => prefix + path.slice("./".length));
}

/**
 * Runs git in a repository that nobody has vouched for. Its config can name programs: a file monitor, hooks, and the
 * transport by which a partial clone fetches what it lacks. None of them is started. Use only commands that apply no
 * diff driver, and turn the filters off for one that reads the working tree, as git-history.ts does.
 */
export function git(repository: string, args: readonly string[], input?: string): SpawnSyncReturns<Buffer> {
  const environment = Object.entries(process.env).filter(([name]) => !INHERITED.test(name));
  const guards = ["--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];
  return spawnSync("git", ["-C", repository, ...guards, ...args], {
    input,
    // Windows looks for git.exe in the working folder first.
    cwd: dirname(process.execPath),
    env: { ...Object.fromEntries(environment), GIT_ALLOW_PROTOCOL: "", GIT_NO_LAZY_FETCH: "1" },
    maxBuffer: Infinity,
    windowsHide: true,
  });
}
