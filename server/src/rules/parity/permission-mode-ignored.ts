import { listOf, theyDo } from "../../base/words.ts";
import { appliesMode } from "../../framework/matrix/agent-rows.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import { isDocker } from "../../framework/plan.ts";
import { defineRule } from "../rule.ts";
import type { HarnessPlan } from "../scopes.ts";
import { removeIfUnused } from "./removal.ts";

/** The tools that change files. */
const CHANGERS = ["Bash", "Write", "Edit"];

export const permissionModeIgnored = defineRule<{ mode: string; approved?: string[] }>({
  id: "permission-mode-ignored",
  severity: "error",
  speculates: true,
  summary: "A harness does not apply the permission mode.",
  docs: {
    why: "The agent has full access whatever the mode says. That is an error for `plan` and `default`, which are meant to hold it back, and info for `acceptEdits`. `bypassPermissions` asks for what it gets anyway. On claude-code `default` holds back only the tools that `allowed_tools` leaves out, so it is a warning where an inherited list has the shell and the file tools.",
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
      const { config, harness } = plan;
      const setting = config.get("agent").get("permission_mode");
      const mode = setting.value;
      if (!setting.isAuthored || !mode) return;
      const restsOn = matrix.cell("permission_mode", harness);
      const list = config.get("agent").get("allowed_tools");
      const isInherited = list.origin.source !== setting.origin.source;
      if (!applies(mode, plan, matrix)) {
        const fixes = removeIfUnused(setting, subject, (other) => applies(mode, other, matrix));
        const severity = mode === "acceptEdits" ? "info" : "error";
        report({ at: setting, harness, restsOn, severity, data: { mode }, fixes });
      } else if (
        restsOn.yieldsToAllowList?.includes(mode) &&
        isInherited &&
        CHANGERS.every((tool) => list.value?.includes(tool))
      ) {
        const related = [{ at: list, message: "the list that it inherits" }];
        report({ at: setting, harness, restsOn, severity: "warning", related, data: { mode, approved: CHANGERS } });
      }
    },
  },
  describe: (cases, release) =>
    cases
      .map(({ harnesses, data: { mode, approved } }) =>
        approved
          ? `On ${listOf(harnesses)} permission_mode: ${mode} holds nothing back, since the inherited allowed_tools approves ${listOf(approved)}. Set a list without them.`
          : `${theyDo(harnesses, "ignore")} permission_mode: ${mode} (coder-eval ${release}): the agent has full access. Check what it may not do with criteria.`,
      )
      .join(" "),
});

function applies(mode: string, plan: HarnessPlan, matrix: Matrix): boolean {
  return appliesMode(matrix.cell("permission_mode", plan.harness), mode, isDocker(plan));
}
