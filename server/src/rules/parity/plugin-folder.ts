// Which folder of the project a plugin's path names.
import { isAbsolute } from "pathe";
import { dirname } from "../../base/absolute-path.ts";
import { behaves } from "../../framework/behaviours.ts";
import { projectPath } from "../../framework/mounts.ts";
import { isDocker, type Plan } from "../../framework/plan.ts";
import { type Plugin, pluginAt } from "../../framework/plugins.ts";
import type { Subject } from "../../project/subject.ts";

/** Whether a relative path starts at the task's file, and not where coder-eval is started. */
export function startsAtTask(plan: Plan, { framework }: Subject): boolean {
  return isDocker(plan) && behaves(framework.release, "docker-plugin-path-from-task");
}

/** Undefined unless the project tells where the path starts. */
export function certainFolderOf(path: string, plan: Plan, subject: Subject): string | undefined {
  const ownFolder = subject.role === "task" ? dirname(subject.source.path) : undefined;
  return projectPath(path, startsAtTask(plan, subject) ? ownFolder : plan.run.cwd, subject.framework);
}

/** Where the start is not known, a folder that the path names from the project's root is taken to be the one. */
export function pluginOf(path: string | undefined, plan: Plan, subject: Subject): Plugin | undefined {
  if (path === undefined) return undefined;
  const root = subject.project.root ?? dirname(subject.source.path);
  const folder =
    certainFolderOf(path, plan, subject) ?? (isAbsolute(path) ? path : projectPath(path, root, subject.framework));
  return folder === undefined ? undefined : pluginAt(subject.framework, folder);
}
