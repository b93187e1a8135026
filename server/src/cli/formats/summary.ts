import { groupBy } from "../../base/collections.ts";
import { countOf, listOf } from "../../base/words.ts";
import type { BaselineUse } from "../../lint/baseline/baseline.ts";
import type { Finding } from "../../lint/finding.ts";
import type { Base } from "../../lint/since/past.ts";
import type { Comparison } from "../../lint/since/since.ts";
import type { LeftOut } from "../../project/files/reasons.ts";
import type { Pin } from "../../project/pin.ts";
import { colors, inert, relativePath, withShortPaths } from "../terminal.ts";
import type { Listing } from "./listing.ts";

const STALE_SHOWN = 10;
const LEFT_OUT_SHOWN = 2;

export function summary({ files, leftOut, pins, harnesses, baselines, comparison, ...listing }: Listing): string {
  const findings = [...listing.findings, ...listing.unlisted];
  const count = (level: string): number => findings.filter(({ severity }) => severity === level).length;
  const counts = `${countOf(count("error"), "error")}, ${countOf(count("warning"), "warning")}, ${count("info")} info`;
  const lines = [
    comparison?.isOnlyNew
      ? `${colors.bold(findings.length > 0 ? counts : "No new findings")} since ${describeBase(comparison)}.`
      : `${colors.bold(findings.length > 0 ? counts : "No findings")} in ${countOf(files.length, "file")}.`,
    ...(comparison ? comparisonLines(comparison, findings) : []),
    ...[...groupBy(leftOut, ({ reason }) => reason)].map(([reason, alike]) => leftOutLine(reason, alike)),
  ];
  if (files.length > 0)
    lines.push(
      inert(`coder-eval ${listOf(pins.map(describePin))}${harnesses.length > 0 ? `, on ${listOf(harnesses)}` : ""}.`),
    );
  return [...baselines.flatMap(staleLines), ...lines, ...baselines.map(describeBaseline)].join("\n");
}

export function describeBase({ revision, commit }: Base): string {
  return inert(commit.startsWith(revision) ? commit.slice(0, 7) : `${revision} (${commit.slice(0, 7)})`);
}

function comparisonLines(comparison: Comparison, findings: readonly Finding[]): string[] {
  const count = findings.filter((finding) => comparison.fresh.has(finding)).length;
  const isWorthSaying = !comparison.isOnlyNew && findings.length > 0;
  return [
    ...(isWorthSaying ? [`New since ${describeBase(comparison)}: ${count || "none"} of them.`] : []),
    ...comparison.notes.map((note) => inert(withShortPaths(note))),
  ];
}

function leftOutLine(reason: string, alike: readonly LeftOut[]): string {
  const names = alike.slice(0, LEFT_OUT_SHOWN).map(({ file }) => relativePath(file));
  const rest = alike.length > names.length ? [`${alike.length - names.length} more (--format json lists them)`] : [];
  return inert(`Left out (${reason}): ${listOf([...names, ...rest])}.`);
}

function staleLines({ stale }: BaselineUse): string[] {
  const lines = stale
    .slice(0, STALE_SHOWN)
    .map(
      ({ file, rule, key }) => `${relativePath(file)}: the baseline's ${rule}${key && ` at ${key}`} no longer matches.`,
    );
  return [
    ...lines,
    ...(stale.length > STALE_SHOWN ? [`And ${stale.length - STALE_SHOWN} more; --format json lists them.`] : []),
  ].map((line) => colors.dim(inert(line)));
}

function describeBaseline({ path, hidden, stale }: BaselineUse): string {
  const outOfDate = stale.length === 1 ? "1 entry no longer matches" : `${stale.length} entries no longer match`;
  const advice = stale.length > 0 ? ` ${outOfDate}; --update-baseline renews the file.` : "";
  return `${inert(relativePath(path))} holds back ${countOf(hidden, "known finding")}.${advice}`;
}

export function describePin({ release, version, fit, source, file, isRange, releaseFile }: Pin): string {
  if (source === "assumed") return `${release} (no pin found: the newest known)`;
  const from = file ? relativePath(file) : "--coder-eval";
  if (releaseFile?.applies && fit !== "exact")
    return `${version} (from ${from}: its fields as learned, and all else as in ${release})`;
  if (isRange && fit === "exact") return `${release} (the newest that ${version} in ${from} allows)`;
  if (fit === "exact") return `${release} (from ${from})`;
  return `${release} (${from} ${file ? "pins" : "names"} ${version}, which is ${fit === "between" ? "not one that" : `${fit} than any that`} task-lint knows)`;
}
