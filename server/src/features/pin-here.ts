import { dirname } from "../base/absolute-path.ts";
import { yamlFilesIn } from "../project/discover.ts";
import type { Pin } from "../project/pin.ts";
import type { Workspace } from "../project/workspace.ts";

/** The pin for a command that names no file. A project's may lie below its config, beside the tasks. */
export function pinHere(workspace: Workspace): Pin {
  const { cwd } = workspace.options;
  const { root } = workspace.projectAt(cwd);
  const pin = workspace.pinAt(cwd);
  const files = pin.source === "assumed" && root ? yamlFilesIn(workspace, root) : [];
  return files.map((file) => workspace.pinAt(dirname(file))).find(({ source }) => source !== "assumed") ?? pin;
}
