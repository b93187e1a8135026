import { isAbsolute, join } from "pathe";
import { behaves } from "./behaviours.ts";
import type { Framework } from "./framework.ts";
import { parseMount } from "./mounts.ts";
import { expandVariables } from "./paths.ts";
import type { Plan } from "./plan.ts";
import { maskedFolderOver } from "./plugins.ts";

/** Where the copy of the task's folder is, in the releases that make one. */
export const CONTAINER_TASK_DIR = "/work/task_dir";

/** Why a container lacks a path. `masked` is a folder that a plugin's mount hides. */
export type Absence =
  { readonly cause: "not-mounted" | "plugin-moved" } | { readonly cause: "masked"; readonly masked: string };

/** The host folders that the container of a docker plan has under their own names. */
export class Container {
  /** Each is undefined where it lies in a place that we do not know, and so may hold anything. */
  private readonly declared: (string | undefined)[] = [];
  private readonly automatic: (string | undefined)[] = [];
  private readonly plugins: (string | undefined)[];

  constructor(
    { config, run }: Plan,
    taskFolder: string | undefined,
    private readonly framework: Framework,
  ) {
    const { release } = framework;
    const sandbox = config.get("sandbox");
    const start = behaves(release, "plugin-mount-from-task") ? taskFolder : run.cwd;
    const plugins = config.get("agent").get("plugins").value;
    this.plugins = plugins === undefined ? [undefined] : (plugins ?? []).map(({ path }) => this.locate(path, start));
    if (behaves(release, "plugins-mounted-at-host-path")) this.automatic.push(...this.plugins);
    if (!behaves(release, "task-dir-is-a-lone-copy")) this.declared.push(taskFolder);
    for (const source of sandbox.get("template_sources").value ?? [])
      if (source.type === "template_dir") this.automatic.push(this.locate(source.path, undefined));
    for (const spec of sandbox.get("docker").get("extra_mounts").value ?? [""]) this.addMount(spec);
  }

  /** Undefined where the container has the path, or may have it. */
  lacks(path: string): Absence | undefined {
    const reaches = (folder: string | undefined): boolean => folder === undefined || holds(folder, path);
    if (this.declared.some(reaches)) return undefined;
    const masks = this.automatic.filter(reaches).map((folder) => folder && this.maskOver(folder, path));
    const [masked] = masks;
    if (masks.includes(undefined)) return undefined;
    if (masked) return { cause: "masked", masked };
    return { cause: this.plugins.some((folder) => folder && holds(folder, path)) ? "plugin-moved" : "not-mounted" };
  }

  private maskOver(folder: string, path: string): string | undefined {
    const { release, reader } = this.framework;
    return behaves(release, "plugin-folders-masked") ? maskedFolderOver(folder, path, reader) : undefined;
  }

  private addMount(spec: string): void {
    const mount = parseMount(spec);
    if (!mount) {
      this.declared.push(undefined);
      return;
    }
    const { source, destination } = mount;
    const place = this.locate(destination, undefined);
    if (place !== undefined) this.declared.push(place);
    // Such as ~/.aws or docker.sock: no suite lives there.
    if (/\.[^/]*\/?$/.test(destination)) return;
    // An absolute destination may be where the suite is on the machine of the run.
    const isSpeltOut = source === destination || !behaves(this.framework.release, "mount-destination-expands");
    if (place === undefined || (isAbsolute(destination) && isSpeltOut)) this.declared.push(undefined);
  }

  private locate(written: string, start: string | undefined): string | undefined {
    const { text } = expandVariables(written, this.framework.environment);
    if (/^~|\$/.test(text) || (!isAbsolute(text) && start === undefined)) return undefined;
    return this.framework.reader.realPath(isAbsolute(text) ? text : join(start ?? "/", text));
  }
}

/** Docker also makes the folders above a mount. */
function holds(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`) || folder.startsWith(`${path}/`);
}
