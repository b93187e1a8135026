// Turns results into the documented JSON, which the library returns too.

import { prefixOf } from "../base/absolute-path.ts";
import type { Resolution } from "../features/resolve.ts";
import type { Finding } from "../lint/finding.ts";
import { confinedTo } from "../lint/fix/confine.ts";
import { textEditsOf } from "../lint/fix/text-edits.ts";
import type { LintResult } from "../lint/lint.ts";
import { pathFrom } from "../project/location.ts";
import type { Workspace } from "../project/workspace.ts";
import type { Fix } from "../rules/fix.ts";
import type * as Public from "./index.ts";

/** A result as `--format json` prints it and the library returns it. */
export function lintReport(result: LintResult, workspace: Workspace): Public.LintReport {
  const { cwd } = workspace.options;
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
    findings: reportedFindings(findings, workspace),
    ...(failures.length > 0 && { failures }),
    ...(baselines.length > 0 && { baselines }),
  };
}

export function reportedFindings(findings: readonly Finding[], workspace: Workspace): Public.Finding[] {
  const { cwd } = workspace.options;
  return findings.map(({ atEachKey: _, tasks: __, ...finding }) => ({
    ...seenFrom(cwd, finding),
    related: finding.related.map((place) => seenFrom(cwd, place)),
    fixes: finding.fixes.map((fix) => reportedFix(fix, finding.file, workspace)),
  }));
}

function reportedFix(fix: Fix, file: string, workspace: Workspace): Public.Fix {
  const { cwd } = workspace.options;
  const { title, safe, needsChoice } = fix;
  const { edits, refused } = textEditsOf(workspace, fix, confinedTo(workspace, [file]));
  return {
    title,
    safe,
    edits: edits.map((edit) => ({
      ...seenFrom(cwd, edit),
      ...(edit.copyOf && { copyOf: pathFrom(cwd, edit.copyOf) }),
    })),
    ...(needsChoice && { choice: needsChoice }),
    ...(refused && { refused: refused.replaceAll(prefixOf(cwd), "") }),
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
