import type { Finding } from "../../lint/finding.ts";
import type { LintResult } from "../../lint/lint.ts";
import { lintReport, reportedFinding } from "../../node/report.ts";
import { cwd } from "../terminal.ts";

export function json(result: LintResult): string {
  return `${JSON.stringify(jsonReport(result), undefined, 2)}\n`;
}

export function jsonReport(result: LintResult): object {
  return lintReport(result, cwd);
}

export function jsonFinding(finding: Finding): object {
  return reportedFinding(finding, cwd);
}
