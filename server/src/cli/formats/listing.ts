import { bySeverity, type Finding } from "../../lint/finding.ts";
import type { LintResult } from "../../lint/lint.ts";
import type { Comparison } from "../../lint/since/since.ts";
import type { Severity } from "../../project/project.ts";

/** A lint's result as a format gets it: `findings` are those at `level` or above. */
export interface Listing extends LintResult {
  readonly comparison?: Comparison;
  readonly level: Severity;
  /** The findings below that level. They still count in the summary and for the exit code. */
  readonly unlisted: readonly Finding[];
}

export function listingOf(result: LintResult, level: Severity): Listing {
  const isListed = ({ severity }: Finding): boolean => bySeverity(severity, level) <= 0;
  return {
    ...result,
    level,
    findings: result.findings.filter(isListed),
    unlisted: result.findings.filter((each) => !isListed(each)),
  };
}
