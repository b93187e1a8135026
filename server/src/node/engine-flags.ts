import { setFlagsFromString } from "node:v8";
import type { FileReader } from "../base/file-reader.ts";

/** Node 22 dropped the flag, and complains of one that it does not know. */
const optimiseAfter = (budget: number): string =>
  process.versions.node.startsWith("20.") ? `--interrupt-budget=${budget}` : "";

const BRIEF = `--no-turbo-inlining --no-parallel-scavenge --regexp-tier-up-ticks=50 ${optimiseAfter(1_000_000)}`;
const NOT_BRIEF = `--parallel-scavenge --regexp-tier-up-ticks=1 ${optimiseAfter(67_584)}`;
/** The characters of about fifty tasks. */
const BRIEF_READING = 200_000;

const FLAGS = {
  /** Kept bytecode is valid only under the flags that it was taken with. */
  untouched: `--turbo-inlining --semi-space-growth-factor=2 ${NOT_BRIEF}`,
  /** A lint is over in about a second, so the optimiser has to be quick rather than thorough. */
  alone: "--no-turbo-inlining",
  /** Little runs long enough to repay compiling it or waking a thread. */
  "few files": BRIEF,
  /** Likewise, and nearly all that is made stays alive, so collecting it is wasted. */
  "from the cache": `${BRIEF} --semi-space-growth-factor=16`,
  "not brief after all": `${NOT_BRIEF} --semi-space-growth-factor=16`,
  /** Left alone, V8 lets the garbage of each edit pile up to several times the live data. One file needs no optimiser. */
  editing: "--no-opt --semi-space-growth-factor=1 --heap-growing-percent=20",
  /** The server has a whole suite or a very long file to check. */
  "heavy editing": "--opt --semi-space-growth-factor=2 --heap-growing-percent=0",
  /** No core is spare for the collector or the optimiser, which is kept for the hottest functions. */
  "two threads": `--no-turbo-inlining --no-parallel-scavenge --no-allocation-site-pretenuring ${optimiseAfter(300_000)}`,
};

let readingLeft = Infinity;

/**
 * The flags hold for all threads of the process. Each mode changes only those that it names. Load Node's own modules
 * first: their bytecode, like ours, is refused afterwards.
 */
export function tuneEngine(mode: keyof typeof FLAGS): void {
  readingLeft = FLAGS[mode].includes(BRIEF) ? BRIEF_READING : Infinity;
  setFlagsFromString(FLAGS[mode]);
}

/** Ends a brief mode once much has been read: one named file may be huge, and a cache may be all out of date. */
export function retuningWhenBusy(files: FileReader): FileReader {
  return {
    ...files,
    read(path, maxBytes) {
      const content = files.read(path, maxBytes);
      readingLeft -= content.text?.length ?? 0;
      if (readingLeft < 0) tuneEngine("not brief after all");
      return content;
    },
  };
}
