// Stage 4 of a lint: the rules that look at more than one file. Those on ignore comments run here too, after stage 5.

import { dirname } from "../base/absolute-path.ts";
import { isNewer } from "../base/release.ts";
import { departsFromConfig } from "../project/flags.ts";
import { overrulesPin, projectOf } from "../project/governing.ts";
import { frameworkAt } from "../project/shared-layers.ts";
import type { Workspace } from "../project/workspace.ts";
import { restsOnRelease } from "../rules/any-release.ts";
import { unchangedIn } from "../rules/assumptions.ts";
import { dependsOnHarness, RULE_IDS, RULES } from "../rules/registry.ts";
import type { Rule, SuiteReport } from "../rules/rule.ts";
import type { IgnoreInput, SuiteScopes } from "../rules/scopes.ts";
import { blameFor } from "./blame.ts";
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
  const checked = new Map(results.map((result) => [result.file, result]));
  const reportable = new Set(results.flatMap(({ file }) => [file, projectOf(workspace, file).configFile ?? file]));
  const isOn = (rule: string): boolean =>
    [...reportable].some((file) => projectOf(workspace, file).levelOf(rule, file) !== "off");
  // One rule at a time, because the blame depends on which rule an ignore comment names.
  for (const rule of RULES.filter(({ id, on }) => on[scope] && isOn(id)))
    runRules<SuiteReport>([rule], scope, inputs, {
      context: { blame: blameFor(workspace, checked, rule) },
      onReport(_, said) {
        const { file } = said.at;
        if (reportable.has(file)) reports.push({ file, reports: [plainReport(workspace, rule, said)] });
      },
      onThrow: (_, error) => failures.push(ruleFailure(rule.id, "the suite", error)),
    });
  return { reports, failures };
}

function plainReport(workspace: Workspace, rule: Rule, said: SuiteReport): Report {
  const { message, severity = rule.severity, related = [], fixes = [], assumes = [], ...rest } = said;
  const { file } = rest.at;
  const framework = frameworkAt(workspace, dirname(file));
  // A rule on the config tells for itself what a newer release may have changed.
  const isInDoubt = framework.newerVersion && restsOnRelease(rule.id) && file !== projectOf(workspace, file).configFile;
  return {
    ...rest,
    rule: rule.id,
    severity,
    release: framework.release,
    says: { message },
    related: related.map(({ at, message }) => ({ ...at, message })),
    fixes,
    assumes: isInDoubt ? [...assumes, unchangedIn(framework)] : assumes,
  };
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
