import { cached, groupBy } from "../../base/collections.ts";
import { LIMITS } from "../../base/limits.ts";
import { LineIndex } from "../../base/text.ts";
import { countOf } from "../../base/words.ts";
import { widthOf } from "../../features/text-layout.ts";
import { bySeverity, type Finding } from "../../lint/finding.ts";
import type { LintResult } from "../../lint/lint.ts";
import { isRealFile, type Location } from "../../project/location.ts";
import type { Workspace } from "../../project/workspace.ts";
import { RULE_IDS } from "../../rules/registry.ts";
import { colors, inert, placeOf, wrap } from "../terminal.ts";
import { label, oneLiner, PAINT } from "./concise.ts";
import { summary } from "./summary.ts";

const FRAMES_PER_RULE = 3;
const FRAME_WIDTH = 92;

export function pretty(result: LintResult, workspace: Workspace): string {
  return `${[...findingBlocks(result.findings, workspace), summary(result)].join("\n\n")}\n`;
}

/** Rule by rule, the most severe and the parity rules first. */
export function findingBlocks(findings: readonly Finding[], { reader }: Workspace): string[] {
  const indexes = new Map<string, LineIndex>();
  const linesOf = (file: string): LineIndex =>
    cached(indexes, file, () => new LineIndex(reader.read(file, LIMITS.yamlBytes).text ?? ""));
  const ranks = new Map(RULE_IDS.map((id, index) => [id, index]));
  const rank = ({ rule }: Finding): number => ranks.get(rule) ?? ranks.size;
  const sorted = findings.toSorted(
    (left, right) => bySeverity(left.severity, right.severity) || rank(left) - rank(right),
  );
  return [...groupBy(sorted, ({ rule }) => rule).values()].flatMap((group) => {
    const rest = group.slice(FRAMES_PER_RULE);
    const tail = [...groupBy(rest, ({ severity }) => severity).values()].flatMap((alike) =>
      alike[0].severity === "error" ? alike.map(oneLiner) : [countLine(alike)],
    );
    return [
      ...group.slice(0, FRAMES_PER_RULE).map((finding) => block(finding, linesOf)),
      ...(tail.length > 0 ? [tail.join("\n")] : []),
    ];
  });
}

function countLine(alike: readonly [Finding, ...Finding[]]): string {
  const files = new Set(alike.map(({ file }) => file)).size;
  return `${label(alike[0])} ${alike.length} more in ${countOf(files, "file")}; --format concise lists them.`;
}

function block(finding: Finding, linesOf: (file: string) => LineIndex): string {
  const frameOf = (place: Location, mark: (width: number) => string): string[] =>
    isRealFile(place.file) ? frame(place, linesOf(place.file), mark) : [];
  return [
    `${colors.bold(label(finding))} ${placeOf(finding)}`,
    wrap(inert(finding.message), "  "),
    ...frameOf(finding, (width) => PAINT[finding.severity]("^".repeat(width))),
    ...finding.related.flatMap((place) => [
      `  ${colors.dim(`${placeOf(place)}:`)} ${inert(place.message)}`,
      ...frameOf(place, (width) => colors.dim("-".repeat(width))),
    ]),
    ...finding.fixes.map(
      ({ title, safe, needsChoice }) =>
        `  ${colors.green(needsChoice ? "editor fix:" : safe ? "fix:" : "unsafe fix:")} ${inert(title)}`,
    ),
  ].join("\n");
}

function frame({ start, end }: Location, lines: LineIndex, mark: (width: number) => string): string[] {
  const line = lines.lineText(start.line);
  const from = start.column > FRAME_WIDTH - 20 ? start.column - 30 : 0;
  const shown = `${from > 0 ? "..." : ""}${line.slice(from, from + FRAME_WIDTH)}${line.length > from + FRAME_WIDTH ? "..." : ""}`;
  const before = widthOf(line.slice(from, start.column - 1)) + (from > 0 ? 3 : 0);
  const to = Math.min(end.line === start.line ? end.column - 1 : line.length, from + FRAME_WIDTH);
  const marked = widthOf(line.slice(start.column - 1, to));
  const gutter = (text: string): string => colors.dim(`${text.padStart(5)} |`);
  return [
    `${gutter(String(start.line))} ${inert(shown)}`,
    `${gutter("")} ${" ".repeat(before)}${mark(Math.max(1, marked))}`,
  ];
}
