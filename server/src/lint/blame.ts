// Which task of a clash gets the finding. It is decided here, so that all suite rules agree.

import { memoized } from "../base/collections.ts";
import { projectOf } from "../project/governing.ts";
import { suppresses } from "../project/ignore-comments.ts";
import type { Workspace } from "../project/workspace.ts";
import type { Placed, Rule, SuiteContext } from "../rules/rule.ts";
import { checkFile, type FileResult } from "./check-file.ts";
import { SEVERITIES } from "./finding.ts";

export function blameFor(
  workspace: Workspace,
  checked: ReadonlyMap<string, FileResult>,
  rule: Rule,
): SuiteContext["blame"] {
  const isIgnored = memoized(({ at }: Placed): boolean => {
    const { ignores = [] } = checked.get(at.file) ?? checkFile(workspace, at.file) ?? {};
    return ignores.some((comment) => suppresses(comment, rule.id, at));
  });
  const leniencyAt = memoized(({ at: { file } }: Placed): number =>
    [...SEVERITIES, "off"].indexOf(projectOf(workspace, file).levelOf(rule.id, file) ?? rule.severity),
  );
  const isBlamedFor = (one: Placed, other: Placed): boolean => {
    // A task with an ignore comment takes the blame, so that its comment counts as used and silences the clash.
    if (isIgnored(one)) return true;
    if (isIgnored(other)) return false;
    // The other task can take the blame only if it is being checked.
    if (!checked.has(other.at.file)) return true;
    // The file with the stricter level is blamed, or an override for the other would hide the clash. Of equals, the later one.
    return leniencyAt(one) === leniencyAt(other) ? other.at.file < one.at.file : leniencyAt(one) < leniencyAt(other);
  };
  return (alike, collide = () => true) =>
    alike.flatMap((one) => {
      if (!checked.has(one.at.file)) return [];
      const other = alike.find((each) => each !== one && isBlamedFor(one, each) && collide(one, each));
      return other ? [[one, other]] : [];
    });
}
