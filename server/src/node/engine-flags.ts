import { setFlagsFromString } from "node:v8";

/** Node 22 dropped the flag, and complains of one that it does not know. */
const HAS_BUDGET = process.versions.node.startsWith("20.");

// A lint is over in about a second, so V8's optimiser has to be quick rather than thorough.
const FLAGS = {
  /** Kept bytecode is valid only under the flags that it was taken with. */
  untouched: "--turbo-inlining --semi-space-growth-factor=2",
  alone: "--no-turbo-inlining",
  /** Few files are parsed and nearly all that is made stays alive, so collecting it is wasted. */
  brief: "--semi-space-growth-factor=16",
  /** Left alone, V8 lets the garbage of each edit pile up to several times the live data. One file needs no optimiser. */
  editing: "--no-opt --semi-space-growth-factor=1 --heap-growing-percent=20",
  /** The server has a whole suite or a very long file to check. */
  "heavy editing": "--opt --semi-space-growth-factor=2 --heap-growing-percent=0",
  /** No core is spare for the collector or the optimiser, which is kept for the hottest functions. */
  "two threads": `--no-turbo-inlining --no-parallel-scavenge --no-allocation-site-pretenuring${HAS_BUDGET ? " --interrupt-budget=300000" : ""}`,
};

/** The flags hold for all threads of the process. Each mode changes only those that it names. */
export function tuneEngine(mode: keyof typeof FLAGS): void {
  setFlagsFromString(FLAGS[mode]);
}
