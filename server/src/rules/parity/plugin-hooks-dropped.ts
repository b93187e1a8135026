import { theyDo } from "../../base/words.ts";
import { pluginOf } from "../../framework/plugin-folder.ts";
import { plansOf } from "../inputs/plans.ts";
import { defineRule, harnessesOf } from "../rule.ts";

const KIT = `
      agent: { plugins: [{ type: local, path: $ROOT }] }
      # file: task-lint.yaml
      variables: { ROOT: . }`;

export const pluginHooksDropped = defineRule<null>({
  id: "plugin-hooks-dropped",
  severity: "warning",
  speculates: true,
  summary: "A plugin's hooks do not run on a harness.",
  docs: {
    why: "Only claude-code is given the whole plugin. The others get its skills alone, so whatever a hook sets up, adds to the prompt or blocks is missing there. It is info where no harness of the task runs the hooks, since all then get the same.",
    bad: `${KIT}
      # file: hooks/hooks.json
      { "hooks": { "SessionStart": [{ "hooks": [{ "type": "command", "command": "make setup" }] }] } }`,
    good: `
      pre_run: [{ command: make setup }]${KIT}`,
    flags: { release: "0.12.16", types: ["claude-code", "codex"] },
  },
  on: {
    plan(plan, { matrix, subject, report }) {
      const { harness } = plan;
      if (!matrix.cell("plugins", harness).dropsHooks) return;
      for (const plugin of plan.config.get("agent").get("plugins").items()) {
        const path = plugin.get("path");
        if (!pluginOf(path.value, plan, subject)?.hasHooks) continue;
        const runElsewhere = plansOf(subject).some(
          (other) => matrix.cell("plugins", other.harness).state === "honored",
        );
        report({ at: path, harness, severity: runElsewhere ? "warning" : "info", data: null });
      }
    },
  },
  describe: (cases) =>
    `This plugin has hooks, but ${theyDo(harnessesOf(cases), "load")} only its skills. Do what the task needs of the hooks in pre_run or the prompt.`,
});
