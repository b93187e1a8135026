import type { Release } from "../base/release.ts";
import type { Effect } from "../framework/problem.ts";
import type { Location } from "../project/location.ts";
import type { Severity } from "../project/project.ts";
import type { Assumption } from "../rules/assumptions.ts";
import type { Fix } from "../rules/fix.ts";

export interface RelatedLocation extends Location {
  readonly message: string;
}

/** What one rule says about one task, run and harness, as plain data. */
export interface Report {
  readonly rule: string;
  readonly at: Location;
  /** Tells apart findings of one rule at one place. */
  readonly topic?: string;
  readonly severity: Severity;
  readonly release: Release;
  readonly harness?: string;
  /** The message, or the data from which the rule's `describe` makes one. */
  readonly says: { readonly message: string; readonly advice?: string } | { readonly data: unknown };
  readonly related: readonly RelatedLocation[];
  readonly fixes: readonly Fix[];
  readonly effect?: Effect;
  readonly assumes: readonly Assumption[];
}

/** The reports that the check of one file gave. They may lie in another file, such as the task's experiment. */
export interface ReportsFrom {
  readonly file: string;
  readonly reports: readonly Report[];
}

/** A report whose level is final, with the tasks whose checks gave it. */
export interface LeveledReport extends Report {
  readonly tasks: readonly string[];
}

/** What the user sees: all reports of one rule at one place. */
export interface Finding extends Location {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly harnesses: readonly string[];
  readonly related: readonly RelatedLocation[];
  readonly fixes: readonly Fix[];
  readonly effect?: Effect;
  /** The checked tasks that it holds for. A finding in an experiment may reach many. */
  readonly tasks: readonly string[];
  /** Where aliases or merge keys show the value under several key paths: the finding as it is at each. */
  readonly atEachKey?: readonly Finding[];
}

export const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

export function bySeverity(left: Severity, right: Severity): number {
  return SEVERITIES.indexOf(left) - SEVERITIES.indexOf(right);
}
