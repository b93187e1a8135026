import { lazy, memoized } from "../base/collections.ts";
import type { Release } from "../base/release.ts";
import { behaves } from "./behaviours.ts";

/** What tools leave behind, and nobody means to stage. */
const CLUTTER = `.venv venv virtualenv .git .svn .hg __pycache__ *.pyc *.pyo .pytest_cache .ruff_cache *.egg-info .eggs
  .idea *.swp *.swo *~ .DS_Store Thumbs.db .npm .coverage htmlcov .tox .nox`;
const POSSIBLE_CONTENT = "ENV env dist build .vscode node_modules bower_components *.pyd *.so *.dylib *.dll";

/** The names that a template's copy leaves out, and that a wildcard in a criterion's path skips. */
export class IgnoredNames {
  private readonly endings: string[];
  private readonly starts: string[];

  constructor(readonly patterns: ReadonlySet<string>) {
    const all = [...patterns];
    this.endings = all.filter((pattern) => pattern.startsWith("*")).map((pattern) => pattern.slice(1));
    this.starts = all.filter((pattern) => /^[^*].*\*$/s.test(pattern)).map((pattern) => pattern.slice(0, -1));
  }

  has(name: string): boolean {
    return (
      this.patterns.has(name) ||
      this.endings.some((ending) => name.endsWith(ending)) ||
      this.starts.some((start) => name.startsWith(start))
    );
  }

  /** Some part of the path is ignored. */
  hides(path: string): boolean {
    return path.split("/").some((name) => this.has(name));
  }
}

const builtIn = memoized((release: Release) => withEntries(release, []));

/** `entries` are those of `sandbox.ignore_patterns`. */
export function ignoredNames(release: Release, entries: readonly string[] = []): IgnoredNames {
  return entries.length === 0 ? builtIn(release) : withEntries(release, entries);
}

function withEntries(release: Release, entries: readonly string[]): IgnoredNames {
  const patterns = new Set(`${CLUTTER} ${POSSIBLE_CONTENT}`.split(/\s+/));
  if (behaves(release, "recorder-folder-ignored")) patterns.add("cli_mocks");
  for (const entry of entries) {
    if (entry.startsWith("!")) patterns.delete(entry.slice(1));
    else patterns.add(entry);
  }
  return new IgnoredNames(patterns);
}

export const clutterNames = lazy(() => new IgnoredNames(new Set(CLUTTER.split(/\s+/))));
