import { listOf } from "../../../base/words.ts";
import type { Sandbox } from "../../../framework/fields/sandbox.ts";
import { isDocker, type Plan } from "../../../framework/plan.ts";
import type { Setting } from "../../../framework/setting.ts";
import type { Subject } from "../../../project/subject.ts";
import { choice, remove, rename, unsafe } from "../../fix.ts";
import type { Context } from "../../rule.ts";
import { ownSettings, plansWith, reportIfIdle } from "./own-settings.ts";

const CONTAINER_LIMITS = ["max_memory_mb", "max_cpus", "max_pids"];
/** A harness also takes keys that the built-in list does not have. */
const ANY_CREDENTIAL = /API_KEY|ACCESS_KEY|AUTH_TOKEN|CREDENTIALS/;

/** `sandbox.docker` and `sandbox.limits`. */
export function checkContainer(subject: Subject, context: Context<never>): void {
  for (const sandbox of ownSettings<Sandbox>(subject, "sandbox")) {
    if (sandbox.children?.has("limits")) checkLimits(sandbox, context);
    if (!sandbox.children?.has("docker")) continue;
    const docker = sandbox.get("docker");
    const changed = docker
      .entries()
      .filter(([key]) => differsFromDefault(docker, key))
      .map(([key]) => key);
    if (changed.length === 0) continue;
    const effect = changed.includes("network") ? " The agent has the host's network." : "";
    reportUnderTempdir(docker, `sandbox.docker (${listOf(changed)})`, effect, sandbox, context);
    if (plansWith(docker, subject).some(isDocker)) checkDocker(docker, changed, context);
  }
}

function differsFromDefault(block: Setting, key: string): boolean {
  const { value } = block.child(key);
  const fallback = block.typing && block.fieldOf(key)?.fallback?.(block.typing.release);
  return value !== undefined && value !== null && JSON.stringify(value) !== JSON.stringify(fallback);
}

function reportUnderTempdir(
  at: Setting,
  what: string,
  effect: string,
  sandbox: Setting<Sandbox>,
  context: Context<never>,
): void {
  const driver = sandbox.get("driver");
  const message = `Under the tempdir driver nothing reads ${what}.${effect} Set driver: docker, or remove it.`;
  // The task's own choice of driver is above any experiment's defaults.
  const isCertain = driver.isWritten && context.subject.role === "task";
  reportIfIdle(
    { at, message, isCertain },
    ({ config }) => config.get("sandbox").get("driver").value === "tempdir",
    context,
  );
}

function checkLimits(sandbox: Setting<Sandbox>, context: Context<never>): void {
  const { subject, report } = context;
  const limits = sandbox.get("limits");
  const unused = CONTAINER_LIMITS.filter((key) => differsFromDefault(limits, key));
  if (unused[0]) reportUnderTempdir(limits.child(unused[0]), listOf(unused, "or"), "", sandbox, context);
  const [disk, timeout] = [limits.get("max_disk_mb"), limits.get("timeout")];
  if (disk.value) {
    const message = "Nothing in coder-eval reads max_disk_mb, so the disk is not limited.";
    report({ at: disk, message, fixes: [unsafe("Remove max_disk_mb", remove(disk))] });
  }
  if (!timeout.isWritten || !differsFromDefault(limits, "timeout")) return;
  const message =
    "limits.timeout bounds only uipath_eval criteria. A run_command has its own timeout, and the task has run_limits.task_timeout.";
  const hasNoEval = ({ config }: Plan): boolean =>
    config
      .get("success_criteria")
      .items()
      .every((criterion) => criterion.value && !criterion.as("uipath_eval"));
  const fixes = [choice("Remove limits.timeout", "it may be meant as another timeout", remove(timeout))];
  reportIfIdle({ at: timeout, message, fixes, isCertain: subject.role === "task" }, hasNoEval, context);
}

function checkDocker(docker: Setting<Sandbox["docker"]>, changed: readonly string[], context: Context<never>): void {
  const dockerfileOf = ({ config }: Plan): Setting => config.get("sandbox").get("docker").get("dockerfile_path");
  if (changed.includes("image")) {
    const message =
      "The image is built from dockerfile_path, so this one is not used. Name it in the Dockerfile's FROM line.";
    reportIfIdle({ at: docker.get("image"), message, isCertain: true }, (plan) => dockerfileOf(plan).isSet, context);
  }
  if (changed.includes("build")) {
    const message = "Nothing is built without dockerfile_path, so these options are not used.";
    reportIfIdle({ at: docker.get("build"), message }, (plan) => dockerfileOf(plan).value === null, context);
  }
  if (!changed.includes("env_passthrough")) return;
  const [at, extra] = [docker.get("env_passthrough"), docker.get("env_passthrough_extra")];
  const builtIn = docker.fieldOf("env_passthrough")?.fallback?.(context.release) as string[];
  const lacksKeys = ({ config, harness }: Plan): boolean => {
    const names = [
      ...(at.value ?? []),
      ...(config.get("sandbox").get("docker").get("env_passthrough_extra").value ?? []),
    ];
    return (
      context.matrix.agents.includes(harness ?? "") &&
      !names.some((name) => ANY_CREDENTIAL.test(name) || (/KEY|TOKEN/.test(name) && builtIn.includes(name)))
    );
  };
  const message =
    "env_passthrough replaces the built-in list, so no API key reaches the container. To add names, use env_passthrough_extra.";
  // An empty list adds no names: it is there to keep the host's keys out.
  const fixes =
    extra.isWritten || at.items().length === 0
      ? []
      : [
          choice(
            "Rename to env_passthrough_extra",
            "the host's API keys would reach the container",
            rename(at, "env_passthrough_extra"),
          ),
        ];
  reportIfIdle({ at, message, fixes, isCertain: true }, lacksKeys, context);
}
