import { during, type Release, type ReleaseRange } from "../../base/release.ts";
import { listOf } from "../../base/words.ts";
import type { Problem } from "../problem.ts";
import type { Setting } from "../setting.ts";

/** What a cross-field validator reports through. */
export class Checker {
  constructor(
    readonly release: Release,
    readonly problems: Problem[] = [],
  ) {}

  during(range: ReleaseRange): boolean {
    return during(this.release, range);
  }

  /** Values that are each fine, but not together. */
  conflict(at: Setting, message: string, ...others: Setting[]): void {
    // The author can change only what they wrote, so the finding goes there.
    const [first = at, ...rest] = [at, ...others].filter((setting) => setting.isAuthored);
    const related = rest.map(({ origin, name }) => ({ at: origin, message: `${name} is set here` }));
    this.problems.push({ kind: "invalid-combination", at: first.origin, message, related });
  }

  invalid(at: Setting, message: string): void {
    this.problems.push({ kind: "invalid-value", at: at.origin, message });
  }

  missing(at: Setting, message: string): void {
    this.problems.push({ kind: "missing-key", at: at.origin, message });
  }

  report(problem: Problem): void {
    this.problems.push(problem);
  }

  atMostOne(...settings: Setting[]): void {
    const [first, second, ...rest] = settings.filter((setting) => setting.isSet);
    if (!first || !second) return;
    const names = listOf([first, second, ...rest].map((setting) => setting.name));
    this.conflict(second, `${names} exclude each other. Keep one.`, first, ...rest);
  }

  exactlyOne(first: Setting, ...others: Setting[]): void {
    const all = [first, ...others];
    this.atMostOne(...all);
    if (all.some((setting) => setting.value !== null)) return;
    this.missing(
      first,
      `One of ${listOf(
        all.map((setting) => setting.name),
        "or",
      )} is required.`,
    );
  }
}
