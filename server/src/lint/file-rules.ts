// Runs the rules and policies on one file, and turns what they say into plain reports.

import { cached, groupBy, memoized } from "../base/collections.ts";
import type { Origin, Source } from "../framework/origin.ts";
import { Setting } from "../framework/setting.ts";
import { locate } from "../project/location.ts";
import type { Project } from "../project/project.ts";
import { isSkippedTask, perFile, type Subject } from "../project/subject.ts";
import type { Workspace } from "../project/workspace.ts";
import { restsOnRelease } from "../rules/any-release.ts";
import { type Assumption, doubtOf, unchangedIn } from "../rules/assumptions.ts";
import { originOf } from "../rules/fix.ts";
import { commandsOf } from "../rules/inputs/commands.ts";
import { plansOf, speculativePlansOf } from "../rules/inputs/plans.ts";
import { refusalsOf } from "../rules/inputs/refusals.ts";
import { regexesOf } from "../rules/inputs/regexes.ts";
import { policiesOf } from "../rules/policy/policy.ts";
import { RULES } from "../rules/registry.ts";
import type { Check, FileReport, RuleReport } from "../rules/rule.ts";
import type { FileScopes } from "../rules/scopes.ts";
import { spanInScalar } from "../yaml/scalar-offsets.ts";
import type { Report } from "./finding.ts";
import { type Listener, ruleFailure, runRules } from "./run-rules.ts";

export interface RulesOutput {
  readonly reports: readonly Report[];
  /** What rules see in an experiment when no task is laid over it. It counts only if the experiment runs no real task. */
  readonly reportsWithoutTask: readonly Report[];
  /** One sentence for each rule that threw. */
  readonly failures: readonly string[];
}

export function runFileRules(subject: Subject, workspace: Workspace): RulesOutput {
  const { source, project, framework } = subject;
  const rules = rulesIn(project)(project.rulesOffIn(source.path).join());
  const [own, merged] = [new Set<Report>(), new Set<Report>()];
  let reports = own;
  const failures = new Set<string>();
  const listener: Listener<RuleReport<unknown>> = {
    context: { subject, release: framework.release, matrix: framework.matrix, reader: framework.reader },
    onReport(rule, report) {
      // The user cannot edit the packaged default.
      if (originOf(report.at).source.kind !== "packaged") reports.add(plainReport(rule, report, subject));
    },
    onThrow: (rule, error) => failures.add(ruleFailure(rule.id, source.path, error)),
  };
  const run = <S extends keyof FileScopes>(scope: S, inputs: readonly FileScopes[S][]): void =>
    runRules(rules, scope, inputs, listener);

  const refusals = groupBy(refusalsOf(subject, workspace), ({ plan }) => (plan ? "in a plan" : "alone"));
  run("refusal", refusals.get("alone") ?? []);
  run(subject.role, [subject]);
  run("criterion", criteriaOf(subject));
  run("regex", regexesOf(subject));
  run("command", commandsOf(subject));
  // The scopes from here on see merged values, which an experiment has only over a blank task.
  if (subject.role === "experiment") reports = merged;
  run("refusal", refusals.get("in a plan") ?? []);
  run("file", [subject]);
  run("plan", plansOf(subject));
  runRules(speculating(rules), "plan", speculativePlansOf(subject), listener);
  return {
    reports: [...own],
    reportsWithoutTask: [...merged].filter((each) => !own.has(each)),
    failures: [...failures],
  };
}

/** The rules and policies of a project, less those whose ids are given with commas between. Most files share one list. */
const rulesIn = memoized((project: Project) =>
  memoized((off: string) => [...RULES, ...policiesOf(project)].filter(({ id }) => !off.split(",").includes(id))),
);
const speculating = memoized((rules: readonly Check[]) => rules.filter(({ speculates }) => speculates));

function criteriaOf(task: Subject): FileScopes["criterion"][] {
  return task.role === "task" ? task.criteria.map(({ criterion, row }) => ({ criterion, row, task })) : [];
}

/** The plans of a task mostly repeat each other, and so do the tasks of an experiment. Equal reports become one object. */
const reportsInSharedFile = memoized((_: Source) => new Map<string, Report>());
const reportsOfSubject = perFile(() => new Map<string, Report>());

function plainReport(rule: Check, said: RuleReport<unknown>, subject: Subject): Report {
  const origin = originOf(said.at);
  const { harness, topic, effect, fixes = [], severity = rule.severity } = said;
  const report: Report = {
    rule: rule.id,
    at: locate(origin, spanOf(said, origin)),
    topic,
    severity,
    release: subject.framework.release,
    harness,
    says: "message" in said ? { message: said.message, advice: said.advice } : { data: said.data },
    related: (said.related ?? []).map(({ at, message }) => ({ message, ...locate(originOf(at)) })),
    fixes,
    effect,
    assumes: assumptionsOf(rule, said, subject),
  };
  const isShared =
    origin.source !== subject.source &&
    report.related.length === 0 &&
    fixes.every(({ operations }) => operations.every(({ file }) => file === origin.source.path));
  return cached(
    isShared ? reportsInSharedFile(origin.source) : reportsOfSubject(subject),
    JSON.stringify(report),
    () => report,
  );
}

/** Those that the rule lists, and those that no rule should have to think of. */
function assumptionsOf(
  rule: Check,
  { assumes = [], harness, restsOn, related = [] }: FileReport,
  subject: Subject,
): Assumption[] {
  const all = [...assumes];
  if (rule.speculates && harness !== undefined && !subject.plans.some((plan) => plan.harness === harness))
    all.push({ that: "this harness is used" });
  const { framework } = subject;
  // A rule that reports what coder-eval refuses tells this for each refusal.
  if (framework.newerVersion && restsOnRelease(rule.id) && !rule.on.refusal) all.push(unchangedIn(framework));
  if (restsOn?.evidence.grade === "read") all.push({ that: "the source was read right" });
  if (!rule.isLoadRule && isSkippedTask(subject)) all.push({ that: "the task runs" });
  if (related.some(({ at }) => originOf(at).source.kind === "packaged")) all.push({ that: "the packaged value stays" });
  const knowsExperiments = subject.role === "experiment" || subject.plans.some(({ run }) => run.isDeclared);
  return knowsExperiments ? all.filter((each) => !doubtOf(each).needsExperiments) : all;
}

function spanOf({ at, span, within }: FileReport, { node, source }: Origin): FileReport["span"] {
  if (!within || node?.kind !== "scalar") return span;
  // A text that a dataset row has changed no longer lines up with the file.
  const isAsWritten = !(at instanceof Setting) || at.value === node.datum.value;
  return isAsWritten ? spanInScalar(source.text, node, within) : undefined;
}
