import { setFlagsFromString } from "node:v8";

/** Node 22 dropped the flag, and complains of one that it does not know. */
const HAS_BUDGET = process.versions.node.startsWith("20.");

// A lint is over in about a second, so V8's optimiser has to be quick rather than thorough.
const FLAGS = {
  /** Kept bytecode is valid only under the flags that it was taken with. */
  untouched: "--turbo-inlining",
  alone: "--no-turbo-inlining",
  /** No core is spare for the collector or the optimiser, which is kept for the hottest functions. */
  "two threads": `--no-turbo-inlining --no-parallel-scavenge${HAS_BUDGET ? " --interrupt-budget=300000" : ""}`,
};

/** The flags hold for all threads of the process. */
export function tuneEngine(mode: keyof typeof FLAGS): void {
  setFlagsFromString(FLAGS[mode]);
}
