import { unique } from "../base/collections.ts";
import type { Database } from "../base/database.ts";
import type { Release } from "../base/release.ts";
import type { Span } from "../base/text.ts";
import type { Cell } from "../framework/matrix/cells.ts";
import type { Matrix } from "../framework/matrix/matrix.ts";
import type { Effect } from "../framework/problem.ts";
import type { Location } from "../project/location.ts";
import type { Severity } from "../project/project.ts";
import type { Subject } from "../project/subject.ts";
import type { Assumption } from "./assumptions.ts";
import type { Fix, Target } from "./fix.ts";
import type { FileScopes, SuiteScopes } from "./scopes.ts";

/** What the engine runs: a built-in rule, or a project's policy. */
export interface Check<Data = unknown> {
  readonly id: string;
  /** Unless a report gives its own. */
  readonly severity: Severity;
  /** With no harness declared, it is also asked what the other harnesses would do. Those findings are info. */
  readonly speculates?: boolean;
  /** It reports what coder-eval refuses, so its level holds for a task with `skip: true` too. */
  readonly isLoadRule?: boolean;
  readonly on: Visitors<Data>;
}

export interface Rule<Data = unknown> extends Check<Data> {
  /** One sentence that says what is wrong. */
  readonly summary: string;
  readonly docs: RuleDocs;
  /** For a rule outside the Parity group that speaks on some harnesses only. */
  readonly dependsOnHarness?: boolean;
  /** For a rule that may speak of hundreds of tasks: what its findings on these harnesses and at this key have in common. */
  inBrief?(harnesses: readonly string[], key: string): Brief;
  /** The message for all reports at one place. A rule without it reports a `message`. */
  describe?(cases: Cases<Data>, release: Release): string;
}

export interface Brief {
  /** A clause without a full stop: "codex ignores allowed_tools". */
  readonly fact: string;
  /** A short sentence on what to do. */
  readonly advice: string;
}

export interface RuleDocs {
  /** Markdown: what happens, and when the rule stays silent. */
  readonly why: string;
  /** Examples as fixtures (see test/support/example.ts). `bad` gives this finding, and `good` does not. */
  readonly bad: string;
  readonly good: string;
  readonly fix?: string;
  /** Unset means all. */
  readonly releases?: string;
  /** The flags that the examples are linted with. */
  readonly flags?: { readonly release?: Release; readonly types?: readonly string[] };
}

export type Visitors<Data> = { [S in keyof FileScopes]?: (input: FileScopes[S], context: Context<Data>) => void } & {
  [S in keyof SuiteScopes]?: (input: SuiteScopes[S], context: SuiteContext) => void;
};

export interface Context<Data = void> {
  readonly subject: Subject;
  readonly release: Release;
  readonly matrix: Matrix;
  readonly reader: Database;
  report(report: RuleReport<Data>): void;
}

export interface Placed {
  readonly at: Location;
}

export interface SuiteContext {
  /** Of tasks that are alike, those to report, each with one that it clashes with. Without `collide`, any two clash. */
  blame<T extends Placed>(alike: readonly T[], collide?: (one: T, other: T) => boolean): [blamed: T, other: T][];
  report(report: SuiteReport): void;
}

interface ReportBase {
  readonly severity?: Severity;
  readonly effect?: Effect;
  readonly fixes?: readonly Fix[];
  /** Tells apart findings of one rule at one place. */
  readonly topic?: string;
  /** What the report rests on that the files do not prove. */
  readonly assumes?: readonly Assumption[];
}

export interface FileReport extends ReportBase {
  readonly at: Target;
  /** Offsets into the text value at that place, for a finding inside a regex or a command. */
  readonly within?: Span;
  /** Offsets into the file, in place of the span of `at`. */
  readonly span?: Span;
  readonly harness?: string;
  /** The cell of the matrix that the report follows from. Its evidence bounds the level. */
  readonly restsOn?: Cell;
  readonly related?: readonly { readonly at: Target; readonly message: string }[];
}

/** `advice` follows the message. It is kept apart where the engine may have to take it back, as with a fix that does not hold. */
export type RuleReport<Data> = FileReport &
  ({ readonly message: string; readonly advice?: string } | { readonly data: Data });

export interface SuiteReport extends ReportBase {
  readonly at: Location;
  readonly message: string;
  readonly related?: readonly { readonly at: Location; readonly message: string }[];
}

/** The reports at one place, by what they say; the most severe come first. `data` has to be plain JSON. */
export type Cases<Data> = readonly [Case<Data>, ...Case<Data>[]];

export interface Case<Data> {
  readonly harnesses: readonly string[];
  readonly data: Data;
}

export function defineRule<Data = never>(rule: Rule<Data>): Rule {
  return rule as Rule;
}

export function harnessesOf(cases: Cases<unknown>): string[] {
  return unique(cases.flatMap(({ harnesses }) => harnesses));
}
