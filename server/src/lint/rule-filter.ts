// What `--rule` does. Every rule still runs, so that cached results serve with and without the flag.

import { unique } from "../base/collections.ts";
import { UsageError } from "../base/errors.ts";
import { didYouMean, quoted } from "../base/words.ts";
import { projectOf } from "../project/governing.ts";
import type { Workspace } from "../project/workspace.ts";
import type { CheckedFiles } from "./check-selection.ts";

/** Whether `--rule` lets a rule's findings through. */
export function isReported({ options: { rules } }: Workspace, rule: string): boolean {
  return !rules?.length || rules.includes(rule);
}

/** A misspelt `--rule` would report nothing, and pass. */
export function refuseUnknownRules(workspace: Workspace, { results }: CheckedFiles): void {
  for (const rule of results.length > 0 ? (workspace.options.rules ?? []) : []) {
    const policies = unique(results.map(({ file }) => projectOf(workspace, file))).flatMap(
      (project) => project.policies,
    );
    const known = [...workspace.ruleIds, ...policies.map(({ id }) => id)];
    if (!known.includes(rule)) throw new UsageError(`There is no rule ${quoted(rule)}.${didYouMean(rule, known)}`);
  }
}
