import { theyDo } from "../../base/words.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import { mendedIn } from "./wording.ts";

export const maxTurnsIgnored = defineRule<{ mended?: string }>({
  id: "max-turns-ignored",
  severity: "error",
  speculates: true,
  summary: "A harness never reads max_turns.",
  docs: {
    why: "The agent runs until it is done or a timeout fires, while other harnesses stop at the cap.",
    bad: "run_limits: { max_turns: 30 }",
    good: "run_limits: { max_turns: null, turn_timeout: 300 }",
    releases: "up to 0.9.6",
    flags: { release: "0.9.6", types: ["codex"] },
  },
  inBrief: (harnesses) => ({ fact: `${theyDo(harnesses, "ignore")} max_turns`, advice: "Rely on the timeouts." }),
  on: {
    plan({ config, harness }, { matrix, report }) {
      const cap = config.get("run_limits").get("max_turns");
      const restsOn = matrix.cell("max_turns", harness);
      if (!cap.isAuthored || !isIgnored(restsOn)) return;
      report({
        at: cap,
        harness,
        restsOn,
        data: { mended: matrix.firstRelease("max_turns", harness, (cell) => !isIgnored(cell)) },
      });
    },
  },
  describe: (cases, release) =>
    `${theyDo(harnessesOf(cases), "ignore")} max_turns (coder-eval ${release}): only the timeouts bound the agent.${mendedIn(cases)}`,
});
