import { basename, join } from "pathe";
import { PlanLayout, SANDBOX } from "../../framework/layout.ts";
import { launchesAmong, type Plan } from "../../framework/plan.ts";
import { perFile, type Subject } from "../../project/subject.ts";

export const launchesOf = perFile(({ plans }: Subject): Plan[] => launchesAmong(plans));

/** False only where the agent certainly starts without this file or folder, and no template has it under an ignored name. */
export function mayStartWith(plan: Plan, path: string, { framework }: Subject): boolean {
  const { absence } = new PlanLayout(plan, undefined, framework).locate(SANDBOX + join("/", path, ".")) ?? {};
  return absence !== "not-staged" || plan.config.get("pre_run").items().length > 0;
}

/** For a message on what holds in one run of several: ` under nightly.yaml`. */
export function underExperiment({ run }: Plan): string {
  const { kind, path } = run.experiment.source;
  return kind === "packaged" ? "" : ` under ${basename(path)}`;
}

/** A key that seems to be missing may be misspelt, misplaced or on a line that does not parse: a fault that is reported already. */
export function mayLackAKey({ refusals }: Subject): boolean {
  return refusals.some(
    ({ kind, suggestion }) =>
      kind === "yaml-syntax" || kind === "misplaced-key" || (kind === "unknown-key" && suggestion),
  );
}
