import { isAbsolute } from "pathe";
import { dirname } from "../../base/absolute-path.ts";
import { theyDo } from "../../base/words.ts";
import { behaves } from "../../framework/behaviours.ts";
import type { CellOf } from "../../framework/matrix/matrix.ts";
import { projectPath } from "../../framework/mounts.ts";
import { nearestSpelling } from "../../framework/paths.ts";
import { isDocker } from "../../framework/plan.ts";
import { type SkillLayout, skillLayoutOf } from "../../framework/plugins.ts";
import { set, unsafe } from "../fix.ts";
import { type Context, defineRule } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";

interface Fault {
  readonly reason: string;
  /** A path that does load. */
  readonly better?: string;
  readonly needsChoice?: string;
}

export const pluginNotLoaded = defineRule<{ reason: string }>({
  id: "plugin-not-loaded",
  severity: "error",
  speculates: true,
  summary: "A plugin's folder gives a harness no skills.",
  docs: {
    why: "The task then measures the agent without the skill, often with nothing in the log. Every harness loads `<path>/skills/<name>/SKILL.md`. A relative path starts where coder-eval is started, so it is known to be missing only in a run that declares `cwd`.",
    fix: "Unsafe: names the folder that holds `skills/`, corrects a misspelt folder, or writes `$HOME` for `~`. Only the editor offers to widen the folder of one skill to its plugin.",
    bad: `
      agent: { plugins: [{ type: local, path: $ROOT/skills }] }
      # file: skills/report/SKILL.md
      # file: task-lint.yaml
      variables: { ROOT: . }`,
    good: `
      agent: { plugins: [{ type: local, path: $ROOT }] }
      # file: skills/report/SKILL.md
      # file: task-lint.yaml
      variables: { ROOT: . }`,
    flags: { types: ["claude-code"] },
  },
  on: {
    plan(plan, context) {
      const { harness } = plan;
      const cell = context.matrix.cell("plugins", harness);
      if (cell.state !== "honored" && cell.state !== "partial") return;
      for (const [index, plugin] of plan.config.get("agent").get("plugins").items().entries()) {
        const path = plugin.get("path");
        if (path.value === undefined) continue;
        const fault: Fault | undefined =
          cell.firstOnly && index > 0
            ? { reason: "only the first plugin of the list is read" }
            : whyNotLoaded(path.value, cell, plan, context);
        if (!fault) continue;
        const { better, needsChoice } = fault;
        const fixes = better ? [{ ...unsafe(`Change to ${better}`, set(path, better)), needsChoice }] : [];
        context.report({ at: path, harness, data: { reason: fault.reason }, fixes });
      }
    },
  },
  describe: (cases) =>
    cases
      .map(({ harnesses, data }) => `${theyDo(harnesses, "load")} no skills from this path: ${data.reason}.`)
      .join(" "),
});

function whyNotLoaded(
  path: string,
  cell: CellOf<"plugins">,
  { config, run }: HarnessPlan,
  { subject, release, reader }: Context<unknown>,
): Fault | undefined {
  const isFromTask = isDocker({ config }) && behaves(release, "docker-plugin-path-from-task");
  if (path.startsWith("~")) {
    const better = /^~(?:\/|$)/.test(path) ? `$HOME${path.slice(1)}` : undefined;
    return isFromTask ? undefined : { reason: "~ is not expanded. Write $HOME", better };
  }
  if (cell.losesRelativePath && !isFromTask && !isAbsolute(path) && !path.startsWith("$")) {
    return {
      reason:
        "a relative path becomes links that point nowhere. Start it with a variable that holds an absolute folder",
    };
  }
  const cwd = isFromTask ? (subject.role === "task" ? dirname(subject.source.path) : undefined) : run.cwd;
  const certain = projectPath(path, cwd, subject.framework);
  if (certain && reader.kind(certain) !== "folder")
    return { reason: "there is no such folder", better: nearestSpelling(reader, path, certain, "folder") };
  // Where the start is not known, a folder that does exist can still show the wrong shape.
  const folder =
    certain ??
    (isAbsolute(path)
      ? path
      : projectPath(path, subject.project.root ?? dirname(subject.source.path), subject.framework));
  return folder ? shapeFault(path, skillLayoutOf(subject.framework, folder), cell) : undefined;
}

function shapeFault(
  path: string,
  { nested, bare, declared, isOneSkill }: SkillLayout,
  { loadsBareFolder, readsManifest }: CellOf<"plugins">,
): Fault | undefined {
  if (nested || (bare && loadsBareFolder) || (declared && readsManifest)) return undefined;
  if (declared) return { reason: "the skills path of the manifest is not read. Keep the skills under skills/" };
  if (!bare && !isOneSkill) return undefined;
  const cause = bare ? "they have to be at <path>/skills/<name>/SKILL.md" : "this is the folder of one skill";
  // The folder above loads these skills only if they lie right under its skills/.
  const above = (bare ? /^(?:(.+)\/)?skills\/?$/ : /^(?:(.+)\/)?skills\/[^/]+\/?$/).exec(path);
  return {
    reason: `${cause}. Name the folder that holds skills/`,
    better: above ? (above[1] ?? ".") : undefined,
    needsChoice: bare ? undefined : "the skills beside this one would load too",
  };
}
