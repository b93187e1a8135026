import { isAbsolute } from "pathe";
import { memoized } from "../../base/collections.ts";
import { countOf, theyDo } from "../../base/words.ts";
import type { CellOf } from "../../framework/matrix/matrix.ts";
import type { SkillShape } from "../../framework/matrix/plugin-row.ts";
import { nearestSpelling } from "../../framework/paths.ts";
import { certainFolderOf, pluginOf, startsAtTask } from "../../framework/plugin-folder.ts";
import { flawOn, isFound, type Plugin, type Skill } from "../../framework/plugins.ts";
import type { Severity } from "../../project/project.ts";
import { set, unsafe } from "../fix.ts";
import { plansOf } from "../inputs/plans.ts";
import { type Context, defineRule } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";

interface Loss {
  readonly reason: string;
  /** Set where the harness does load other skills from the path. */
  readonly missed?: string;
}

interface Fault extends Loss {
  readonly severity?: Severity;
  /** A path that does load. */
  readonly better?: string;
  readonly needsChoice?: string;
}

const SKILL = `
      # file: skills/report/SKILL.md
      ---
      name: report
      description: Writes a report.
      ---
      # file: task-lint.yaml
      variables: { ROOT: . }`;

export const pluginNotLoaded = defineRule<Loss>({
  id: "plugin-not-loaded",
  severity: "error",
  speculates: true,
  summary: "A harness does not get a plugin's skills, or some of them.",
  docs: {
    why: "The task then measures the agent without the skill, often with nothing in the log. Every harness loads `<path>/skills/<name>/SKILL.md` if its front matter has a name and a description, and no manifest names another path. A path that gives no skill is an error. A flaw in front matter is a warning, and so is a skill that only another harness of the task finds; one that none finds is info. A relative path starts where coder-eval is started, so it is known to be missing only in a run that declares `cwd`.",
    fix: "Unsafe: names the folder that holds `skills/`, corrects a misspelt folder, or writes `$HOME` for `~`. Only the editor offers to widen the folder of one skill to its plugin.",
    bad: `
      agent: { plugins: [{ type: local, path: $ROOT/skills }] }${SKILL}`,
    good: `
      agent: { plugins: [{ type: local, path: $ROOT }] }${SKILL}`,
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
            : (pathFault(path.value, cell, plan, context) ?? skillFault(path.value, cell, plan, context));
        if (!fault) continue;
        const { severity, better, needsChoice, ...data } = fault;
        const fixes = better ? [{ ...unsafe(`Change to ${better}`, set(path, better)), needsChoice }] : [];
        context.report({ at: path, harness, restsOn: cell, severity, data, fixes });
      }
    },
  },
  describe: (cases) =>
    cases
      .map(({ harnesses, data: { missed, reason } }) =>
        missed
          ? `${theyDo(harnesses, "miss", "misses")} ${missed}: ${reason}.`
          : `${theyDo(harnesses, "load")} no skills from this path: ${reason}.`,
      )
      .join(" "),
});

function pathFault(
  path: string,
  cell: CellOf<"plugins">,
  plan: HarnessPlan,
  { subject, reader }: Context<Loss>,
): Fault | undefined {
  const isFromTask = startsAtTask(plan, subject);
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
  const folder = certainFolderOf(path, plan, subject);
  if (!folder || reader.kind(folder) === "folder") return undefined;
  return { reason: "there is no such folder", better: nearestSpelling(reader, path, folder, "folder") };
}

const WHY_NOT_FOUND: Readonly<Partial<Record<SkillShape, string>>> = {
  declared: "the skills path of the manifest is not read. Keep the skills under skills/",
  undeclared: "only the skills path of the manifest is read. Add skills/ to it",
  single: "this is the folder of one skill. Name the folder that holds skills/",
  bare: "they have to be at <path>/skills/<name>/SKILL.md. Name the folder that holds skills/",
};

/** A plugin's skills, by what becomes of them on a harness. All tasks of a suite mostly load the same plugin. */
const sortedSkills = memoized((plugin: Plugin) =>
  memoized((cell: CellOf<"plugins">) => {
    // A folder beside skills/ is more likely a template or a fixture than a skill that was meant to load.
    const skills = plugin.skills.filter(({ shapes }) => shapes.some((shape) => shape !== "beside"));
    const unfound = skills.filter((skill) => !isFound(skill, cell));
    return { skills, unfound, flawed: skills.filter((skill) => isFound(skill, cell) && flawOn(skill, cell)) };
  }),
);

function skillFault(
  path: string,
  cell: CellOf<"plugins">,
  plan: HarnessPlan,
  { subject, matrix }: Context<Loss>,
): Fault | undefined {
  const plugin = cell.shapes && pluginOf(path, plan, subject);
  if (!plugin) return undefined;
  const { skills, unfound, flawed } = sortedSkills(plugin)(cell);
  const [first] = unfound;
  const reason = WHY_NOT_FOUND[first?.shapes[0] ?? "nested"] ?? "a skill has to lie right under skills/";
  if (first && unfound.length === skills.length) return { reason, ...pluginAbove(path, first) };
  const isFoundElsewhere = plansOf(subject).some(({ harness }) =>
    unfound.some((skill) => isFound(skill, matrix.cell("plugins", harness))),
  );
  const flaw = flawed[0] && flawOn(flawed[0], cell);
  if (flaw && !isFoundElsewhere) {
    const alike = flawed.filter((skill) => flawOn(skill, cell) === flaw);
    return { missed: namesOf(alike), reason: `it has ${flaw}`, severity: "warning" };
  }
  return first && { missed: namesOf(unfound), reason, severity: isFoundElsewhere ? "warning" : "info" };
}

/** The folder above loads these skills only if they lie right under its skills/. */
function pluginAbove(path: string, { shapes }: Skill): Pick<Fault, "better" | "needsChoice"> {
  const isSingle = shapes.includes("single");
  const above = (isSingle ? /^(?:(.+)\/)?skills\/[^/]+\/?$/ : /^(?:(.+)\/)?skills\/?$/).exec(path);
  if (!above || !(isSingle || shapes.includes("bare"))) return {};
  return { better: above[1] ?? ".", needsChoice: isSingle ? "the skills beside this one would load too" : undefined };
}

function namesOf([first, ...others]: readonly Skill[]): string {
  return `${first?.file}${others.length > 0 ? ` (and ${countOf(others.length, "other skill")})` : ""}`;
}
