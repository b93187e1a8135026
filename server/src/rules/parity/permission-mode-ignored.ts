import { theyDo } from "../../base/words.ts";
import { appliesMode } from "../../framework/matrix/agent-rows.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import { isDocker } from "../../framework/plan.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";
import { removeIfUnused } from "./removal.ts";

export const permissionModeIgnored = defineRule<{ mode: string }>({
  id: "permission-mode-ignored",
  severity: "error",
  speculates: true,
  summary: "A harness does not apply the permission mode.",
  docs: {
    why: "The agent has full access whatever the mode says. That is an error for `plan` and `default`, which are meant to hold it back, and info for `acceptEdits`. `bypassPermissions` asks for what it gets anyway.",
    fix: "In the editor only: removes the key, if no harness that runs the task applies it.",
    bad: "agent: { permission_mode: plan }",
    good: "agent: { permission_mode: bypassPermissions }",
    flags: { release: "0.12.16", types: ["codex"] },
  },
  inBrief: (harnesses) => ({
    fact: `${theyDo(harnesses, "ignore")} permission_mode`,
    advice: "Guard what matters with criteria.",
  }),
  on: {
    plan(plan, { matrix, subject, report }) {
      const setting = plan.config.get("agent").get("permission_mode");
      const mode = setting.value;
      if (!setting.isAuthored || !mode || applies(mode, plan, matrix)) return;
      const fixes = removeIfUnused(setting, subject, (other) => applies(mode, other, matrix));
      report({
        at: setting,
        harness: plan.harness,
        severity: mode === "acceptEdits" ? "info" : "error",
        data: { mode },
        fixes,
      });
    },
  },
  describe: (cases, release) =>
    `${theyDo(harnessesOf(cases), "ignore")} permission_mode: ${cases[0].data.mode} (coder-eval ${release}): the agent has full access. Check what it may not do with criteria.`,
});

function applies(mode: string, plan: HarnessPlan, matrix: Matrix): boolean {
  return appliesMode(matrix.cell("permission_mode", plan.harness), mode, isDocker(plan));
}
