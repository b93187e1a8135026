import { groupBy } from "../../base/collections.ts";
import type { Workspace } from "../../project/workspace.ts";
import { candidatesOf, entryOf } from "../baseline/candidates.ts";
import { match } from "../baseline/match.ts";
import type { Finding } from "../finding.ts";
import { hasChanged, type Past } from "./past.ts";

/** Those of today's findings that would be reported if the base's were a baseline, with its files under today's names. */
export function newFindings(
  findings: readonly Finding[],
  earlier: readonly Finding[],
  now: Workspace,
  past: Past,
): Set<Finding> {
  const [fresh, unused] = [new Set(findings), new Set(earlier)];
  // Most findings lie in files that have not changed. Their place tells them apart, without a parse of the file.
  const placeOf = ({ file, rule, start, severity, harnesses, atEachKey }: Finding): string =>
    [file, rule, start.line, start.column, severity, harnesses, atEachKey?.length].join("\0");
  for (const keyOf of [(finding: Finding) => placeOf(finding) + finding.message, placeOf]) {
    const unmoved = groupBy(
      [...unused].filter(({ file }) => !hasChanged(now, past, file)),
      keyOf,
    );
    for (const finding of fresh) {
      const twin = unmoved.get(keyOf(finding))?.pop();
      if (twin && unused.delete(twin)) fresh.delete(finding);
    }
  }
  const laterNames = new Map([...past.formerNames].map(([later, former]) => [former, later]));
  const laterName = (file: string): string => laterNames.get(file) ?? file;
  const rules = new Set([...fresh].map(({ rule }) => rule));
  const relevant = [...unused].filter(({ rule }) => rules.has(rule));
  const entries = candidatesOf(relevant, past.workspace.reader).map((candidate) => ({
    ...entryOf(candidate, ""),
    file: laterName(candidate.file),
  }));
  return new Set(match(candidatesOf([...fresh], now.reader), entries).fresh.map(({ finding }) => finding));
}
