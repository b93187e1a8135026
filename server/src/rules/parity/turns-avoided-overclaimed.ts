import { theyDo } from "../../base/words.ts";
import { earlyStopSwitch } from "../../framework/early-stop.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import { defineRule, harnessesOf } from "../rule.ts";

export const turnsAvoidedOverclaimed = defineRule<null>({
  id: "turns-avoided-overclaimed",
  severity: "info",
  summary: "Reports will claim avoided turns on a harness that has no cap.",
  docs: {
    why: "After an early stop the report subtracts the turns used from `max_turns`, also where the harness never reads that cap.",
    bad: `
      success_criteria:
        - { type: command_executed, description: Runs the tests., command_pattern: pytest, stop_early: { on_pass: stop } }`,
    good: `
      success_criteria:
        - { type: command_executed, description: Runs the tests., command_pattern: pytest }`,
    releases: "0.9.1 to 0.9.6",
    flags: { release: "0.9.6", types: ["codex"] },
  },
  on: {
    plan({ config, harness }, { matrix, release, report }) {
      if (!matrix.cell("stop_early", harness).claimsAvoidedTurns || !isIgnored(matrix.cell("max_turns", harness)))
        return;
      const toggle = earlyStopSwitch(config, release);
      if (toggle && config.get("run_limits").get("max_turns").value) report({ at: toggle, harness, data: null });
    },
  },
  describe: (cases, release) =>
    `After an early stop the report will count avoided turns, but ${theyDo(harnessesOf(cases), "have", "has")} no cap to count from (coder-eval ${release}). Disregard that figure.`,
});
