import { basename } from "pathe";
import type { FileReader } from "../../base/file-reader.ts";
import { isDocker, type Plan } from "../../framework/plan.ts";
import { mayBeStaged } from "../../framework/staging.ts";
import type { Subject } from "../../project/subject.ts";
import { perFile } from "../../project/subject.ts";

/** One plan for each run and variant. `--type` changes nothing but the agent's type, so the rest need no second look. */
export const launchesOf = perFile(({ plans }: Subject): Plan[] =>
  plans.filter(({ run, variant }, index) => run !== plans[index - 1]?.run || variant !== plans[index - 1]?.variant),
);

/** Whether a container would get this variable from the host. */
export function passesVariable({ config }: Plan, name: string): boolean {
  const docker = config.get("sandbox").get("docker");
  return [docker.get("env_passthrough"), docker.get("env_passthrough_extra")].some(
    ({ value }) => value?.includes(name) ?? true,
  );
}

/** An image of the project's own may have more programs and variables, also under a new tag of the stock name. */
export function usesStockImage(plan: Plan): boolean {
  if (!isDocker(plan)) return false;
  const docker = plan.config.get("sandbox").get("docker");
  const isStock = /^coder-eval-agent:(?:latest|[\d.]+)$/.test(docker.get("image").value ?? "");
  return isStock && docker.get("dockerfile_path").value === null;
}

/** False only where the agent certainly starts without this file or folder. */
export function mayStartWith(plan: Plan, path: string, reader: FileReader): boolean {
  const sandbox = plan.config.get("sandbox");
  const isFolderOfImage = isDocker(plan) && sandbox.get("docker").get("working_dir").value !== null;
  return isFolderOfImage || plan.config.get("pre_run").items().length > 0 || mayBeStaged(sandbox, path, reader);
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
