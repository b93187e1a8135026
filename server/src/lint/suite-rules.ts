// Stage 4 of a lint: the rules that look at more than one file, and those on ignore comments.

import { dirname } from "../base/absolute-path.ts";
import { isNewer } from "../base/release.ts";
import { departsFromConfig } from "../project/flags.ts";
import { overrulesPin, projectOf } from "../project/governing.ts";
import { frameworkAt } from "../project/shared-layers.ts";
import type { Workspace } from "../project/workspace.ts";
import { restsOnRelease } from "../rules/any-release.ts";
import { unchangedIn } from "../rules/assumptions.ts";
import { dependsOnHarness, RULE_IDS, RULES } from "../rules/registry.ts";
import type { SuiteReport } from "../rules/rule.ts";
import type { IgnoreInput, SuiteScopes } from "../rules/scopes.ts";
import type { CheckedFiles } from "./check-selection.ts";
import type { Report, ReportsFrom } from "./finding.ts";
import type { UsedIgnores } from "./levels.ts";
import { ruleFailure, runRules } from "./run-rules.ts";
import { mayMissClash } from "./unchecked.ts";

/** What the rules of a scope say of the checked files and their configs, each report under the file that it lies in. */
export function runSuiteRules<S extends keyof SuiteScopes>(
  workspace: Workspace,
  { results }: CheckedFiles,
  scope: S,
  inputs: readonly SuiteScopes[S][],
): { reports: ReportsFrom[]; failures: string[] } {
  const reports: ReportsFrom[] = [];
  const failures: string[] = [];
  const heard = new Set(results.flatMap(({ file }) => [file, projectOf(workspace, file).configFile ?? file]));
  const isOn = (rule: string): boolean =>
    [...heard].some((file) => projectOf(workspace, file).levelOf(rule, file) !== "off");
  const rules = RULES.filter(({ id, on }) => on[scope] && isOn(id));
  runRules<SuiteReport>(rules, scope, inputs, {
    context: {},
    onReport(rule, { message, severity = rule.severity, related = [], fixes = [], assumes = [], ...rest }) {
      const { file } = rest.at;
      if (!heard.has(file)) return;
      const framework = frameworkAt(workspace, dirname(file));
      // A rule on the config tells for itself what a newer release may have changed.
      const isInDoubt =
        framework.newerVersion && restsOnRelease(rule.id) && file !== projectOf(workspace, file).configFile;
      const report: Report = {
        ...rest,
        rule: rule.id,
        severity,
        release: framework.release,
        says: { message },
        related: related.map(({ at, message }) => ({ ...at, message })),
        fixes,
        assumes: isInDoubt ? [...assumes, unchangedIn(framework)] : assumes,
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
  { selection, results, partlySeen }: CheckedFiles,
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
        !mayMissClash(workspace, selection, rule, file) &&
        (knowsHarnesses || !dependsOnHarness(rule));
      return { comment, knownRules, unused: canTell ? comment.rules.filter(isIdle) : [] };
    }),
  );
}
