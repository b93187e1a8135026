// What a report may rest on that the files do not prove. A report lists its assumptions, and this table alone says what
// each does to the finding's level, message and fixes. docs/configuration.md has the same table for users.
import type { Release } from "../base/release.ts";
import type { Framework } from "../framework/framework.ts";
import type { Problem } from "../framework/problem.ts";
import type { Severity } from "../project/project.ts";

export interface Doubt {
  /** The highest level that the finding can have, whatever the config asks for. */
  readonly atMost: Severity;
  /** A sentence for the end of the message. `other` is the assumption's own release. */
  caveat?(other: string, checked: Release): string;
  /** There is no doubt where the runs are declared, or the suite has no experiments. */
  readonly needsExperiments?: boolean;
  /** The report is dropped where one that is no guess stands at the same place. */
  readonly isGuess?: boolean;
  /** Its fixes are dropped, or unsafe, or for the editor only, with that reason. */
  readonly fixes?: "none" | "unsafe" | { readonly needsChoice: string };
}

export const ASSUMPTIONS = {
  /** Nothing names a harness, and the report is about one other than the packaged default's. */
  "this harness is used": {
    atMost: "info",
    isGuess: true,
    fixes: { needsChoice: "nothing says that this harness is used" },
  },
  /** `init` could not tell which tasks a run takes, and the report would not hold under another run on its harness. */
  "the guessed run takes the task": {
    atMost: "info",
    isGuess: true,
    caveat: () => "That holds only if a guessed run takes this task.",
    fixes: { needsChoice: "it rests on a guessed run" },
  },
  /** The report rests on a cell of the matrix that was only read in coder-eval's source. */
  "the source was read right": { atMost: "warning" },
  /** The task has `skip: true`. */
  "the task runs": { atMost: "info" },
  /** No run is declared, and the report points to a packaged value that an experiment could replace. */
  "the packaged value stays": { atMost: "info", needsExperiments: true },
  /** No run is declared, and an experiment could supply what the task lacks. */
  "no experiment helps": {
    atMost: "info",
    needsExperiments: true,
    caveat: () => "That holds without an experiment, and no run says which one applies.",
  },
  /** No run is declared, and the tasks may never be launched together. */
  "all tasks share a run": { atMost: "warning", needsExperiments: true },
  /** No pin, and an older release accepts what the newest refuses. */
  "the newest release runs": {
    atMost: "warning",
    caveat: (older) => `${older} still accepts it, and no pin says which release runs.`,
    fixes: "unsafe",
  },
  /** No pin, and the report holds for older releases only. */
  "an older release runs": { atMost: "info" },
  /** The pin is newer than any release that we know. */
  "the pinned release has not changed this": {
    atMost: "warning",
    caveat: (pinned, checked) => `That holds for coder-eval ${checked}; ${pinned} may differ.`,
    fixes: "none",
  },
  /** `learn` found a validator that sees the value before its type is checked. */
  "no validator converts the value": {
    atMost: "warning",
    caveat: () => "That holds unless a validator, which task-lint cannot read, converts it first.",
    fixes: "none",
  },
} satisfies Record<string, Doubt>;

export interface Assumption {
  readonly that: keyof typeof ASSUMPTIONS;
  /** The release that the caveat speaks of. */
  readonly release?: string;
  /** A sentence on how to settle it. */
  readonly cure?: string;
}

export function doubtOf({ that }: Assumption): Doubt {
  return ASSUMPTIONS[that];
}

/** What it takes for the release that really runs to refuse something too. */
export function doubtsAbout(problem: Problem, framework: Framework): Assumption[] {
  if (!framework.mayAccept(problem)) return [];
  if (problem.shownBy === "converted") return [{ that: "no validator converts the value" }];
  return [unchangedIn(framework, problem.shownBy === "fields")];
}

export function unchangedIn({ newerVersion }: Framework, canBeLearned = false): Assumption {
  const cure = canBeLearned ? "Run task-lint learn to be sure." : undefined;
  return { that: "the pinned release has not changed this", release: newerVersion, cure };
}

export function caveatsOf(assumes: readonly Assumption[], checked: Release): string[] {
  return assumes.flatMap((each) => [doubtOf(each).caveat?.(each.release ?? "", checked) ?? [], each.cure ?? []].flat());
}
