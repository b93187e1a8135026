import { groupBy } from "../../base/collections.ts";
import { literalBlock, literalText } from "../../features/literal-markdown.ts";
import type { Finding } from "../../lint/finding.ts";
import { inert, placeOf } from "../terminal.ts";
import { mostSevereFirst } from "./github.ts";
import type { Listing } from "./listing.ts";
import { summary } from "./summary.ts";

/** GitHub drops a summary of more than 1 MiB. */
const MAX_ROWS = 100;
const MAX_CELL = 1000;

/** The Markdown page of a workflow run. */
export function jobSummary(result: Listing): string {
  const findings = mostSevereFirst(result.findings);
  const counts = [...groupBy(findings, ({ severity, rule }) => `${severity} ${rule}`).values()].map((alike) => [
    alike[0].severity,
    alike[0].rule,
    String(alike.length),
  ]);
  const row = (finding: Finding): string[] => [finding.severity, placeOf(finding), finding.rule, finding.message];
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

function table(header: readonly string[], rows: readonly string[][]): string[] {
  if (rows.length === 0) return [];
  const lines = [header, header.map(() => "---"), ...rows.map((cells) => cells.map(literal))];
  return [lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")];
}

function literal(text: string): string {
  return literalText(inert(text.slice(0, MAX_CELL)));
}
