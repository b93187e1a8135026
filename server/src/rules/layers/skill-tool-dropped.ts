import { listOf, theyDo } from "../../base/words.ts";
import { pluginOf } from "../../framework/plugin-folder.ts";
import { isFound } from "../../framework/plugins.ts";
import type { CriterionInstance } from "../../framework/rows.ts";
import type { Setting } from "../../framework/setting.ts";
import { insert, unsafe } from "../fix.ts";
import { plansOf } from "../inputs/plans.ts";
import { defineRule, harnessesOf } from "../rule.ts";

const KIT = `
      # file: skills/report/SKILL.md
      ---
      name: report
      description: Writes a report.
      allowed-tools: Bash
      ---
      # file: task-lint.yaml
      variables: { ROOT: . }`;

export const skillToolDropped = defineRule<{ refused: string[]; isExpected: boolean }>({
  id: "skill-tool-dropped",
  severity: "warning",
  dependsOnHarness: true,
  summary: "A task's allowed_tools drops Skill, which a plugin's skill needs.",
  docs: {
    why: "A list replaces the inherited one; it does not add to it. A plain skill loads anyway, but one whose front matter has `allowed-tools` needs approval, and is refused. `skill_triggered` passes even then. It is info unless a criterion expects a skill. The rule is silent where `disallowed_tools` names `Skill`, under `bypassPermissions`, and where the plugin's folder is not known.",
    bad: `
      agent:
        plugins: [{ type: local, path: $ROOT }]
        allowed_tools: [Bash, Read]${KIT}`,
    good: `
      agent:
        plugins: [{ type: local, path: $ROOT }]
        allowed_tools: [Skill, Bash, Read]${KIT}`,
    fix: "Adds `Skill` to the list. Unsafe, since the agent can then do more. Where no criterion expects such a skill, only the editor offers it.",
  },
  inBrief: (harnesses) => ({
    fact: `without Skill in allowed_tools, ${theyDo(harnesses, "refuse")} some skills`,
    advice: "Add it to the list.",
  }),
  on: {
    task(task, { matrix, report }) {
      const own = task.task.view.get("agent").get("allowed_tools");
      if (!own.value || namesSkill(own)) return;
      for (const plan of plansOf(task)) {
        const { config, harness, layersAt } = plan;
        const agent = config.get("agent");
        if (agent.get("allowed_tools").origin.layer !== "task") continue;
        if (namesSkill(agent.get("disallowed_tools")) || agent.get("permission_mode").value === "bypassPermissions")
          continue;
        const replaced = layersAt(["agent", "allowed_tools"]).at(-2);
        if (!matrix.cell("allowed_tools", harness).asksForSkillsWithTools || !replaced || !namesSkill(replaced))
          continue;
        const refused = agent
          .get("plugins")
          .items()
          .flatMap((plugin) => pluginOf(plugin.get("path").value, plan, task)?.skills ?? [])
          .filter((skill) => skill.asksForTools && isFound(skill, matrix.cell("plugins", harness)))
          .map(({ name }) => name);
        if (refused.length === 0) continue;
        const isExpected = task.criteria.some((criterion) => expectsOneOf(refused, criterion));
        const needsChoice = isExpected ? undefined : "the task may go without skills on purpose";
        report({
          at: own,
          harness,
          severity: isExpected ? "warning" : "info",
          data: { refused, isExpected },
          related: [{ at: replaced, message: "the list that it replaces" }],
          fixes: [{ ...unsafe("Add Skill to allowed_tools", insert(own, "start", "Skill")), needsChoice }],
        });
      }
    },
  },
  describe(cases) {
    const { refused, isExpected } = cases[0].data;
    const skills = listOf(refused.length > 3 ? [...refused.slice(0, 2), `${refused.length - 2} more`] : refused);
    return `This list replaces one that had Skill, so ${theyDo(harnessesOf(cases), "refuse")} the skills that have allowed-tools: ${skills}${isExpected ? ", though a criterion expects one" : ""}. Add Skill to it.`;
  },
});

function namesSkill(tools: Setting): boolean {
  return (tools as Setting<unknown[]>).items().some(({ value }) => /^Skill(?:\(|$)/.test(String(value)));
}

function expectsOneOf(skills: readonly string[], { criterion }: CriterionInstance): boolean {
  const [watch, calls] = [criterion.as("skill_triggered")?.value, criterion.as("command_executed")?.value];
  if (watch) return watch.expected_skill === watch.skill_name && skills.includes(watch.skill_name);
  const pattern = calls?.command_pattern;
  return calls?.tool_name === "Skill" && calls.min_count > 0 && skills.some((name) => pattern?.includes(name) ?? true);
}
