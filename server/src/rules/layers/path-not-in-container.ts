import { join, relative } from "pathe";
import { dirname, isWithin } from "../../base/absolute-path.ts";
import { groupBy, memoized } from "../../base/collections.ts";
import { countOf } from "../../base/words.ts";
import { behaves } from "../../framework/behaviours.ts";
import { type Absence, CONTAINER_TASK_DIR, Container } from "../../framework/container.ts";
import { isDocker, type Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import { hooksOf } from "../inputs/commands.ts";
import { type HostPath, hostPathsOf, pathsOfHook, showPath } from "../inputs/host-paths.ts";
import { launchesOf, passesVariable } from "../inputs/launches.ts";
import { type Context, defineRule } from "../rule.ts";

/** What coder-eval itself puts beside the copy of the task's folder. */
const OWN_FOLDER = /^\/work(?:$|\/(?:task_dir|references|input|output|plugins)(?:$|\/))/;

interface Loss {
  readonly path: HostPath;
  /** The cause and what to do. Paths that share it are one finding. */
  readonly advice: string;
}

export const pathNotInContainer = defineRule({
  id: "path-not-in-container",
  severity: "error",
  summary: "Under docker, a command names a host path that no mount supplies.",
  docs: {
    why: "A container has the task's folder, the template folders and what `extra_mounts` lists. From 0.11.0 the task's folder is a lone copy, so `$TASK_DIR/..` is gone. A plugin's folder is mounted whole up to 0.12.7; in 0.12.8 all but its skills is hidden, and from 0.12.9 it is no longer at its host path. The task still loads, and then its hook or criterion fails.\n\nThe rule checks hooks, `run_command` and a judge's `files`, for paths under `$TASK_DIR` or under a variable that task-lint.yaml declares, also as `os.path.join(os.environ[...], ...)` in inline Python. `PYTHONPATH=$TASK_DIR/..` is a warning, since the modules may be found elsewhere. It is silent where a mount may supply the path.",
    bad: `
      sandbox: { driver: docker, docker: { env_passthrough_extra: [ROOT] } }
      agent: { plugins: [{ type: local, path: $ROOT }] }
      pre_run: [{ command: python3 $ROOT/scripts/seed.py }]
      # file: scripts/seed.py
      # file: task-lint.yaml
      variables: { ROOT: . }`,
    good: `
      sandbox:
        driver: docker
        docker: { env_passthrough_extra: [ROOT], extra_mounts: ["$ROOT/scripts:$ROOT/scripts:ro"] }
      agent: { plugins: [{ type: local, path: $ROOT }] }
      pre_run: [{ command: python3 $ROOT/scripts/seed.py }]
      # file: scripts/seed.py
      # file: task-lint.yaml
      variables: { ROOT: . }`,
    fix: "None: the message gives the mount, and whatever is mounted the agent can read too.",
  },
  on: {
    file(subject, context) {
      for (const plan of launchesOf(subject).filter(isDocker)) {
        const shared = subject.role === "task" ? sharedHooksOf(plan).flatMap(pathsOfSharedHook) : [];
        for (const paths of [hostPathsOf(subject), shared]) reportLosses(lossesOf(paths, plan, context), plan, context);
      }
    },
  },
});

function sharedHooksOf({ run }: Plan): Setting<string>[] {
  return hooksOf(run.experiment.view.get("defaults"));
}

const pathsOfSharedHook = memoized(pathsOfHook);

function reportLosses(losses: readonly Loss[], plan: Plan, { release, report }: Context<never>): void {
  for (const [{ path, advice }, ...others] of groupBy(losses, (loss) => loss.advice).values()) {
    const more = others.length > 0 ? ` and ${countOf(others.length, "more path")} of this file are` : " is";
    const mounts = plan.config.get("sandbox").get("docker").get("extra_mounts");
    report({
      at: path.at,
      within: path.span,
      // The modules that are imported may be found elsewhere.
      severity: [path, ...others.map((other) => other.path)].every(isParentOnPythonPath) ? "warning" : "error",
      message: `${showPath(path)}${more} not in the container (coder-eval ${release}): ${advice}`,
      assumes:
        path.variable === "TASK_DIR" && behaves(release, "task-dir-is-a-lone-copy")
          ? []
          : [{ that: "no experiment helps" }],
      related: [
        ...(mounts.isSet ? [{ at: mounts, message: "the mounts of this run" }] : []),
        ...others.map((other) => ({ at: other.path.at, message: `also names ${showPath(other.path)}` })),
      ],
    });
  }
}

function lossesOf(paths: readonly HostPath[], plan: Plan, context: Context<never>): Loss[] {
  const { subject } = context;
  const needed = paths.filter((path) => mayBeLost(path, context));
  if (needed.length === 0) return [];
  const taskFolder = subject.role === "task" ? dirname(subject.source.path) : undefined;
  const container = new Container(plan, taskFolder, subject.framework);
  return needed.flatMap((path) => {
    const advice =
      path.variable === "TASK_DIR"
        ? besideTask(path, container, plan, context)
        : underVariable(path, container, plan, context);
    return advice ? [{ path, advice }] : [];
  });
}

function mayBeLost({ variable, rest, use, criterion }: HostPath, { subject }: Context<never>): boolean {
  // A command that is meant to fail may be there to prove that the path is hidden.
  if (use === "optional" || criterion?.children?.get("expected_exit_code")?.value) return false;
  if (variable === "TASK_DIR") return rest.includes("/..");
  return variable !== "REFERENCE_DIR" && subject.framework.environment.variables.has(variable);
}

function isParentOnPythonPath({ at, span, variable, rest }: HostPath): boolean {
  if (variable !== "TASK_DIR" || !/^\/\.\.\/?$/.test(rest)) return false;
  return /\bPYTHONPATH=(?:\S*:)?"?$/.test(at.value?.slice(Math.max(0, span.start - 200), span.start) ?? "");
}

function besideTask(hostPath: HostPath, container: Container, plan: Plan, context: Context<never>): string | undefined {
  const { rest } = hostPath;
  const { release, reader, subject } = context;
  const advice = "Move it into the task's folder";
  if (!behaves(release, "task-dir-is-a-lone-copy")) {
    const isLost = container.lacks(reader.realPath(dirname(subject.source.path) + rest));
    return isLost && `only the task's own folder is mounted. ${advice}, or mount it at its host path.`;
  }
  const path = join(CONTAINER_TASK_DIR, rest);
  const mounts = plan.config.get("sandbox").get("docker").get("extra_mounts").value;
  const lacksModules = isParentOnPythonPath(hostPath) && mounts?.every((mount) => !mount.includes(":/work"));
  if ((OWN_FOLDER.test(path) && !lacksModules) || (!isWithin("/work", path) && !container.lacks(path)))
    return undefined;
  return `$TASK_DIR is a lone copy of the task's folder there. ${advice}, or name it through a variable whose folder is mounted.`;
}

function underVariable(
  { variable, rest, use }: HostPath,
  container: Container,
  plan: Plan,
  context: Context<never>,
): string | undefined {
  const { reader, subject } = context;
  // Without the variable no mount would help: that is for hook-variable-unset.
  if (!passesVariable(plan, variable)) return undefined;
  // The bare value may be no more than a label, and the container has it.
  if (rest === "" && use !== "read") return undefined;
  const root = reader.realPath(subject.framework.environment.variables.get(variable) ?? "/");
  const path = join(root, rest).replace(/(?<=.)\/$/, "");
  const absence = container.lacks(path);
  if (!absence) return undefined;
  const mount = mountFor(variable, root, path, absence, context);
  return `${CAUSES[absence.cause]}. Add ${mount} to sandbox.docker.extra_mounts; the agent can then read it too.`;
}

const CAUSES: Readonly<Record<Absence["cause"], string>> = {
  "not-mounted": "no mount supplies it",
  "plugin-moved": "a plugin is no longer mounted at its host path",
  masked: "all of a plugin but its skills is hidden",
};

/** The top folder under the variable, so that a script keeps what it imports. */
function mountFor(variable: string, root: string, path: string, absence: Absence, { release }: Context<never>): string {
  const names = relative(root, path).split("/");
  // Docker refuses a second mount on the very folder that is hidden, so this one lies a level deeper.
  const depth =
    absence.cause === "masked"
      ? relative(root, absence.masked).split("/").filter(Boolean).length + 1
      : names.lastIndexOf("..") + 2;
  const source = [`$${variable}`, ...names.slice(0, depth).filter(Boolean)].join("/");
  return `"${source}:${behaves(release, "mount-destination-expands") ? source : "<its absolute path>"}:ro"`;
}
