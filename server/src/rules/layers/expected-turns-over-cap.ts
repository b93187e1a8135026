import { countOf, theyDo } from "../../base/words.ts";
import type { TurnUnit } from "../../framework/matrix/limit-rows.ts";
import { defineRule } from "../rule.ts";

interface Excess {
  readonly expected: number;
  readonly cap: number;
  readonly exchanges: number;
  readonly unit: TurnUnit;
}

export const expectedTurnsOverCap = defineRule<Excess>({
  id: "expected-turns-over-cap",
  severity: "warning",
  dependsOnHarness: true,
  summary: "max_turns stops the agent before the work that the task expects.",
  docs: {
    why: "`expected_turns` counts tool calls over the whole task. Where `max_turns` counts tool calls too, a run that goes as expected is cut short. Where it counts something else this is info, since one reply can make many calls. In a dialog the cap holds for each exchange.",
    bad: "run_limits: { max_turns: 20, expected_turns: 30 }",
    good: "run_limits: { max_turns: 60, expected_turns: 30 }",
  },
  on: {
    plan({ config, harness }, { matrix, report }) {
      const limits = config.get("run_limits");
      if (!limits.children?.has("expected_turns")) return;
      const [expected, cap] = [limits.get("expected_turns"), limits.get("max_turns")];
      if (!cap.isAuthored || !cap.value || !expected.value || expected.value <= cap.value) return;
      const simulation = config.get("simulation");
      const exchanges =
        simulation.isSet && simulation.get("enabled").value !== false ? simulation.get("max_turns").value : 1;
      const { unit } = matrix.cell("max_turns", harness);
      if (!unit || !exchanges || expected.value <= cap.value * exchanges) return;
      report({
        at: expected,
        harness,
        severity: unit === "tool calls" ? "warning" : "info",
        data: { expected: expected.value, cap: cap.value, exchanges, unit },
        related: [{ at: cap, message: "max_turns is set here" }],
      });
    },
  },
  describe([{ harnesses, data }]) {
    const { expected, cap, exchanges, unit } = data;
    const dialog = exchanges > 1 ? ` in each of ${exchanges} exchanges` : "";
    const doubt = unit === "tool calls" ? "" : ", which is enough only if the agent makes several calls at a time";
    return `The task expects ${expected} tool calls, but ${theyDo(harnesses, "stop")} at ${countOf(cap, unit.slice(0, -1))}${dialog}${doubt}. Raise max_turns, or lower expected_turns.`;
  },
});
