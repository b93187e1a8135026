import { HONORED, ignored } from "../probes/observe.ts";
import { isFinished, isFlagged } from "./observe.ts";
import * as scenarios from "./scenarios.ts";
import { TOKENS } from "./script.ts";

// A cap races with the program, which may run on for a while. The record does not, so only the record is read.
const isCut = (outcome) => isFlagged(outcome) && !isFinished(outcome);

async function maxTurns({ run }) {
  const [batch, serial] = await Promise.all([run(scenarios.batch), run(scenarios.serial)]);
  if (isCut(batch)) {
    const stops = isFlagged(await run(scenarios.exactly)) ? "reached" : "exceeded";
    return { state: "partial", unit: "tool calls", stops };
  }
  if (!isCut(serial)) return ignored("max_turns", serial);
  // The batch made exactly as many model calls as the cap.
  const flagsByToolCalls = isFlagged(batch) && isFlagged(await run(scenarios.exactly));
  return { ...HONORED, unit: "model calls", stops: "exceeded", flagsByToolCalls };
}

async function expectedTurns({ run }) {
  const outcome = await run(scenarios.batch);
  return isFinished(outcome) && ignored("expected_turns", outcome).state === "warned" ? HONORED : { state: "unknown" };
}

const isOverBudget = ({ record }) => record.final_status.endsWith("_BUDGET_EXCEEDED");
const used = ({ record }, bucket) => record.iterations.reduce((sum, { token_usage }) => sum + token_usage[bucket], 0);

const budget = (key, scenario) =>
  async function spend({ run }) {
    const [outcome, dialog] = await Promise.all([run(scenario), run(scenarios.dialog)]);
    if (!isOverBudget(outcome)) return ignored(key, outcome);
    const calls = dialog.requests.length;
    const losses = {
      checkedLate: isFinished(outcome),
      overCountsDialog: used(dialog, "output_tokens") > TOKENS.output * calls,
      underCountsInput: key !== "max_output_tokens" && used(dialog, "uncached_input_tokens") < TOKENS.input * calls,
      needsRateCard: key === "max_usd" && !isOverBudget(await run(scenarios.exactly)),
    };
    return { state: Object.values(losses).includes(true) ? "partial" : "honored", ...losses };
  };

/** The model's cache reads and writes are sized so that the sum in the run's message shows which were counted. */
const counts = (key, bucket) =>
  async function count({ run }) {
    const outcome = await run(scenarios.allowList);
    const buckets = ["uncached_input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];
    const sum = buckets.reduce((total, each) => total + used(outcome, each), 0);
    const isCounted = used(outcome, bucket) > 0 && outcome.record.error_message.includes(String(sum));
    return isCounted ? HONORED : ignored(key, outcome);
  };

async function stopEarly({ run }) {
  const outcome = await run(scenarios.stopping);
  if (!outcome.record.early_stop || isFinished(outcome)) return ignored("stop_early", outcome);
  return { ...HONORED, claimsAvoidedTurns: outcome.report.includes("avoided") };
}

async function gateThreshold({ run }) {
  const outcome = await run(scenarios.stopping);
  const { final_status, success_criteria_results } = outcome.record;
  const passesOnHalf = final_status === "SUCCESS" && success_criteria_results.some(({ score }) => score === 0);
  return passesOnHalf ? HONORED : ignored("gate_threshold", outcome);
}

async function turnTimeout({ run }) {
  const { record } = await run(scenarios.hanging({ turn_timeout: 10 }), ["ERROR"]);
  return record.error_message.includes("timed out") ? HONORED : { state: "unknown" };
}

async function taskTimeout({ run }) {
  await run(scenarios.hanging({ task_timeout: 30, turn_timeout: 600 }), ["TIMEOUT"]);
  return HONORED;
}

export const limitProbes = {
  max_turns: maxTurns,
  expected_turns: expectedTurns,
  task_timeout: taskTimeout,
  turn_timeout: turnTimeout,
  max_input_tokens: budget("max_input_tokens", scenarios.allowList),
  max_output_tokens: budget("max_output_tokens", scenarios.searching),
  max_total_tokens: budget("max_total_tokens", scenarios.denyList),
  max_usd: budget("max_usd", scenarios.writing("plan")),
  count_cached_input: counts("count_cached_input", "cache_read_input_tokens"),
  count_cache_creation: counts("count_cache_creation", "cache_creation_input_tokens"),
  stop_early: stopEarly,
  stop_early_gate_threshold: gateThreshold,
};
