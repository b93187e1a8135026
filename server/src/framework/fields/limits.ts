import { defaulted, model, optional } from "../schema/describe.ts";
import { boolean, float, integer } from "../schema/scalars.ts";
import type { Infer } from "../schema/shapes.ts";
import { atLeastOne, fraction, positive } from "./common.ts";

export const runLimits = model("run_limits", {
  max_turns: optional(
    positive,
    "A cap on the agent's steps in one exchange. What a step is depends on harness and release. `null` lifts it.",
  ),
  expected_turns: optional(
    atLeastOne,
    "The tool calls that the whole task should need. Going over only logs a warning.",
  ),
  task_timeout: optional(
    integer({ min: 30 }),
    "Seconds for the whole task, grading included. Going over drops all scores.",
  ),
  turn_timeout: optional(integer({ min: 10 }), "Seconds for one exchange with the agent."),
  max_input_tokens: optional(atLeastOne, "A budget of input tokens, checked after each exchange."),
  max_output_tokens: optional(atLeastOne, "A budget of output tokens, checked after each exchange."),
  max_total_tokens: optional(atLeastOne, "A budget of input plus output tokens, checked after each exchange."),
  max_usd: optional(float({ above: 0 }), "A budget in US dollars, checked after each exchange."),
  count_cached_input: defaulted(
    boolean,
    false,
    "Counts tokens read from the prompt cache against the input and total budgets.",
  ),
  count_cache_creation: defaulted(
    boolean,
    false,
    "Counts tokens written to the prompt cache against the input and total budgets.",
  ),
  stop_early: [
    defaulted(boolean, false, "Ends the run once the criteria with `stop_when` are decided.", {
      since: "0.8.4",
      until: "0.9.4",
    }),
    optional(boolean, "`false` disarms every criterion's `stop_early`. `true` is refused.", { since: "0.9.5" }),
  ],
  stop_early_gate_threshold: defaulted(
    fraction,
    1,
    "After an early stop, the share of armed weight that has to pass.",
    { since: "0.9.3" },
  ),
});

export type RunLimits = Infer<typeof runLimits>;
