import { dirname } from "../base/absolute-path.ts";
import { yamlFilesIn } from "../project/files/suite-files.ts";
import { pinAt, projectAt } from "../project/governing.ts";
import type { Pin } from "../project/pin.ts";
import type { Workspace } from "../project/workspace.ts";

/** The pin for a command that names no file. A project's may lie below its config, beside the tasks. */
export function pinHere(workspace: Workspace): Pin {
  const { cwd } = workspace.options;
  const { root } = projectAt(workspace, cwd);
  const pin = pinAt(workspace, cwd);
  const files = !isDeclared(pin) && root ? yamlFilesIn(workspace, root) : [];
  return files.map((file) => pinAt(workspace, dirname(file))).find(isDeclared) ?? pin;
}

function isDeclared({ source, file, releaseFile }: Pin): boolean {
  return source === "flag" || (source === "file" && file !== releaseFile?.path);
}
