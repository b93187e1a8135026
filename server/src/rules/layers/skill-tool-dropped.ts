import { listOf } from "../../base/words.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import type { CriterionInstance } from "../../framework/rows.ts";
import type { Setting } from "../../framework/setting.ts";
import { insert, unsafe } from "../fix.ts";
import { plansOf } from "../inputs/plans.ts";
import { defineRule, harnessesOf } from "../rule.ts";

export const skillToolDropped = defineRule<{ isExpected: boolean }>({
  id: "skill-tool-dropped",
  severity: "warning",
  dependsOnHarness: true,
  summary: "A task's allowed_tools drops Skill while plugins load.",
  docs: {
    why: "A list replaces the inherited one; it does not add to it. The plugin still loads, but a call of `Skill` is no longer approved. It is info unless a criterion expects a skill. The rule is silent where `disallowed_tools` names `Skill`, under `bypassPermissions`, and on a harness that has no such tool or ignores the list.",
    bad: `
      agent:
        plugins: [{ type: local, path: $ROOT }]
        allowed_tools: [Bash, Read]`,
    good: `
      agent:
        plugins: [{ type: local, path: $ROOT }]
        allowed_tools: [Skill, Bash, Read]`,
    fix: "Adds `Skill` to the list. Unsafe, since the agent can then do more. Where no criterion expects a skill, only the editor offers it.",
  },
  on: {
    task(task, { matrix, report }) {
      const own = task.task.view.get("agent").get("allowed_tools");
      if (!own.value || namesSkill(own)) return;
      const isExpected = task.criteria.some(expectsSkill);
      const needsChoice = isExpected ? undefined : "the task may go without skills on purpose";
      for (const { config, harness, layersAt } of plansOf(task)) {
        const agent = config.get("agent");
        if (agent.get("allowed_tools").origin.layer !== "task" || agent.get("plugins").items().length === 0) continue;
        if (namesSkill(agent.get("disallowed_tools")) || agent.get("permission_mode").value === "bypassPermissions")
          continue;
        const cell = matrix.cell("allowed_tools", harness);
        if (isIgnored(cell) || matrix.tool("Skill", harness)?.state !== "honored") continue;
        const replaced = layersAt(["agent", "allowed_tools"]).at(-2);
        if (!replaced || !namesSkill(replaced)) continue;
        report({
          at: own,
          harness,
          severity: isExpected ? "warning" : "info",
          data: { isExpected },
          related: [{ at: replaced, message: "the list that it replaces" }],
          fixes: [{ ...unsafe("Add Skill to allowed_tools", insert(own, "start", "Skill")), needsChoice }],
        });
      }
    },
  },
  describe(cases) {
    const stake = cases[0].data.isExpected ? ", though a criterion expects a skill" : "";
    return `This list replaces one that had Skill, so on ${listOf(harnessesOf(cases))} the plugin's skills are no longer approved${stake}. Add Skill to it.`;
  },
});

function namesSkill(tools: Setting): boolean {
  return (tools as Setting<unknown[]>).items().some(({ value }) => /^Skill(?:\(|$)/.test(String(value)));
}

function expectsSkill({ criterion }: CriterionInstance): boolean {
  const [watch, calls] = [criterion.as("skill_triggered")?.value, criterion.as("command_executed")?.value];
  return watch ? watch.expected_skill === watch.skill_name : calls?.tool_name === "Skill" && calls.min_count > 0;
}
