import picomatch from "picomatch/posix.js";
import { absolutePath, isWithin } from "../base/absolute-path.ts";
import { pathFrom } from "./location.ts";

/** A glob that matches just this path. */
export function literalGlob(path: string): string {
  return path.replace(/[*?[\]{}()!|]/g, "\\$&");
}

/** Globs of the config. They start at its folder, and one that matches a folder takes everything in it. */
export class Globs {
  private readonly globs: readonly Glob[];

  constructor(root: string, patterns: readonly string[]) {
    this.globs = patterns.map((pattern) => globOf(root, pattern));
  }

  /** The fixed path that each glob starts with. */
  get bases(): string[] {
    return this.globs.map(({ base }) => base);
  }

  matches(path: string): boolean {
    return this.globs.some((glob) => glob.matches(path));
  }

  mayMatchIn(folder: string): boolean {
    return this.globs.some(({ base }) => isWithin(base, folder) || isWithin(folder, base));
  }
}

interface Glob {
  /** The fixed folder that it starts with. */
  readonly base: string;
  matches(path: string): boolean;
}

function globOf(root: string, written: string): Glob {
  const pattern = written.replace(/^(?:\.\/)+|\/+$/g, "").replace(/^\.?$/, "**");
  // Most name a folder, and a search asks about thousands of paths.
  const plain = /^(\w[\w.-]*(?:\/\w[\w.-]*)*)(?:\/\*\*)?$/.exec(pattern)?.[1];
  const base = absolutePath(root, `./${plain ?? picomatch.scan(pattern, { unescape: true }).base}`);
  if (plain) return { base, matches: (path) => isWithin(base, path) };
  const expressions = [pattern, `${pattern}/**`].map((each) => picomatch.makeRe(each, { dot: true }));
  const matches = (relative: string): boolean =>
    relative === pattern || expressions.some((each) => each.test(relative));
  return { base, matches: (path) => matches(pathFrom(root, path)) };
}
