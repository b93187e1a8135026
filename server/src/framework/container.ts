// What coder-eval mounts into the container of a docker plan.
import { isAbsolute, join } from "pathe";
import { isWithin } from "../base/absolute-path.ts";
import { behaves } from "./behaviours.ts";
import type { Place, PlanLayout } from "./layout.ts";
import { parseMount } from "./mounts.ts";
import { expandVariables } from "./paths.ts";
import { isDocker, type Plan } from "./plan.ts";
import { maskedFolderOver } from "./plugins.ts";

/** Where the copies of the task's folder and of the reference are, in the releases that make them. */
export const CONTAINER_TASK_DIR = "/work/task_dir";
export const CONTAINER_REFERENCE_DIR = "/work/references";

const OWN_FOLDER = /^\/work\/(?:input|output|plugins)(?:$|\/)/;

/** Why a path is not there. */
export type Absence = "not-staged" | "left-out" | "not-mounted" | "plugin-moved" | "masked" | "lone-copy" | "link";

interface Bind {
  readonly destination: string;
  /** Undefined for a place on the machine of the run. */
  readonly source: string | undefined;
  /** A copy leaves out links. In what coder-eval mounts by itself, it may hide all but the skills. */
  readonly how: "declared" | "copy" | "automatic";
}

export class Container {
  private readonly binds: Bind[] = [];
  private readonly plugins: (string | undefined)[];
  /** Something is mounted at a place that we do not know, and so may hold any host path. */
  private mayHoldAnything = false;

  constructor(
    private readonly layout: PlanLayout,
    moreMounts: readonly string[],
  ) {
    const { plan, taskFolder, referenceFolder, framework } = layout;
    const { release, reader } = framework;
    const sandbox = plan.config.get("sandbox");
    const start = behaves(release, "plugin-mount-from-task") ? taskFolder : plan.run.cwd;
    const plugins = plan.config.get("agent").get("plugins").value;
    this.plugins = plugins === undefined ? [undefined] : (plugins ?? []).map(({ path }) => this.resolve(path, start));
    if (behaves(release, "plugins-mounted-at-host-path"))
      for (const plugin of this.plugins) this.addAtHostPath(plugin, "automatic");
    if (behaves(release, "task-dir-is-a-lone-copy")) {
      this.binds.push({ destination: CONTAINER_TASK_DIR, source: taskFolder, how: "copy" });
      this.binds.push({ destination: CONTAINER_REFERENCE_DIR, source: referenceFolder, how: "copy" });
    } else {
      const file = plan.config.get("reference").get("file").value;
      this.addAtHostPath(taskFolder && reader.realPath(taskFolder), "declared");
      if (referenceFolder) this.addAtHostPath(reader.realPath(referenceFolder), "declared");
      if (file) this.addAtHostPath(this.resolve(`${file}/..`, taskFolder), "declared");
    }
    for (const source of sandbox.get("template_sources").value ?? [])
      if (source.type === "template_dir") this.addAtHostPath(this.resolve(source.path, undefined), "automatic");
    for (const spec of [...(sandbox.get("docker").get("extra_mounts").value ?? [""]), ...moreMounts])
      this.addMount(spec);
  }

  /** Undefined where the container may have the path. */
  locate(path: string): Place | undefined {
    const places = this.binds
      .filter(({ destination }) => isWithin(destination, path))
      .sort((left, right) => right.destination.length - left.destination.length)
      .map((bind) => this.locateIn(bind, path));
    if (places.some((place) => !place?.absence)) return places.find((place) => !place?.absence);
    // Docker also makes the folders above a mount.
    if (this.binds.some(({ destination }) => isWithin(path, destination))) return { isMadeFolder: true };
    if (isWithin("/work", path)) return OWN_FOLDER.test(path) ? undefined : (places[0] ?? { absence: "lone-copy" });
    if (this.mayHoldAnything) return undefined;
    const isInPlugin = this.plugins.some((folder) => folder && isWithin(folder, path));
    return places[0] ?? { absence: isInPlugin ? "plugin-moved" : "not-mounted" };
  }

  private locateIn({ destination, source, how }: Bind, path: string): Place | undefined {
    if (source === undefined) return undefined;
    const { release, reader } = this.layout.framework;
    const rest = path.slice(destination.length);
    if (how === "copy" && rest && reader.kind(source + rest) && this.hasLink(source, rest)) return { absence: "link" };
    if (how === "automatic" && behaves(release, "plugin-folders-masked") && maskedFolderOver(source, path, reader))
      return { absence: "masked" };
    return { source: source + rest };
  }

  private hasLink(folder: string, rest: string): boolean {
    const { reader } = this.layout.framework;
    return reader.realPath(folder + rest).toLowerCase() !== (reader.realPath(folder) + rest).toLowerCase();
  }

  private addAtHostPath(path: string | undefined, how: Bind["how"]): void {
    if (path === undefined) this.mayHoldAnything = true;
    else this.binds.push({ destination: path, source: path, how });
  }

  private addMount(spec: string): void {
    const { source = "", destination = "$" } = parseMount(spec) ?? {};
    const place = this.resolve(destination, undefined);
    const isInProject = !isAbsolute(source);
    if (place !== undefined)
      this.binds.push({
        destination: isAbsolute(destination) ? join(destination, ".") : place,
        source: isInProject ? this.resolve(source, this.layout.plan.run.cwd) : undefined,
        how: "declared",
      });
    // Such as ~/.aws or docker.sock: no suite lives there.
    if (/\.[^/]*\/?$/.test(destination)) return;
    // An absolute destination may be where the suite is on the machine of the run.
    const isSpeltOut = source === destination || !behaves(this.layout.framework.release, "mount-destination-expands");
    if (place === undefined || (isAbsolute(destination) && isSpeltOut)) this.mayHoldAnything = true;
  }

  private resolve(written: string, start: string | undefined): string | undefined {
    const { environment, reader } = this.layout.framework;
    const { text } = expandVariables(written, environment);
    if (/^~|\$/.test(text) || (!isAbsolute(text) && start === undefined)) return undefined;
    return reader.realPath(isAbsolute(text) ? text : join(start ?? "/", text));
  }
}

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
