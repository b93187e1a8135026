import type { Finding } from "../../lint/finding.ts";
import type { Severity } from "../../project/project.ts";
import { colors, inert, placeOf } from "../terminal.ts";
import type { Listing } from "./listing.ts";
import { summary } from "./summary.ts";

export const PAINT: Record<Severity, (text: string) => string> = {
  error: colors.red,
  warning: colors.yellow,
  info: colors.cyan,
};

export function concise(result: Listing): string {
  return `${[...result.findings.map(oneLiner), summary(result)].join("\n")}\n`;
}

export function oneLiner(finding: Finding): string {
  return `${placeOf(finding)}: ${label(finding)} ${inert(finding.message)}`;
}

export function label({ severity, rule }: Pick<Finding, "severity" | "rule">): string {
  return PAINT[severity](`${severity}[${rule}]`);
}
