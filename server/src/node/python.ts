// Finds and starts the Python that has coder-eval. Only `learn` does this.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { unique } from "../base/collections.ts";
import { attempt, UsageError } from "../base/errors.ts";

/** The exit code with which the script says that coder-eval is not there. */
const NOT_INSTALLED = 3;
const TIMEOUT_SECONDS = 120;
const IS_WINDOWS = process.platform === "win32";

/** What Python needs to start. No other variable is passed on, so no secret can end up in a default that gets committed. */
const PASSED_ON =
  /^(?:PATH|HOME|USERPROFILE|SYSTEMROOT|(?:LOCAL)?APPDATA|TE?MP|TMPDIR|LANG|(?:DY)?LD_LIBRARY_PATH|PYTHON(?:HOME|USERBASE)|(?:PYENV|ASDF|MISE)_\w+)$/i;

/** The Pythons that may have coder-eval, the likeliest first. `folders` may hold a virtual environment. */
export function* pythonsAround(folders: readonly string[]): Generator<string> {
  const { VIRTUAL_ENV, UV_TOOL_DIR, XDG_DATA_HOME = join(homedir(), ".local/share"), APPDATA = "" } = process.env;
  const own = folders.flatMap((folder) => [join(folder, ".venv"), join(folder, "venv")]);
  yield* [...own, VIRTUAL_ENV ?? []].flat().flatMap(pythonOfEnvironment);
  yield* onPath("coder-eval").flatMap(pythonOfScript);
  const tools = UV_TOOL_DIR ?? join(IS_WINDOWS ? APPDATA : XDG_DATA_HOME, "uv/tools");
  yield* pythonOfEnvironment(join(tools, "coder-eval"));
  yield* ["python3", "python"].flatMap((name) => onPath(name).slice(0, 1));
}

/** What `--python` names: a program, a virtual environment, or a command on the PATH. */
export function pythonNamed(name: string): string {
  const path = resolve(name);
  const isFolder = attempt(() => statSync(path).isDirectory());
  const [python] = isFolder ? pythonOfEnvironment(path) : /[/\\]/.test(name) ? [path].filter(existsSync) : onPath(name);
  if (python === undefined) throw new UsageError(`There is no Python at ${name}.`);
  return python;
}

function pythonOfEnvironment(folder: string): string[] {
  return [resolve(folder, IS_WINDOWS ? "Scripts/python.exe" : "bin/python")].filter(existsSync);
}

/** A relative entry of the PATH would lead into the checkout. */
function onPath(name: string): string[] {
  const folders = absoluteEntries(process.env.PATH);
  return folders.map((folder) => join(folder, IS_WINDOWS ? `${name}.exe` : name)).filter(existsSync);
}

function absoluteEntries(list = ""): string[] {
  return list.split(delimiter).filter(isAbsolute);
}

/** The one that the script's first line names, or else the one beside it. */
function pythonOfScript(script: string): string[] {
  const real = realpathSync(script);
  const named = /^#!(\/\S*python[\d.]*)\s/.exec(attempt(() => readFileSync(real, "latin1")) ?? "")?.[1];
  return [named ?? join(dirname(real), IS_WINDOWS ? "python.exe" : "python")].filter(existsSync);
}

/** What the script prints in the first of these Pythons that has coder-eval. */
export function askCoderEval(pythons: Iterable<string>, script: string): { python: string; answer: string } {
  const tried = unique(pythons);
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
    PYTHONPATH: absoluteEntries(process.env.PYTHONPATH).join(delimiter),
    PYTHONUTF8: "1",
    TELEMETRY_ENABLED: "false",
  };
  for (const python of tried) {
    const { status, stdout, stderr, error } = spawnSync(python, ["-"], {
      input: script,
      env,
      encoding: "utf8",
      maxBuffer: 2 ** 26,
      timeout: TIMEOUT_SECONDS * 1000,
      killSignal: "SIGKILL",
    });
    if (status === 0) return { python, answer: stdout };
    if (status === NOT_INSTALLED) continue;
    const isTimeout = error && "code" in error && error.code === "ETIMEDOUT";
    const cause = isTimeout
      ? `it took more than ${TIMEOUT_SECONDS} s`
      : stderr?.trim().split("\n").at(-1) || error?.message;
    throw new UsageError(`${python} could not describe coder-eval: ${cause ?? "it gave no reason"}`);
  }
  const where = tried.length > 0 ? `coder-eval is not installed for ${tried.join(", ")}.` : "No Python was found.";
  throw new UsageError(`${where} Install it, or name its Python with --python.`);
}
