// Stage 4 of a lint: the rules that look at more than one file, and those on ignore comments.

import { dirname } from "../base/absolute-path.ts";
import { isNewer } from "../base/release.ts";
import { departsFromConfig } from "../project/flags.ts";
import { overrulesPin, pinAt, projectOf } from "../project/governing.ts";
import type { Workspace } from "../project/workspace.ts";
import { restsOnRelease } from "../rules/any-release.ts";
import { dependsOnHarness, RULE_IDS, RULES } from "../rules/registry.ts";
import type { SuiteReport } from "../rules/rule.ts";
import type { IgnoreInput, SuiteScopes } from "../rules/scopes.ts";
import type { CheckedFiles } from "./check-selection.ts";
import type { Report, ReportsFrom } from "./finding.ts";
import type { UsedIgnores } from "./levels.ts";
import { ruleFailure, runRules, visitorsOf } from "./run-rules.ts";

/** What the rules of a scope say, each report under the file that it lies in. */
export function runSuiteRules<S extends keyof SuiteScopes>(
  workspace: Workspace,
  scope: S,
  inputs: readonly SuiteScopes[S][],
): { reports: ReportsFrom[]; failures: string[] } {
  const reports: ReportsFrom[] = [];
  const failures: string[] = [];
  runRules<SuiteReport>(visitorsOf(RULES).get(scope) ?? [], inputs, {
    context: {},
    onReport(rule, { message, severity = rule.severity, related = [], fixes = [], assumes = [], ...rest }) {
      const { file } = rest.at;
      const report: Report = {
        ...rest,
        rule: rule.id,
        severity,
        release: pinAt(workspace, dirname(file)).release,
        says: { message },
        related: related.map(({ at, message }) => ({ ...at, message })),
        fixes,
        assumes,
      };
      reports.push({ file, reports: [report] });
    },
    onThrow: (rule, error) => failures.push(ruleFailure(rule.id, "the suite", error)),
  });
  return { reports, failures };
}

/** Each ignore comment of the checked files, with the rules for which it has certainly suppressed nothing. */
export function ignoreInputsOf(
  workspace: Workspace,
  { results, partlySeen }: CheckedFiles,
  used: UsedIgnores,
): IgnoreInput[] {
  return results.flatMap(({ file, ignores, knowsHarnesses, pin }) =>
    ignores.map((comment) => {
      const project = projectOf(workspace, file);
      const knownRules = [...RULE_IDS, ...project.policies.map(({ id }) => id)];
      const canTell =
        comment.covers &&
        !partlySeen.has(file) &&
        !departsFromConfig(workspace.options, project) &&
        !overrulesPin(workspace, dirname(file));
      const isIdle = (rule: string): boolean =>
        knownRules.includes(rule) &&
        project.levelOf(rule, file) !== "off" &&
        !used.get(comment)?.has(rule) &&
        !(isNewer(pin) && restsOnRelease(rule)) &&
        (knowsHarnesses || !dependsOnHarness(rule));
      return { comment, knownRules, unused: canTell ? comment.rules.filter(isIdle) : [] };
    }),
  );
}
