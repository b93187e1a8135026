import type { Effect } from "../framework/problem.ts";
import type { Location } from "../project/location.ts";
import type { Severity } from "../project/project.ts";
import type { Fix } from "../rules/fix.ts";

export interface RelatedPlace extends Location {
  readonly message: string;
}

export interface Finding extends Location {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly harnesses: readonly string[];
  readonly related: readonly RelatedPlace[];
  readonly fixes: readonly Fix[];
  readonly effect?: Effect;
  /** Where aliases or merge keys show the value under several key paths: the finding as it is at each. */
  readonly atEachKey?: readonly Finding[];
}

/** One report of a rule, as plain data. Sightings at one place, from any number of tasks, make one finding. */
export interface Sighting {
  readonly rule: string;
  readonly at: Location;
  readonly topic?: string;
  readonly severity: Severity;
  readonly atMost?: Severity;
  readonly harness?: string;
  /** The message, or the data that the rule makes one from. */
  readonly says: { readonly message: string } | { readonly data: unknown };
  readonly related: readonly RelatedPlace[];
  readonly fixes: readonly Fix[];
  readonly effect?: Effect;
  /** Nothing says that this harness is used. */
  readonly isSpeculative?: boolean;
  /** It holds only if no experiment overrides a packaged default, and no declared run tells. */
  readonly restsOnDefault?: boolean;
}

export const SEVERITIES: readonly Severity[] = ["error", "warning", "info"];

export function bySeverity(left: Severity, right: Severity): number {
  return SEVERITIES.indexOf(left) - SEVERITIES.indexOf(right);
}

export function lowest(first: Severity, ...others: (Severity | undefined)[]): Severity {
  return others.reduce((low: Severity, other) => (other && bySeverity(other, low) > 0 ? other : low), first);
}
