// Which folder of the project a plugin's path names.
import { isAbsolute } from "pathe";
import { dirname } from "../base/absolute-path.ts";
import { behaves } from "./behaviours.ts";
import type { Framework } from "./framework.ts";
import { projectPath } from "./mounts.ts";
import type { Source } from "./origin.ts";
import { isDocker, type Plan } from "./plan.ts";
import { type Plugin, pluginAt } from "./plugins.ts";

/** The task or experiment that a plan is of. A `Subject` is one. */
export interface Holder {
  readonly source: Source;
  readonly framework: Framework;
  readonly project: { readonly root: string | undefined };
}

/** Whether a relative path starts at the task's file, and not where coder-eval is started. */
export function startsAtTask(plan: Plan, { framework }: Holder): boolean {
  return isDocker(plan) && behaves(framework.release, "docker-plugin-path-from-task");
}

/** Undefined unless the project tells where the path starts. */
export function certainFolderOf(path: string, plan: Plan, holder: Holder): string | undefined {
  const ownFolder = holder.source.kind === "task" ? dirname(holder.source.path) : undefined;
  return projectPath(path, startsAtTask(plan, holder) ? ownFolder : plan.run.cwd, holder.framework);
}

/** Where the start is not known, a folder that the path names from the project's root is taken to be the one. */
export function likelyFolderOf(path: string, plan: Plan, holder: Holder): string | undefined {
  const root = holder.project.root ?? dirname(holder.source.path);
  return certainFolderOf(path, plan, holder) ?? (isAbsolute(path) ? path : projectPath(path, root, holder.framework));
}

export function pluginOf(path: string | undefined, plan: Plan, holder: Holder): Plugin | undefined {
  const folder = path === undefined ? undefined : likelyFolderOf(path, plan, holder);
  return folder === undefined ? undefined : pluginAt(holder.framework, folder);
}
