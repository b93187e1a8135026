import { groupBy, memoized } from "../../base/collections.ts";
import { LIMITS } from "../../base/limits.ts";
import { LineIndex } from "../../base/text.ts";
import { countOf } from "../../base/words.ts";
import { widthOf } from "../../features/text-layout.ts";
import { bySeverity, type Finding } from "../../lint/finding.ts";
import { isRealFile, type Location } from "../../project/location.ts";
import type { Workspace } from "../../project/workspace.ts";
import { RULE_IDS } from "../../rules/registry.ts";
import { colors, inert, placeOf, wrap } from "../terminal.ts";
import { label, oneLiner, PAINT } from "./concise.ts";
import { briefOf, digestOf } from "./digest.ts";
import type { Listing } from "./listing.ts";
import { summary } from "./summary.ts";

const CAUSES_PER_RULE = 3;
const PLACES_PER_WARNING = 2;
const FRAME_WIDTH = 92;
/** With more findings than this the report outgrows a screen, and opens with where to start. */
const MANY = 10;

export function pretty(listing: Listing, workspace: Workspace): string {
  const parts = [
    firstSteps(listing),
    ...findingBlocks(listing.findings, workspace, listing.level === "info" || Boolean(workspace.options.rules?.length)),
    infoDigest(listing),
    summary(listing),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function firstSteps({ findings, harnesses, guessesHarnesses }: Listing): string {
  const failing = findings.filter(({ severity }) => severity !== "info");
  if (failing.length <= MANY) return "";
  const errors = failing.filter(({ severity }) => severity === "error").length;
  const fixable = failing.filter(({ fixes }) => fixes.some(({ safe, needsChoice }) => safe && !needsChoice)).length;
  const differ = harnesses.length > 1 && !guessesHarnesses && failing.some(({ harnesses }) => harnesses.length > 0);
  const steps = [
    errors > 0 &&
      `Mend the ${countOf(errors, "error")}, which ${errors === 1 ? "fails" : "fail"} the build. Errors come first below.`,
    fixable > 0 && `task-lint --fix safely mends ${countOf(fixable, "finding")}.`,
    differ && "task-lint parity FOLDER --fair FILE writes an experiment that treats the harnesses alike.",
    "task-lint --rule ID names every place of one rule, and task-lint explain ID says why it matters.",
    "task-lint --update-baseline accepts what is left, so that only new findings show.",
  ];
  return [colors.bold("Where to start"), ...steps.filter(Boolean).map((step, index) => `  ${index + 1}. ${step}`)].join(
    "\n",
  );
}

function infoDigest({ unlisted, level, guessesHarnesses }: Listing): string {
  if (level !== "warning" || unlisted.length === 0) return "";
  const guess = "Nothing says which harnesses you run, so this info covers all of them. task-lint init declares yours.";
  return [
    `${colors.bold("Info, in brief")} (--level info lists it)`,
    ...digestOf(unlisted),
    ...(guessesHarnesses ? [guess] : []),
  ].join("\n");
}

/** Rule by rule, the most severe and the parity rules first. Findings with one cause and one remedy share a block. */
export function findingBlocks(findings: readonly Finding[], { reader }: Workspace, namesEveryPlace = false): string[] {
  const linesOf = memoized((file: string) => new LineIndex(reader.read(file, LIMITS.yamlBytes).text ?? ""));
  const ranks = new Map(RULE_IDS.map((id, index) => [id, index]));
  const rank = ({ rule }: Finding): number => ranks.get(rule) ?? ranks.size;
  const sorted = findings.toSorted(
    (left, right) => bySeverity(left.severity, right.severity) || rank(left) - rank(right),
  );
  return [...groupBy(sorted, ({ severity, rule }) => `${severity} ${rule}`).values()].flatMap((ofRule) => {
    const isInFull = namesEveryPlace || ofRule[0].severity === "error";
    const causeOf = (finding: Finding): string => (isInFull ? undefined : briefOf(finding)?.fact) ?? finding.message;
    const causes = [...groupBy(ofRule, causeOf).values()];
    const rest = causes.slice(CAUSES_PER_RULE).flat();
    return [
      ...causes
        .slice(0, CAUSES_PER_RULE)
        .map(([first, ...others]) => [block(first, linesOf), ...otherPlaces(others, isInFull)].join("\n")),
      ...(rest[0] ? [isInFull ? rest.map(oneLiner).join("\n") : `${label(rest[0])} ${howToSee(rest)}`] : []),
    ];
  });
}

function otherPlaces(others: readonly Finding[], isInFull: boolean): string[] {
  if (isInFull || others.length <= PLACES_PER_WARNING) return others.map((finding) => `  also at ${placeOf(finding)}`);
  return [`  also ${howToSee(others)}`];
}

function howToSee(findings: readonly Finding[]): string {
  const files = new Set(findings.map(({ file }) => file)).size;
  return `${findings.length} more in ${countOf(files, "file")}; --format concise lists them.`;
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
