import type { Release } from "../../base/release.ts";
import { behaves } from "../../framework/behaviours.ts";
import { type Criterion, type CriterionOf, JUDGE_TYPES } from "../../framework/fields/criteria.ts";
import type { Setting } from "../../framework/setting.ts";

/** The setting that a criterion's score is held against. */
export function thresholdOf(criterion: Setting<Criterion>): Setting<number> {
  return criterion.as("reference_comparison")?.get("similarity_threshold") ?? criterion.get("pass_threshold");
}

/** Whether a low score fails the task; undefined where a value that decides it is invalid. */
export function gates(criterion: Setting<Criterion>, release: Release): boolean | undefined {
  const [threshold, weight] = [thresholdOf(criterion).value, criterion.get("weight").value];
  if (threshold === undefined || weight === undefined) return undefined;
  if (threshold === 0 || (weight === 0 && !behaves(release, "zero-weight-gates"))) return false;
  const judge = criterion.as(...JUDGE_TYPES);
  return judge ? judge.get("enabled").value : true;
}

/** For a rule that reasons from what is not written: a misspelt key may be the one that seems to be missing. */
export function wellFormed<Tag extends Criterion["type"]>(
  criterion: Setting<Criterion>,
  ...tags: Tag[]
): Setting<CriterionOf<Tag>> | undefined {
  return criterion.problems.length === 0 ? criterion.as(...tags) : undefined;
}

/** Any number of matching calls scores 1. */
export function acceptsAnyCount(criterion: Setting<Criterion>): boolean {
  const check = criterion.as("command_executed");
  return check?.get("min_count").value === 0 && check.get("max_count").value === null;
}

/** The lists of a file check that are not empty. Its score is the mean of their shares. */
export function groupsOf(criterion: Setting<Criterion>): Setting<unknown[]>[] {
  const keys = criterion.as("json_check") ? ["assertions"] : ["includes", "excludes", "patterns"];
  return keys.map((key) => criterion.child(key) as Setting<unknown[]>).filter((group) => group.items().length > 0);
}

/** The score when all is met but one item of `group`. */
export function scoreWithOneMiss(criterion: Setting<Criterion>, group: Setting<unknown[]>): number {
  const count = groupsOf(criterion).length + (criterion.as("json_check")?.get("json_schema").isSet ? 1 : 0);
  const { length } = group.items();
  return (count - 1 + (length - 1) / length) / count;
}

export function formatScore(score: number): string {
  return String(Number(score.toFixed(3)));
}
