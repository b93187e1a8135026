// An upgrade changes the same few things in hundreds of files, so its report says each fact once, with a count.
import { groupBy } from "../../base/collections.ts";
import { countOf } from "../../base/words.ts";
import { bySeverity, type Finding } from "../../lint/finding.ts";
import type { Workspace } from "../../project/workspace.ts";
import { placeOf } from "../terminal.ts";
import { briefOf } from "./digest.ts";
import { findingBlocks } from "./pretty.ts";

const MAX_PLACES = 5;

export interface Fact {
  /** The findings that say it at its highest level. */
  readonly alike: readonly [Finding, ...Finding[]];
  /** Those at a lower one, as in a task that is skipped. */
  readonly milder: readonly Finding[];
}

/** The gravest and widest first. An error that is no break is kept apart from one that is. */
export function factsOf(findings: readonly Finding[], isBreak: (finding: Finding) => boolean): Fact[] {
  const keyOf = (finding: Finding): string => {
    // Messages that differ only in a number, such as a task's own limit, are one fact.
    const fact = briefOf(finding)?.fact ?? finding.message.replace(/\b\d+\b/g, "0");
    return `${finding.rule} ${finding.severity === "error" && !isBreak(finding)} ${fact}`;
  };
  const gravestFirst = findings.toSorted((left, right) => bySeverity(left.severity, right.severity));
  return [...groupBy(gravestFirst, keyOf).values()]
    .map(
      ([first, ...others]): Fact => ({
        alike: [first, ...others.filter(({ severity }) => severity === first.severity)],
        milder: others.filter(({ severity }) => severity !== first.severity),
      }),
    )
    .sort(
      ({ alike: left }, { alike: right }) =>
        bySeverity(left[0].severity, right[0].severity) || right.length - left.length,
    );
}

/** Its first place in full, and then the other places or their count. */
export function blockOf({ alike, milder }: Fact, workspace: Workspace): string {
  const [first, ...others] = alike;
  const files = countOf(new Set(alike.map(({ file }) => file)).size, "file");
  const fixable = alike.filter(({ fixes }) => fixes.some(({ needsChoice }) => !needsChoice)).length;
  const counts = [
    `${alike.length} like this in ${files}`,
    ...(fixable > 0 ? [`${fixable} with a fix`] : []),
    ...[...groupBy(milder, ({ severity }) => severity)].map(([level, some]) => `and ${some.length} more as ${level}`),
  ];
  const rest =
    others.length + milder.length < MAX_PLACES
      ? [
          ...others.map((other) => `  also at ${placeOf(other)}`),
          ...milder.map((other) => `  also at ${placeOf(other)}, as ${other.severity}`),
        ]
      : [`  ${counts.join(", ")}; --format concise lists them.`];
  return [...findingBlocks([first], workspace), ...rest].join("\n");
}
