import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";

export const REPOSITORY = resolve(import.meta.dirname, "../..");
export const CLI = join(REPOSITORY, "dist/cli.cjs");

// With this variable set, Node parses a certificate bundle before it runs any script. No contestant uses the network.
const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
export const ENVIRONMENT = { ...inherited, TELEMETRY_ENABLED: "false" };

export function median(values) {
  return values.toSorted((left, right) => left - right)[values.length >> 1];
}

/** Runs a whole process. Findings exit 1; anything else means that the work was not done, and its time is no figure. */
export function run({ command, cwd, env, before }) {
  before?.();
  const start = performance.now();
  const result = spawnSync(command[0], command.slice(1), {
    cwd,
    env: { ...ENVIRONMENT, ...env },
    encoding: "utf8",
    maxBuffer: 2 ** 31 - 1,
  });
  const milliseconds = performance.now() - start;
  if ((result.status !== 0 && result.status !== 1) || result.stderr.includes("Traceback")) {
    throw new Error(`${command.slice(0, 6).join(" ")} ended with ${result.status}: ${result.error ?? result.stderr}`);
  }
  return { ...result, milliseconds };
}

/** Median times of jobs that take turns, after one round to warm the file cache. */
export function race(rounds, ...jobs) {
  const times = Array.from({ length: rounds + 1 }, () => jobs.map((job) => run(job).milliseconds)).slice(1);
  return jobs.map((_, index) => median(times.map((round) => round[index])));
}

export function taskLint(cwd, ...args) {
  return { command: [process.execPath, CLI, ...args], cwd };
}

/** The time and the peak resident memory, in MiB, of one task-lint job. */
export function weigh({ command: [node, ...args], ...job }) {
  const { stderr, milliseconds } = run({
    ...job,
    command: [node, "--require", join(import.meta.dirname, "peak.cjs"), ...args],
  });
  return { milliseconds, mebibytes: Number(/peak KiB (\d+)/.exec(stderr)[1]) / 1024 };
}

export const ms = (milliseconds) => `${milliseconds.toFixed(milliseconds < 20 ? 1 : 0)} ms`;
export const mib = (mebibytes) => `${mebibytes.toFixed(0)} MiB`;

export function printTable(header, rows) {
  console.log([header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join(""));
}

/** A row that compares two figures, of which less is better, with the ratio that we aim for. */
export function versus(work, ours, rival, theirs, target, unit = ms) {
  const ratio = theirs / ours;
  return [
    work,
    unit(ours),
    `${rival}: ${unit(theirs)}`,
    `${ratio.toFixed(1)}x`,
    `${target}x${ratio < target ? " (missed)" : ""}`,
  ];
}

export const VERSUS_HEADER = ["Work", "task-lint", "Against", "Ratio", "Target"];
