// Stage 6 of a lint: make one finding of all reports with one cause.

import { groupBy, isDefined, unique, uniqueBy } from "../base/collections.ts";
import { BUILT_IN_HARNESSES } from "../framework/matrix/matrix.ts";
import { comparePositions, isRealFile, type Location } from "../project/location.ts";
import { caveatsOf, doubtOf } from "../rules/assumptions.ts";
import { type Fix, operationsOf } from "../rules/fix.ts";
import { ruleById } from "../rules/registry.ts";
import type { Case, Cases } from "../rules/rule.ts";
import { bySeverity, type Finding, type LeveledReport } from "./finding.ts";
import { ruleFailure } from "./run-rules.ts";

const MAX_RELATED = 3;

/** One finding for one cause, however many tasks, harnesses and aliases it reaches. */
export function groupReports(reports: readonly LeveledReport[]): { findings: Finding[]; failures: string[] } {
  const groups = groupBy(reports, ({ rule, at, topic }) => `${rule} ${placeKey(at)} ${topic ?? ""}`);
  const failures: string[] = [];
  const findings = [...groups.values()].flatMap((group) => {
    const byKey = [...groupBy(group, ({ at }) => at.key).values()];
    try {
      return byKey.length > 1 ? { ...toFinding(group), atEachKey: byKey.map(toFinding) } : toFinding(group);
    } catch (error) {
      failures.push(ruleFailure(group[0].rule, group[0].at.file, error));
      return [];
    }
  });
  return { findings: findings.sort(byPlace), failures };
}

export function byPlace(left: Finding, right: Finding): number {
  const compare = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);
  return (
    compare(left.file, right.file) ||
    comparePositions(left.start, right.start) ||
    compare(left.rule, right.rule) ||
    compare(left.key, right.key)
  );
}

export function inHarnessOrder(harnesses: Iterable<string>): string[] {
  const rank = (name: string): number => (BUILT_IN_HARNESSES as string[]).indexOf(name) + 1 || Number.MAX_SAFE_INTEGER;
  return unique(harnesses).sort((left, right) => rank(left) - rank(right) || (left < right ? -1 : 1));
}

/**
 * Where something is written. An alias gives it another key path, so only the last key counts. That one tells apart the keys
 * that are missing from one block.
 */
function placeKey({ file, key, start }: Location): string {
  return `${file}:${start.line}:${start.column} ${key.slice(key.lastIndexOf(".") + 1)}`;
}

function toFinding(all: readonly LeveledReport[]): Finding {
  const certain = all.filter(({ assumes }) => !assumes.some((each) => doubtOf(each).isGuess));
  const group = (certain.length > 0 ? certain : all).toSorted((left, right) =>
    bySeverity(left.severity, right.severity),
  );
  const first = group[0] as LeveledReport;
  const { rule, severity, says, release, assumes } = first;
  const sentences =
    "message" in says ? [says.message, says.advice] : [ruleById(rule)?.describe?.(casesOf(group), release)];
  return {
    rule,
    severity,
    message: [...sentences, ...caveatsOf(assumes, release)].filter(Boolean).join(" "),
    ...first.at,
    harnesses: inHarnessOrder(group.flatMap(({ harness }) => harness ?? [])),
    related: uniqueBy(
      group.flatMap(({ related }) => related),
      placeKey,
    ).slice(0, MAX_RELATED),
    // Sorted, because the order of the reports depends on which of them came from the cache.
    tasks: unique(group.flatMap(({ tasks }) => tasks)).sort(),
    fixes: commonFixes(group),
    ...(first.effect && { effect: first.effect }),
  };
}

/** Each harness speaks once, through its most severe report. */
function casesOf(group: readonly LeveledReport[]): Cases<unknown> {
  const voices = uniqueBy(group, ({ harness }) => harness);
  const cases = [...groupBy(voices, ({ says }) => JSON.stringify(says)).values()].map((alike): Case<unknown> => {
    const { says } = alike[0];
    return {
      harnesses: inHarnessOrder(alike.flatMap(({ harness }) => harness ?? [])),
      data: "data" in says ? says.data : undefined,
    };
  });
  return cases as unknown as Cases<unknown>;
}

/** A fix has to suit every task and harness of the finding. It does what each of them needs, and is safe if all are. */
function commonFixes(group: readonly LeveledReport[]): Fix[] {
  return (group[0]?.fixes ?? []).flatMap(({ title, fallbacks, isJoined }) => {
    const offers = group.map(({ fixes }) => fixes.find((fix) => fix.title === title)).filter(isDefined);
    if (offers.length < group.length) return [];
    const operations = operationsOf(offers);
    // What a flag sets cannot be edited.
    if (operations.length === 0 || !operations.every(({ file }) => isRealFile(file))) return [];
    const needsChoice = offers.find((fix) => fix.needsChoice)?.needsChoice;
    return [{ title, safe: offers.every((fix) => fix.safe), operations, needsChoice, fallbacks, isJoined }];
  });
}
