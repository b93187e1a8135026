import type { Resolution } from "../features/resolve.ts";
import type { Finding } from "../lint/finding.ts";
import type { LintResult } from "../lint/lint.ts";
import { pathFrom } from "../project/location.ts";
import type * as Public from "./index.ts";

/** A result as `--format json` prints it and the library returns it. */
export function lintReport(result: LintResult, cwd: string): Public.LintReport {
  const { findings, files, skipped, pins, failures } = result;
  const baselines = result.baselines.map(({ path, hidden, stale }) => ({
    file: pathFrom(cwd, path),
    hidden,
    stale: stale.map(({ file, rule, key }) => ({ file: pathFrom(cwd, file), rule, key })),
  }));
  return {
    version: 1,
    release: pins[0]?.release ?? "",
    files: files.length,
    skipped: skipped.length,
    leftOut: result.leftOut.map((each) => seenFrom(cwd, each)),
    findings: findings.map((finding) => reportedFinding(finding, cwd)),
    ...(failures.length > 0 && { failures }),
    ...(baselines.length > 0 && { baselines }),
  };
}

export function reportedFinding({ atEachKey: _, tasks: __, ...finding }: Finding, cwd: string): Public.Finding {
  return {
    ...seenFrom(cwd, finding),
    related: finding.related.map((place) => seenFrom(cwd, place)),
    fixes: finding.fixes.map(({ title, safe }) => ({ title, safe })),
  };
}

export function resolveReport(resolution: Resolution, cwd: string): Public.ResolveReport {
  return {
    version: 1,
    ...seenFrom(cwd, resolution),
    runs: resolution.runs.map(({ launch: _, ...run }) => ({
      ...run,
      experiment: run.experiment && pathFrom(cwd, run.experiment),
      origin: Object.fromEntries(Object.entries(run.origin).map(([key, place]) => [key, seenFrom(cwd, place)])),
    })),
    refusals: resolution.refusals.map((refusal) => seenFrom(cwd, refusal)),
    ...(resolution.doubts && { doubts: resolution.doubts.map((doubt) => seenFrom(cwd, doubt)) }),
  };
}

function seenFrom<T extends { readonly file: string }>(cwd: string, place: T): T {
  return { ...place, file: pathFrom(cwd, place.file) };
}
