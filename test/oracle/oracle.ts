import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { matchRelease } from "../../server/src/base/release.ts";
import { REPOSITORY } from "../support/command.ts";

const TOOLS = join(REPOSITORY, "tools/oracle");

/** The first release of each span in which coder-eval loads and resolves alike, the corpus's pin, and the newest. */
// biome-ignore format: one line for each minor version
export const EPOCHS = [
  "0.8.2", "0.8.4", "0.8.5", "0.8.9", "0.8.10",
  "0.9.0", "0.9.1", "0.9.2", "0.9.3", "0.9.5", "0.9.6",
  "0.10.1", "0.10.2",
  "0.11.0", "0.11.1", "0.11.3", "0.11.5",
  "0.12.0", "0.12.1", "0.12.5", "0.12.7", "0.12.12", "0.12.13", "0.12.16",
];

/** The versions of TASK_LINT_RELEASES, or else the usual ones. */
export function chosenVersions(usual) {
  return process.env.TASK_LINT_RELEASES?.match(/[^,\s]+/g) ?? usual;
}

/** Multiplies the number of generated inputs, for a longer hunt. */
export const SAMPLES = Number(process.env.TASK_LINT_SAMPLES ?? 1);

/** Each release gets other inputs, and the same ones on every run. */
export function seedOf(version) {
  return Number(version.replaceAll(".", ""));
}

/** The release that task-lint takes a version for: its newest, for one that it does not know yet. */
export function ourRelease(version) {
  return matchRelease(version).release;
}

/** Python's garbage collector takes half of a short run of coder-eval, so it runs seldom and spares the exit. */
const RUN_SCRIPT = `import atexit, gc, runpy, sys
gc.set_threshold(200_000)
atexit.register(gc.freeze)
runpy.run_path(sys.argv[1], run_name="__main__")`;

/** Runs a script of tools/oracle on a release, and yields the line that it prints for each request. */
export async function* ask(version, script, requests) {
  const python = spawn(join(TOOLS, "with-release"), [version, "-c", RUN_SCRIPT, resolve(TOOLS, script)], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(python, "close");
  // If Python ends early its exit code says so, which is clearer than a broken pipe.
  Readable.from(requests.map((request) => `${JSON.stringify(request)}\n`)).pipe(python.stdin.on("error", () => {}));
  try {
    yield* createInterface({ input: python.stdout });
    const [code] = await closed;
    if (code !== 0) throw new Error(`${script} failed on coder-eval ${version}, with exit code ${code}.`);
  } finally {
    python.kill();
  }
}

/** The Python that has coder-eval's dependencies, and the folder that puts a release before its own. */
export function installed(version) {
  const code = "import os, sys; print(sys.executable); print(os.environ['PYTHONPATH'])";
  const [python, folder] = execFileSync(join(TOOLS, "with-release"), [version, "-c", code], { encoding: "utf8" }).split(
    "\n",
  );
  return { python, folder };
}

/** What `task-lint learn` is told by a release. */
export async function described(version) {
  let printed = "";
  for await (const line of ask(version, join(REPOSITORY, "server/src/features/learn/describe.py"), [])) printed += line;
  return JSON.parse(printed);
}

/** Where two plain values first differ, or undefined. */
export function firstDifference(theirs, ours, path = "") {
  if (isCollection(theirs) && isCollection(ours) && Array.isArray(theirs) === Array.isArray(ours)) {
    for (const key of new Set([...Object.keys(theirs), ...Object.keys(ours)])) {
      const difference = firstDifference(theirs[key], ours[key], `${path}/${key}`);
      if (difference) return difference;
    }
    return undefined;
  }
  return theirs === ours ? undefined : `${path} is ${brief(theirs)}, and we have ${brief(ours)}`;
}

function isCollection(value) {
  return typeof value === "object" && value !== null;
}

function brief(value) {
  return JSON.stringify(value)?.slice(0, 200) ?? "absent";
}
