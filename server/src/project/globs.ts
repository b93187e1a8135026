import { join } from "pathe";
import picomatch from "picomatch/posix.js";
import { pathFrom } from "./location.ts";

export function isWithin(folder: string, path: string): boolean {
  return path === folder || (path.startsWith(folder) && (path[folder.length] === "/" || folder.endsWith("/")));
}

/** A glob that matches just this path. */
export function literalGlob(path: string): string {
  return path.replace(/[*?[\]{}()!|]/g, "\\$&");
}

/** Globs of the config. They start at its folder, and one that matches a folder takes everything in it. */
export class Globs {
  /** The fixed folder that each glob starts with. */
  readonly bases: readonly string[];
  private readonly names: readonly string[];
  private readonly expressions: readonly RegExp[];

  constructor(
    private readonly root: string,
    patterns: readonly string[],
  ) {
    const tidy = patterns.map((pattern) => pattern.replace(/^(?:\.\/)+|\/+$/g, "").replace(/^\.?$/, "**"));
    this.bases = tidy.map((pattern) => join(root, picomatch.scan(pattern, { unescape: true }).base));
    this.names = tidy;
    // picomatch's own matcher makes several objects for each path, and a search asks about thousands.
    this.expressions = tidy
      .flatMap((pattern) => [pattern, `${pattern}/**`])
      .map((pattern) => picomatch.makeRe(pattern, { dot: true }));
  }

  matches(path: string): boolean {
    if (this.names.length === 0) return false;
    const relative = pathFrom(this.root, path);
    return this.expressions.some((expression) => expression.test(relative)) || this.names.includes(relative);
  }

  mayMatchIn(folder: string): boolean {
    return this.bases.some((base) => isWithin(base, folder) || isWithin(folder, base));
  }
}
