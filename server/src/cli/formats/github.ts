import type { UsageError } from "../../base/errors.ts";
import { bySeverity, type Finding } from "../../lint/finding.ts";
import { isRealFile } from "../../project/location.ts";
import { inert, placeOf, withShortPaths } from "../terminal.ts";
import { checkoutPath } from "./checkout-path.ts";
import type { Listing } from "./listing.ts";
import { findingsOfError } from "./stopped.ts";
import { summary } from "./summary.ts";

const COMMANDS = { error: "error", warning: "warning", info: "notice" } as const;

/** Workflow commands, which GitHub shows on the changed lines of a pull request. */
export function github(result: Listing): string {
  // The runner takes `::` at the start of a line, and `##[` anywhere in one, for a command.
  const ending = summary(result).replace(/^/gm, "task-lint: ").replaceAll("##[", "## [");
  return `${[...mostUrgentFirst(result).map(annotation), ending].join("\n")}\n`;
}

export function githubOfError(error: UsageError): string {
  const [finding] = findingsOfError(error);
  return `${finding ? annotation(finding) : `::error title=task-lint::${encode(inert(withShortPaths(error.message)), /%/g)}`}\n`;
}

/** GitHub shows only the first ten annotations of each level. So the new findings lead, and then those in changed files. */
export function mostUrgentFirst({ findings, comparison }: Listing): Finding[] {
  const rank = (finding: Finding): number =>
    comparison?.fresh.has(finding) ? 0 : comparison?.hasChanged(finding.file) ? 1 : 2;
  return findings.toSorted((left, right) => rank(left) - rank(right) || bySeverity(left.severity, right.severity));
}

function annotation(finding: Finding): string {
  const { rule, severity, message, file, start, end, related } = finding;
  // GitHub takes columns only within one line.
  const columns = start.line === end.line ? { col: start.column, endColumn: end.column } : {};
  const place = isRealFile(file) ? { file: checkoutPath(file), line: start.line, endLine: end.line, ...columns } : {};
  const properties = Object.entries({ ...place, title: `task-lint (${rule})` }).map(
    ([name, value]) => `${name}=${encode(inert(String(value)), /[%:,]/g)}`,
  );
  // The log shows the text alone, so the text has to say where.
  const lines = [`${placeOf(finding)}: ${message}`, ...related.map((other) => `${placeOf(other)}: ${other.message}`)];
  return `::${COMMANDS[severity]} ${properties.join(",")}::${encode(lines.map(inert).join("\n"), /[%\n]/g)}`;
}

function encode(text: string, special: RegExp): string {
  return text.replace(special, encodeURIComponent);
}
