import { theyDo } from "../../base/words.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import { defineRule, harnessesOf } from "../rule.ts";

export const permissionModeIgnored = defineRule<{ mode: string }>({
  id: "permission-mode-ignored",
  severity: "error",
  speculates: true,
  summary: "A harness does not apply the permission mode.",
  docs: {
    why: "The agent has full access whatever the mode says. That is an error for `plan` and `default`, which are meant to hold it back, and info for `acceptEdits`. `bypassPermissions` asks for what it gets anyway.",
    bad: "agent: { permission_mode: plan }",
    good: "agent: { permission_mode: bypassPermissions }",
    flags: { release: "0.12.16", types: ["codex"] },
  },
  on: {
    plan({ config, harness }, { matrix, report }) {
      const setting = config.get("agent").get("permission_mode");
      const mode = setting.value;
      if (!setting.isAuthored || !mode || mode === "bypassPermissions") return;
      const cell = matrix.cell("permission_mode", harness);
      const isLostToDocker = cell.lostUnderDocker && config.get("sandbox").get("driver").value === "docker";
      if (!isIgnored(cell) && !isLostToDocker && (cell.applies?.includes(mode) ?? true)) return;
      report({ at: setting, harness, severity: mode === "acceptEdits" ? "info" : "error", data: { mode } });
    },
  },
  describe: (cases, release) =>
    `${theyDo(harnessesOf(cases), "ignore")} permission_mode: ${cases[0].data.mode} (coder-eval ${release}): the agent has full access. Check what it may not do with criteria.`,
});
