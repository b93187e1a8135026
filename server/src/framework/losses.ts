// What a command needs and does not find: a path or a module that only the container lacks, or a module that is gone.
import { basename } from "pathe";
import { dirname, isWithin } from "../base/absolute-path.ts";
import { LIMITS } from "../base/limits.ts";
import { isPopular, topOf } from "../syntax/python/imports.ts";
import type { Command, HostPath } from "./commands.ts";
import { type Absence, passesVariable } from "./container.ts";
import { type Lookup, type Trace, traceOf, tracesOf } from "./imports.ts";
import { type PlanLayout, SANDBOX } from "./layout.ts";
import { pathIn } from "./needs.ts";

export interface ImportFault {
  readonly trace: Trace;
  /** As it goes without a container. */
  readonly lookup: Lookup;
  /**
   * - `lost`: only the container lacks it.
   * - `gone`: it can only be a module of the project, and is not there.
   * - `suspect`: the script adds a folder that gives it nothing, and then imports this.
   */
  readonly fault: "lost" | "gone" | "suspect";
}

/** Undefined where the container has the path or may have it, and where the command can do without. */
export function whyLost(path: HostPath, layout: PlanLayout): Absence | undefined {
  const { variable, rest, use, criterion } = path;
  if (!layout.isContainer || use === "optional" || mustFail(criterion)) return undefined;
  // The bare value may be no more than a label, and the container has it.
  if (rest === "" && use !== "read") return undefined;
  const place = pathIn(layout, path);
  // The folder above the copy exists, and has none of the modules that lie above the task.
  if (variable === "TASK_DIR" && place === "/work") return isOnPythonPath(path) ? "lone-copy" : undefined;
  const absence = place === undefined ? undefined : layout.locate(place)?.absence;
  return absence === "not-mounted" && layout.variable(variable, path.phase)?.startsWith("/work/")
    ? "lone-copy"
    : absence;
}

export function isOnPythonPath({ at, span }: HostPath): boolean {
  return /\bPYTHONPATH=(?:\S*:)?"?$/.test(at.value?.slice(Math.max(0, span.start - 200), span.start) ?? "");
}

/** A command that is meant to fail may be there to prove that something is hidden. */
function mustFail(criterion: HostPath["criterion"]): boolean {
  return Boolean(criterion?.children?.get("expected_exit_code")?.value);
}

/** At most one for each program that the command starts, since Python stops at the first. */
export function importFaultsOf(command: Command, layout: PlanLayout): ImportFault[] {
  if (mustFail(command.criterion)) return [];
  return tracesOf(command, layout).flatMap((trace): ImportFault | [] => {
    const absent = trace.lookups.filter(
      ({ outcome, isCertain }) => isCertain && (outcome === "absent" || outcome === "unwritten"),
    );
    if (absent.length === 0 && !(trace.hasStopped && layout.isContainer)) return [];
    const onHost = layout.isContainer ? traceOf(trace.launch, command.phase, layout.onHost) : trace;
    const isAmong = (some: readonly Lookup[], { module }: Lookup): boolean =>
      some.some((other) => `${nameOf(module)}.`.startsWith(`${nameOf(other.module)}.`));
    for (const lookup of onHost.lookups.filter(({ isCertain }) => isCertain)) {
      // A script may stop for another reason before it imports what it does have.
      const isOwn = lookup.file && layout.taskFolder && isWithin(layout.taskFolder, lookup.file);
      const isUnreached =
        trace.hasStopped && !isOwn && !trace.lookups.some(({ module }) => nameOf(module) === nameOf(lookup.module));
      if (!isUnreached && !isAmong(absent, lookup)) continue;
      const fault = lookup.file ? "lost" : lookup.outcome === "absent" && whyMissed(lookup, onHost, layout.onHost);
      if (fault && !mayBeInstalled(lookup, command.text.slice(0, trace.launch.span.start), layout))
        return { trace: onHost, lookup: fault === "lost" ? innermost(lookup, onHost) : lookup, fault };
    }
    return [];
  });
}

/** Of `import a.b`, Python looks for a first, and the author thinks of a.b. */
function innermost(lookup: Lookup, { lookups }: Trace): Lookup {
  return (
    lookups.find(({ module, importer }) => importer === lookup.importer && module.startsWith(`${lookup.module}.`)) ??
    lookup
  );
}

/** The same in every layout, also for a module that is loaded by its path. */
function nameOf(module: string): string {
  return basename(module);
}

function whyMissed(lookup: Lookup, { lookups }: Trace, layout: PlanLayout): "gone" | "suspect" | undefined {
  const { module, importer, packageFolders, added } = lookup;
  const namesIn = (folder: string): string[] => {
    const source = layout.locate(folder)?.source;
    return source ? layout.framework.reader.list(source).map(({ name }) => name) : [];
  };
  // script-missing reports a path that the command itself names.
  if (module.includes("/")) return importer && !module.startsWith(SANDBOX) ? "gone" : undefined;
  const names = (packageFolders ?? added).flatMap(namesIn);
  const isCompiled = names.some(
    (name) => name.startsWith(`${module.replace(/.*\./, "")}.`) && /\.(?:so|py[cdx])$/.test(name),
  );
  if (isCompiled || isPopular(module)) return undefined;
  // No package on PyPI has a name that starts so.
  const isPrivate = /^(?:\.|_[a-z])/.test(module);
  // A folder without Python in it only shares its name with an installed package.
  if (packageFolders) return isPrivate || names.some((name) => name.endsWith(".py")) ? "gone" : undefined;
  if (isPrivate) return importer ? "gone" : undefined;
  const idle = added.filter((folder) => !lookups.some(({ root }) => root === folder));
  if (idle.length === 0) return undefined;
  // The script's own folder is often added for no reason.
  return idle.some((folder) => layout.kind(folder) === null && folder !== dirname(importer ?? "")) ? "gone" : "suspect";
}

/** The task, its Dockerfile or the start of the command installs something of that name, or gives Python more folders. */
function mayBeInstalled({ module }: Lookup, opening: string, { plan, framework, isContainer }: PlanLayout): boolean {
  const sandbox = plan.config.get("sandbox");
  const dockerfile = isContainer && sandbox.get("docker").get("dockerfile_path").value;
  const texts = [
    ...(sandbox.get("python").get("env_packages").value ?? []),
    ...(plan.config.get("pre_run").value ?? [])
      .map(({ command }) => command)
      .filter((text) => /\b(?:pip3?|uv) /.test(text)),
    (dockerfile && framework.reader.read(dockerfile, LIMITS.scriptBytes).text) || "",
  ];
  const plain = (text: string): string => text.toLowerCase().replaceAll("-", "_");
  const name = plain(topOf(nameOf(module)));
  const isNamedIn = (text: string): boolean => name !== "" && plain(text).includes(name);
  return (
    texts.some((text) => isNamedIn(text) || text.includes("PYTHONPATH")) ||
    (opening.match(/\b(?:pip3?|uv|cp|ln) [^;&|\n]*/g) ?? []).some(isNamedIn) ||
    (isContainer && passesVariable(plan, "PYTHONPATH") && !framework.environment.variables.has("PYTHONPATH"))
  );
}
