import type { Finding } from "../../lint/finding.ts";
import type { LintResult } from "../../lint/lint.ts";
import { relativePath } from "../terminal.ts";

export function json(result: LintResult): string {
  return `${JSON.stringify(jsonReport(result), undefined, 2)}\n`;
}

export function jsonReport({ findings, files, skipped, pins }: LintResult): object {
  return {
    version: 1,
    release: pins[0]?.release,
    files: files.length,
    skipped: skipped.length,
    findings: findings.map(jsonFinding),
  };
}

export function jsonFinding(finding: Finding): object {
  return {
    ...finding,
    file: relativePath(finding.file),
    related: finding.related.map((place) => ({ ...place, file: relativePath(place.file) })),
    fixes: finding.fixes.map(({ title, safe }) => ({ title, safe })),
  };
}
