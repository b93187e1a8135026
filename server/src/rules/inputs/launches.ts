import { cached, uniqueBy } from "../../base/collections.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Subject } from "../../project/subject.ts";
import type { FileReport } from "../rule.ts";

const launches = new WeakMap<Subject, Plan[]>();

/** One plan for each run and variant. `--type` changes nothing but the agent's type, so the rest need no second look. */
export function launchesOf(subject: Subject): Plan[] {
  return cached(launches, subject, () =>
    uniqueBy(subject.plans, ({ variant, run }) => `${run.id} ${variant.origin.key}`),
  );
}

export function isDocker({ config }: Plan): boolean {
  return config.get("sandbox").get("driver").value === "docker";
}

/** Whether a container would get this variable from the host. */
export function passesVariable({ config }: Plan, name: string): boolean {
  const docker = config.get("sandbox").get("docker");
  return [docker.get("env_passthrough"), docker.get("env_passthrough_extra")].some(
    ({ value }) => value?.includes(name) ?? true,
  );
}

/** For a finding that an experiment could undo. Where the runs are not known, the engine then lowers it. */
export function unlessAnExperimentHelps({ run }: Plan): NonNullable<FileReport["related"]> {
  const { source } = run.experiment;
  return source.kind === "packaged" ? [{ at: source.root, message: "checked without an experiment" }] : [];
}
