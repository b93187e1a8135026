import type { Release } from "../base/release.ts";
import { behaves } from "./behaviours.ts";

/** What tools leave behind, and nobody means to stage. */
const CLUTTER = `.venv venv virtualenv .git .svn .hg __pycache__ *.pyc *.pyo .pytest_cache .ruff_cache *.egg-info .eggs
  .idea *.swp *.swo *~ .DS_Store Thumbs.db .npm .coverage htmlcov .tox .nox`;
const POSSIBLE_CONTENT = "ENV env dist build .vscode node_modules bower_components *.pyd *.so *.dylib *.dll";

/** The names that a template's copy leaves out, and that a wildcard in a criterion's path skips. */
export class IgnoredNames {
  constructor(readonly patterns: ReadonlySet<string>) {}

  has(name: string): boolean {
    if (this.patterns.has(name)) return true;
    for (const pattern of this.patterns) {
      if (
        pattern.startsWith("*")
          ? name.endsWith(pattern.slice(1))
          : pattern.endsWith("*") && name.startsWith(pattern.slice(0, -1))
      )
        return true;
    }
    return false;
  }

  /** Some part of the path is ignored. */
  hides(path: string): boolean {
    return path.split("/").some((name) => this.has(name));
  }
}

/** `entries` are those of `sandbox.ignore_patterns`. */
export function ignoredNames(release: Release, entries: readonly string[] = []): IgnoredNames {
  const patterns = new Set(`${CLUTTER} ${POSSIBLE_CONTENT}`.split(/\s+/));
  if (behaves(release, "recorder-folder-ignored")) patterns.add("cli_mocks");
  for (const entry of entries) {
    if (entry.startsWith("!")) patterns.delete(entry.slice(1));
    else patterns.add(entry);
  }
  return new IgnoredNames(patterns);
}

export function clutterNames(): IgnoredNames {
  return new IgnoredNames(new Set(CLUTTER.split(/\s+/)));
}
