// Which task of a clash gets the finding. It is decided here, so that all suite rules agree.

import { memoized } from "../base/collections.ts";
import { suppresses } from "../project/ignore-comments.ts";
import type { Workspace } from "../project/workspace.ts";
import type { Placed, SuiteContext } from "../rules/rule.ts";
import { checkFile, type FileResult } from "./check-file.ts";

export function blameFor(
  workspace: Workspace,
  checked: ReadonlyMap<string, FileResult>,
  rule: string,
): SuiteContext["blame"] {
  const isIgnored = memoized(({ at }: Placed): boolean => {
    const { ignores = [] } = checked.get(at.file) ?? checkFile(workspace, at.file) ?? {};
    return ignores.some((comment) => suppresses(comment, rule, at));
  });
  const isBlamedFor = (one: Placed, other: Placed): boolean => {
    // A task with an ignore comment takes the blame, so that its comment counts as used and silences the clash.
    if (isIgnored(one)) return other !== one;
    // Of two checked files the later one is blamed; an unchecked one was there first.
    return !isIgnored(other) && (!checked.has(other.at.file) || other.at.file < one.at.file);
  };
  return (alike, collide = () => true) =>
    alike.flatMap((one) => {
      const other = checked.has(one.at.file) && alike.find((each) => isBlamedFor(one, each) && collide(one, each));
      return other ? [[one, other]] : [];
    });
}
