import { listOf } from "../../base/words.ts";
import { defineRule } from "../rule.ts";

const BUDGETS = ["max_usd", "max_input_tokens", "max_output_tokens", "max_total_tokens"] as const;

const FLAWS = {
  late: (): string => "is checked only when the agent has finished, so it marks the row and saves nothing",
  repeated: (on: string): string => `counts a dialog's earlier exchanges again on ${on}`,
  short: (on: string): string => `leaves out input tokens on ${on} when a cache is used`,
  unpriced: (on: string): string => `is skipped on ${on} for a model that coder-eval has no price for`,
};

type Flaw = keyof typeof FLAWS;

export const budgetCheckedLate = defineRule<{ key: string; flaws: Flaw[] }>({
  id: "budget-checked-late",
  severity: "info",
  summary: "A cost or token budget cannot stop the task, or is skipped or miscounted.",
  docs: {
    why: "Budgets are compared after each exchange, and a task without a dialog has only one. `max_turns` and the timeouts are what stops an agent.",
    bad: "run_limits: { max_usd: 2 }",
    good: "run_limits: { turn_timeout: 300 }",
  },
  on: {
    plan({ config, harness }, { matrix, report }) {
      for (const key of BUDGETS) {
        const budget = config.get("run_limits").children?.get(key);
        if (!budget?.isAuthored) continue;
        const { checkedLate, overCountsDialog, underCountsInput, needsRateCard } = matrix.cell(key, harness);
        const isDialog = config.get("simulation").get("enabled").value;
        const found = {
          late: checkedLate && isDialog === false,
          repeated: overCountsDialog && isDialog,
          short: underCountsInput,
          unpriced: needsRateCard,
        };
        const flaws = (Object.keys(FLAWS) as Flaw[]).filter((flaw) => found[flaw]);
        if (flaws.length > 0) report({ at: budget, harness, data: { key, flaws } });
      }
    },
  },
  describe(cases) {
    const clauses = Object.entries(FLAWS).flatMap(([flaw, describe]) => {
      const harnesses = cases.filter(({ data }) => data.flaws.includes(flaw as Flaw)).flatMap((each) => each.harnesses);
      return harnesses.length > 0 ? [describe(listOf(new Set(harnesses)))] : [];
    });
    return `${cases[0].data.key} ${clauses.join(". It ")}.`;
  },
});
