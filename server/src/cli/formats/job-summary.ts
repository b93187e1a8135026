import { groupBy } from "../../base/collections.ts";
import type { UsageError } from "../../base/errors.ts";
import { literalBlock, literalText } from "../../features/literal-markdown.ts";
import type { Finding } from "../../lint/finding.ts";
import { inert, placeOf, withShortPaths } from "../terminal.ts";
import { mostUrgentFirst } from "./github.ts";
import type { Listing } from "./listing.ts";
import { findingsOfError } from "./stopped.ts";
import { summary } from "./summary.ts";

/** GitHub drops a summary of more than 1 MiB. */
const MAX_ROWS = 100;
const MAX_CELL = 1000;

/** The Markdown page of a workflow run. */
export function jobSummary(result: Listing): string {
  const findings = mostUrgentFirst(result);
  const counts = [...groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`).values()].map((alike) => [
    alike[0].severity,
    alike[0].rule,
    String(alike.length),
  ]);
  const { comparison } = result;
  const levelOf = (finding: Finding): string =>
    comparison?.fresh.has(finding) && !comparison.isOnlyNew ? `new ${finding.severity}` : finding.severity;
  const row = (finding: Finding): string[] => [levelOf(finding), placeOf(finding), finding.rule, finding.message];
  const blocks = [
    "## task-lint",
    ...result.failures.slice(0, MAX_ROWS).map((failure) => `**Not checked:** ${literal(failure)}`),
    ...summary(result).split("\n").map(inert).map(literalBlock),
    ...table(["Level", "Rule", "Findings"], counts),
    ...table(["Level", "Place", "Rule", "Message"], findings.slice(0, MAX_ROWS).map(row)),
    ...(findings.length > MAX_ROWS ? [`The log has the other ${findings.length - MAX_ROWS}.`] : []),
  ];
  return `${blocks.join("\n\n")}\n`;
}

export function jobSummaryOfError(error: UsageError): string {
  const place = findingsOfError(error).map((finding) => `${placeOf(finding)}: `);
  return `## task-lint\n\n**Not checked:** ${literal(place + withShortPaths(error.message))}\n`;
}

function table(header: readonly string[], rows: readonly string[][]): string[] {
  if (rows.length === 0) return [];
  const lines = [header, header.map(() => "---"), ...rows.map((cells) => cells.map(literal))];
  return [lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")];
}

function literal(text: string): string {
  return literalText(inert(text.slice(0, MAX_CELL)));
}
