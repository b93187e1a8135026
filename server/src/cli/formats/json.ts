import type { LintResult } from "../../lint/lint.ts";
import { lintReport } from "../../node/report.ts";
import { cwd } from "../terminal.ts";

export function json(result: LintResult): string {
  return `${JSON.stringify(lintReport(result, cwd), undefined, 2)}\n`;
}
