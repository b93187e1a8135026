import { setFlagsFromString } from "node:v8";

/** Node 22 dropped the flag, and complains of one that it does not know. */
const optimiseAfter = (budget: number): string =>
  process.versions.node.startsWith("20.") ? ` --interrupt-budget=${budget}` : "";

// A lint is over in about a second, so V8's optimiser has to be quick rather than thorough.
const FLAGS = {
  /** Kept bytecode is valid only under the flags that it was taken with. */
  untouched: `--turbo-inlining --semi-space-growth-factor=2 --regexp-tier-up-ticks=1${optimiseAfter(67_584)}`,
  alone: "--no-turbo-inlining",
  /** Few files are parsed: nearly all that is made stays alive, and little runs long enough to repay compiling it. */
  brief: `--semi-space-growth-factor=16 --regexp-tier-up-ticks=50${optimiseAfter(1_000_000)}`,
  /** Left alone, V8 lets the garbage of each edit pile up to several times the live data. One file needs no optimiser. */
  editing: "--no-opt --semi-space-growth-factor=1 --heap-growing-percent=20",
  /** The server has a whole suite or a very long file to check. */
  "heavy editing": "--opt --semi-space-growth-factor=2 --heap-growing-percent=0",
  /** No core is spare for the collector or the optimiser, which is kept for the hottest functions. */
  "two threads": `--no-turbo-inlining --no-parallel-scavenge --no-allocation-site-pretenuring${optimiseAfter(300_000)}`,
};

/**
 * The flags hold for all threads of the process. Each mode changes only those that it names. Load Node's own modules
 * first: their bytecode, like ours, is refused afterwards.
 */
export function tuneEngine(mode: keyof typeof FLAGS): void {
  setFlagsFromString(FLAGS[mode]);
}
