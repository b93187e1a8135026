import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { cached } from "../../server/src/base/collections.ts";
import { REPOSITORY } from "../support/command.ts";
import { filesOf } from "./scenario.ts";

/** Gives `use` a function that runs a scenario on a harness with this version's own `coder-eval run`. */
export async function withRelease(version, use) {
  const work = realpathSync(mkdtempSync(join(tmpdir(), "task-lint-probes-")));
  const python = spawn("tools/oracle/with-release", [version, "tools/probes/run.py", work], {
    cwd: REPOSITORY,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exit = once(python, "close");
  const waiting = new Map();
  createInterface(python.stdout).on("line", (folder) => waiting.get(folder)?.());
  const outcomes = new Map();

  async function start(harness, scenario) {
    const folder = join(work, `${harness}-${outcomes.size}`);
    for (const [path, text] of Object.entries(filesOf(harness, scenario))) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const { env = {}, waits = false, beside = {} } = scenario;
    const tasks = ["task", ...Object.keys(beside)].map((name) => `tasks/${name}.yaml`);
    const args = [...tasks, "--type", harness, "--run-dir", join(folder, "run"), ...(scenario.args ?? [])];
    python.stdin.write(`${JSON.stringify({ folder, args, env, waits })}\n`);
    await new Promise((resolve) => waiting.set(folder, resolve));
    return outcomeIn(folder);
  }

  const run = (harness, scenario = {}) =>
    cached(outcomes, JSON.stringify([harness, scenario]), () => start(harness, scenario));
  const died = exit.then(([code]) => Promise.reject(new Error(`The probes of ${version} exited with ${code}.`)));
  try {
    return await Promise.race([use(run), died]);
  } finally {
    python.stdin.end();
    await exit;
    rmSync(work, { recursive: true, force: true });
  }
}

function outcomeIn(folder) {
  const text = (path) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : "");
  const json = (path) => JSON.parse(text(path) || "null");
  const log = (path) =>
    text(path)
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const output = text("output.txt").replaceAll(folder, ".");
  return {
    runFolder: join(folder, "run"),
    output,
    warnings: output.split("\n").filter((line) => line.includes("[WARNING")),
    /** Null where the task was refused. */
    record: json("run/default/probe/00/task.json"),
    report: text("run/run.md"),
    /** One entry for each exchange. */
    sent: log("sent.jsonl"),
    simulator: log("simulator.jsonl"),
  };
}
