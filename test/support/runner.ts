// Talks to a Python process that runs `coder-eval run` again and again: tools/probes/run.py or tools/programs/run.py.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { REPOSITORY } from "./command.ts";

/** The command gets a work folder as its last argument. `close` removes that folder, and so every outcome's files. */
export function startRunner(command, args) {
  const work = realpathSync(mkdtempSync(join(tmpdir(), "task-lint-runs-")));
  const python = spawn(command, [...args, work], { cwd: REPOSITORY, stdio: ["pipe", "pipe", "inherit"] });
  const exit = once(python, "close");
  const waiting = new Map();
  createInterface(python.stdout).on("line", (folder) => waiting.get(folder)?.());
  // A write to a process that has died fails, and `run` reports the death.
  python.stdin.on("error", () => {});

  return {
    /** Writes the files into a new folder, and runs coder-eval there with `request.args`. */
    async run(files, request) {
      const folder = join(work, String(waiting.size));
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(folder, path)), { recursive: true });
        writeFileSync(join(folder, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
      }
      const finished = new Promise((resolve) => waiting.set(folder, resolve));
      const args = [...request.args, "--run-dir", join(folder, "run")];
      python.stdin.write(`${JSON.stringify({ env: {}, ...request, folder, args })}\n`);
      const death = await Promise.race([finished, exit]);
      if (death) throw new Error(`${command} exited with ${death[0]}.`);
      return outcomeIn(folder);
    },
    async close() {
      python.stdin.end();
      await exit;
      rmSync(work, { recursive: true, force: true });
    },
  };
}

function outcomeIn(folder) {
  const text = (path) => (existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : "");
  const output = text("output.txt").replaceAll(folder, ".");
  return {
    folder,
    runFolder: join(folder, "run"),
    output,
    warnings: output.split("\n").filter((line) => line.includes("[WARNING")),
    report: text("run/run.md"),
    text,
    /** Null where the task was refused. */
    recordOf: (task, variant = "default") => JSON.parse(text(`run/${variant}/${task}/00/task.json`) || "null"),
    /** The entries of a file of JSON lines. */
    log: (path) =>
      text(path)
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  };
}
