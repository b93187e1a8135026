// Matches a task's plans at the base with today's, and says whether each is run.

import { basename } from "pathe";
import { groupBy, unique } from "../../base/collections.ts";
import { rowsOfPlan } from "../../framework/dataset.ts";
import type { Plan, Run } from "../../framework/plan.ts";
import { isBlocking } from "../../framework/problem.ts";
import { YAML_NAME } from "../../project/files/search.ts";
import { isRealFile } from "../../project/location.ts";
import { isSkippedTask, type TaskSubject } from "../../project/subject.ts";

/** A plan with its task. */
export interface Launch {
  readonly subject: TaskSubject;
  readonly plan: Plan;
  readonly loads: boolean;
}

export function launchesOf(subject: TaskSubject | undefined): Launch[] {
  if (!subject) return [];
  const isRefused = ({ refusals }: Pick<Plan, "refusals">): boolean => refusals.some(isBlocking);
  // A variant that is refused takes its siblings with it.
  const refused = subject.plans.filter((plan) => [subject, plan.run.experiment, plan].some(isRefused));
  return subject.plans.map((plan): Launch => {
    const loads = !refused.some(({ run, type }) => run === plan.run && type === plan.type);
    return { subject, plan, loads };
  });
}

/** Why coder-eval makes no rows of it; empty if it does. */
export function obstacleOf({ subject, loads }: Launch): string {
  return isSkippedTask(subject) ? "skip: true" : loads ? "" : "it does not load";
}

/** A task that none of the config's runs takes is resolved too, but nothing starts it. */
export function isRun(launch: Launch): boolean {
  const { subject, plan } = launch;
  return !obstacleOf(launch) && (plan.run.isDeclared || !subject.project.config.get("runs").value?.length);
}

export function rowsOf(launch: Launch): number {
  return isRun(launch) ? rowsOfPlan(launch.subject.rows, launch.plan) : 0;
}

/** One side is missing for a launch that came or went. */
export interface LaunchPair {
  readonly before?: Launch;
  readonly after?: Launch;
}

/** A launch keeps its identity when its run, its experiment or its variant is renamed or moved in the list. */
export function pairLaunches(before: readonly Launch[], after: readonly Launch[]): LaunchPair[] {
  const experimentOf = ({ run }: Plan): string => run.experiment.source.path;
  const idOf = ({ variant }: Plan): unknown => variant.get("variant_id").value;
  const typeOf = ({ type, harness }: Plan): unknown => type && harness;
  const identities: ((plan: Plan) => unknown[])[] = [
    (plan) => [experimentOf(plan), plan.run.name, idOf(plan), typeOf(plan), plan.run.overrides.map(({ path }) => path)],
    (plan) => [experimentOf(plan), idOf(plan), typeOf(plan)],
    (plan) => [experimentOf(plan), idOf(plan), plan.harness],
    (plan) => [plan.run.name ?? plan.run.experiment.view.get("experiment_id").value, idOf(plan), typeOf(plan)],
    (plan) => [plan.run.isDeclared && plan.run.id, plan.variant.origin.key, typeOf(plan)],
  ];
  const [gone, come] = [new Set(before), new Set(after)];
  const pairs: LaunchPair[] = [];
  for (const identityOf of identities) {
    const keyOf = ({ plan }: Launch): string => JSON.stringify([plan.run.os, identityOf(plan)]);
    const byKey = groupBy(gone, keyOf);
    for (const launch of come) {
      const twin = byKey.get(keyOf(launch))?.shift();
      if (twin && gone.delete(twin) && come.delete(launch)) pairs.push({ before: twin, after: launch });
    }
  }
  return [
    ...pairs,
    ...[...gone].map((launch) => ({ before: launch })),
    ...[...come].map((launch) => ({ after: launch })),
  ];
}

/** As `--run` names it. Empty for the packaged default without a name. */
export function nameOfRun({ name, experiment: { source } }: Run): string {
  return name ?? (isRealFile(source.path) ? basename(source.path).replace(YAML_NAME, "") : "");
}

/** Names some of a task's launches: `nightly`, and for a part of a run `nightly/short` or `nightly on codex`. */
export function namesOf(some: readonly Launch[]): string[] {
  const names = [...groupBy(some, ({ plan }) => plan.run)].flatMap(([run, own]) => {
    const [variants, types] = [unique(own.map(({ plan }) => plan.variant)), unique(own.map(({ plan }) => plan.type))];
    const isEveryVariant = variants.length === run.experiment.view.get("variants").items().length;
    return own.map(({ plan }) => {
      const variant = isEveryVariant ? "" : `/${plan.variant.get("variant_id").value}`;
      const harness = types.length === run.types.length ? "" : ` on ${plan.harness}`;
      return nameOfRun(run) ? nameOfRun(run) + variant + harness : harness && `the default${harness}`;
    });
  });
  return unique(names).filter(Boolean);
}
