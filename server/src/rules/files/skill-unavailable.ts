import { groupBy } from "../../base/collections.ts";
import { didYouMean, listOf, quoted } from "../../base/words.ts";
import { PlanLayout, SANDBOX } from "../../framework/layout.ts";
import { certainFolderOf } from "../../framework/plugin-folder.ts";
import { pluginAt, type Skill } from "../../framework/plugins.ts";
import type { Setting } from "../../framework/setting.ts";
import type { TaskSubject } from "../../project/subject.ts";
import { inRow, knownText } from "../criteria/rows.ts";
import { plansOf } from "../inputs/plans.ts";
import { type Context, defineRule, harnessesOf } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";

const example = (name: string): string => `
      agent: { plugins: [{ type: local, path: $ROOT }] }
      success_criteria: [{ type: skill_triggered, description: Greets., skill_name: ${name}, expected_skill: ${name} }]
      # file: skills/greet/SKILL.md
      ---
      name: greet
      description: Greets people.
      ---
      # file: task-lint.yaml
      variables: { ROOT: . }`;

/** Where harnesses look for the skills of the project that they work in. */
const PROJECT_FOLDERS = [".claude", ".agents", ".agent", ".codex", ".opencode", ".pi", "skills"];

interface Watch {
  readonly at: Setting<string>;
  readonly name: string;
  readonly isExpected: boolean;
  readonly row: string;
}

type Hidden = Pick<Watch, "row" | "name">;

export const skillUnavailable = defineRule<Hidden>({
  id: "skill-unavailable",
  severity: "warning",
  dependsOnHarness: true,
  summary: "A criterion expects a skill that no plugin has, or that the model may not invoke.",
  docs: {
    why: "After a skill is renamed, a `skill_triggered` that expects it can never pass, and one that forbids it can never fail; the second is info. A skill with `disable-model-invocation: true` is hidden from the model on some harnesses. The rule is silent where the prompt starts the skill by its command, where the task has no plugin, where a plugin's folder is not known, and where the sandbox may bring skills of its own. With variants, one that has the skill is enough. [plugin-not-loaded](plugin-not-loaded.md) reports a skill that a harness does not find.",
    bad: example("welcome"),
    good: example("greet"),
  },
  on: {
    task(task, context) {
      const watches = watchesOf(task);
      for (const plans of groupBy(watches.length > 0 ? plansOf(task) : [], ({ run }) => run).values()) {
        const given = plans.map((plan) => skillsOf(plan, task));
        if (given.includes(undefined)) continue;
        for (const watch of watches) {
          const named = given.map((skills = []) => skills.filter((skill) => isCalled(watch.name, skill)));
          if (named.some((skills) => skills.length > 0))
            for (const [index, plan] of plans.entries()) checkHidden(watch, named[index] ?? [], plan, task, context);
          else if (given[0]?.length && !plans.some((plan) => maySandboxHaveSkills(plan, task)))
            reportAbsent(watch, given[0], context);
        }
      }
    },
  },
  describe(cases) {
    const { row, name } = cases[0].data;
    return `${row}${name} has disable-model-invocation: true, so on ${listOf(harnessesOf(cases))} the model is not told of it, and this check fails. Remove that line, or expect another skill.`;
  },
});

function watchesOf({ criteria }: TaskSubject): Watch[] {
  const watches = criteria.flatMap(({ criterion, row }) => {
    const check = criterion.as("skill_triggered");
    const [at, expected] = [check?.get("skill_name"), check?.get("expected_skill")];
    const name = at && knownText(at);
    // skill-name-shape reports a name with its plugin's in front.
    if (!at || !name || name.includes(":")) return [];
    return { at, name, isExpected: expected?.value === name, row: inRow(row, at) };
  });
  const byName = groupBy(watches, ({ at, name }) => `${at.origin.node?.start} ${name}`);
  return [...byName.values()].map((alike) => alike.find(({ isExpected }) => isExpected) ?? alike[0]);
}

/** Undefined where a plugin's folder is not known, or holds no skill, which is another fault. */
function skillsOf(plan: HarnessPlan, task: TaskSubject): Skill[] | undefined {
  const folders =
    plan.config
      .get("agent")
      .get("plugins")
      .value?.map(({ path }) => certainFolderOf(path, plan, task)) ?? [];
  const plugins = folders.map((folder) => (folder ? pluginAt(task.framework, folder).skills : []));
  return plugins.some((skills) => skills.length === 0) ? undefined : plugins.flat();
}

function maySandboxHaveSkills(plan: HarnessPlan, { source, framework }: TaskSubject): boolean {
  const layout = new PlanLayout(plan, source.path, framework);
  return layout.hooksBringFiles || PROJECT_FOLDERS.some((name) => layout.kind(`${SANDBOX}/${name}`) !== null);
}

function checkHidden(
  { at, name, row, isExpected }: Watch,
  named: readonly Skill[],
  plan: HarnessPlan,
  task: TaskSubject,
  { matrix, report }: Context<Hidden>,
): void {
  if (!isExpected || named.length === 0 || !named.every(({ isManual }) => isManual)) return;
  const cell = matrix.cell("plugins", plan.harness);
  if (cell.hidesManualSkills && !mayStartByCommand(name, plan, task))
    report({ at, topic: `manual ${name}`, harness: plan.harness, restsOn: cell, data: { row, name } });
}

function isCalled(name: string, skill: Skill): boolean {
  return skill.name === name || skill.title === name;
}

function reportAbsent(
  { at, name, isExpected, row }: Watch,
  skills: readonly Skill[],
  { report }: Context<Hidden>,
): void {
  const hint = didYouMean(
    name,
    skills.map((skill) => skill.name),
  );
  report({
    at,
    topic: name,
    severity: isExpected ? "warning" : "info",
    message: `${row}No plugin of this task has a skill called ${quoted(name)}, so this check ${isExpected ? "fails" : "passes"} unless the harness has one of its own.${hint}`,
  });
}

function mayStartByCommand(name: string, plan: HarnessPlan, { rows }: TaskSubject): boolean {
  const texts = [plan.prompt() ?? "", ...(rows ?? []).flatMap(({ cells }) => Object.values(cells))];
  return texts.some(
    (text) => typeof text === "string" && [`/${name}`, `:${name}`].some((command) => text.includes(command)),
  );
}
