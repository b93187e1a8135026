import { join, relative } from "pathe";
import picomatch from "picomatch/posix.js";

export function isWithin(folder: string, path: string): boolean {
  return path === folder || (path.startsWith(folder) && (path[folder.length] === "/" || folder.endsWith("/")));
}

/** Globs of the config. They start at its folder, and one that matches a folder takes everything in it. */
export class Globs {
  /** The fixed folder that each glob starts with. */
  readonly bases: readonly string[];
  private readonly isMatch: (path: string) => boolean;

  constructor(
    private readonly root: string,
    patterns: readonly string[],
  ) {
    const tidy = patterns.map((pattern) => pattern.replace(/^(?:\.\/)+|\/+$/g, "").replace(/^\.?$/, "**"));
    this.bases = tidy.map((pattern) => join(root, picomatch.scan(pattern).base));
    this.isMatch = picomatch(
      tidy.flatMap((pattern) => [pattern, `${pattern}/**`]),
      { dot: true },
    );
  }

  matches(path: string): boolean {
    return this.isMatch(
      path.startsWith(`${this.root}/`) ? path.slice(this.root.length + 1) : relative(this.root, path) || ".",
    );
  }

  mayMatchIn(folder: string): boolean {
    return this.bases.some((base) => isWithin(base, folder) || isWithin(folder, base));
  }
}
