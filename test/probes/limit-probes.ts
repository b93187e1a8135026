import { during } from "../../server/src/base/release.ts";
import { finished, HONORED, ignored, isCapped, toolNames } from "./observe.ts";
import { BATCH, calls, DIALOG, DONE, oneByOne, SERIAL, TOKENS } from "./scenario.ts";

const OVER_BUDGET = ["TOKEN_BUDGET_EXCEEDED", "COST_BUDGET_EXCEEDED"];
const limited = (limits, replies, task = {}) => ({ task: { run_limits: limits, ...task }, exchanges: [replies] });

/** Each script overruns a cap of 2 in its own unit but in none of those above it; `exactly` uses just the cap. */
const UNITS = [
  { unit: "tool calls", over: BATCH.exchanges[0], exactly: [calls(2), DONE] },
  { unit: "model calls", over: SERIAL.exchanges[0], exactly: [calls(1), DONE] },
  { unit: "text messages", over: oneByOne(5, { text: "Next." }), exactly: [calls(1, { text: "Next." }), DONE] },
];

/** The call that shows the cap to be passed may be recorded, unfinished. */
const isCut = (outcome) => isCapped(outcome) && toolNames(outcome).length <= 3;

async function maxTurns({ run }) {
  const capped = async (replies) => finished(await run({ ...BATCH, exchanges: [replies] }));
  for (const { unit, over, exactly } of UNITS) {
    const outcome = await capped(over);
    if (!isCut(outcome)) continue;
    return {
      state: unit === "model calls" ? "honored" : "partial",
      unit,
      stops: isCapped(await capped(exactly)) ? "reached" : "exceeded",
      flagsByToolCalls: unit !== "tool calls" && isCapped(await capped(BATCH.exchanges[0])),
      leftToCli: toolNames(await capped(over.map((reply) => ({ ...reply, overruns: true })))).length > 3,
    };
  }
  return ignored("max_turns", await capped(SERIAL.exchanges[0]));
}

async function expectedTurns({ run }) {
  const warns = async (expected) => {
    const outcome = finished(await run(limited({ expected_turns: expected }, [calls(12), DONE])));
    return toolNames(outcome).length === 12 && ignored("expected_turns", outcome).state === "warned";
  };
  // A final reply counts as one more on some harnesses.
  return (await warns(11)) && !(await warns(13)) ? HONORED : { state: "unknown" };
}

const hanging = (limits) => ({ ...limited(limits, [{ ...DONE, hangs: true }]), waits: true });

async function turnTimeout({ run }) {
  const inBackground = { exchanges: [[calls(1, { background: true }), DONE]], waits: true };
  const [hung, background] = await Promise.all([run(hanging({ turn_timeout: 10 })), run(inBackground)]);
  const isTimedOut = /timed out/.test(finished(hung, ["ERROR"]).record.error_message);
  const [command] = finished(background).record.iterations[0].commands;
  return { state: isTimedOut ? "honored" : "unknown", abandonsBackground: command.result_status !== "success" };
}

async function taskTimeout({ run }) {
  finished(await run(hanging({ task_timeout: 30, turn_timeout: 60 })), ["TIMEOUT"]);
  return HONORED;
}

async function overspends(run, scenario) {
  const { record } = finished(await run(scenario), ["SUCCESS", ...OVER_BUDGET]);
  return OVER_BUDGET.includes(record.final_status);
}

const budget = (key, perCall) =>
  async function spend({ run }) {
    const costOfOneCall = async () => finished(await run(limited({}, [DONE]))).record.total_token_usage.total_cost_usd;
    const each = perCall ?? (await costOfOneCall());
    const sixCalls = (task) => limited({ [key]: each * 2 }, oneByOne(5), task);
    if (!(await overspends(run, sixCalls()))) return ignored(key, await run(sixCalls()));
    const twoExchanges = limited({ [key]: each * 2.5 }, [DONE], { simulation: DIALOG });
    const losses = {
      checkedLate: toolNames(await run(sixCalls())).length === 5,
      overCountsDialog: await overspends(run, twoExchanges),
      needsRateCard: !(await overspends(run, sixCalls({ agent: { model: "not-on-the-rate-card" } }))),
    };
    return { state: Object.values(losses).includes(true) ? "partial" : "honored", ...losses };
  };

const counts = (key) =>
  async function count({ run }) {
    const scenario = (isCounted) => limited({ max_input_tokens: TOKENS.input * 2, [key]: isCounted }, [DONE]);
    const matters = (await overspends(run, scenario(true))) && !(await overspends(run, scenario(false)));
    return matters ? HONORED : ignored(key, await run(scenario(true)));
  };

/** Five calls, of which the first decides the armed criteria. */
function armed(release, limits = {}, criteria = [{}]) {
  const isBlock = during(release, { since: "0.9.5" });
  const success_criteria = criteria.map((more) => ({
    type: "command_executed",
    description: "Calls the shell.",
    tool_name: "Bash",
    ...more,
    ...(isBlock ? { stop_early: { on_pass: "stop" } } : { stop_when: "max_count" in more ? "fail" : "pass" }),
  }));
  return limited({ ...(!isBlock && { stop_early: true }), ...limits }, oneByOne(5), { success_criteria });
}

async function stopEarly({ run, release }) {
  const outcome = finished(await run(armed(release)));
  if (!outcome.record.early_stop || toolNames(outcome).length === 5) return ignored("stop_early", outcome);
  return { ...HONORED, claimsAvoidedTurns: outcome.report.includes("avoided") };
}

async function gateThreshold({ run, release }) {
  // The key alone first, because a harness may take it and yet refuse the criteria.
  finished(await run(limited({ stop_early_gate_threshold: 0.4 }, [DONE])));
  const halfPass = [{}, { min_count: 0, max_count: 0 }];
  const gated = async (threshold) =>
    finished(await run(armed(release, { stop_early_gate_threshold: threshold }, halfPass)), ["SUCCESS", "FAILURE"]);
  const [low, high] = [await gated(0.4), await gated(1)];
  return low.record.final_status === high.record.final_status ? ignored("gate_threshold", low) : HONORED;
}

export const limitProbes = {
  max_turns: maxTurns,
  expected_turns: expectedTurns,
  task_timeout: taskTimeout,
  turn_timeout: turnTimeout,
  max_input_tokens: budget("max_input_tokens", TOKENS.input),
  max_output_tokens: budget("max_output_tokens", TOKENS.output),
  max_total_tokens: budget("max_total_tokens", TOKENS.input + TOKENS.output),
  max_usd: budget("max_usd"),
  count_cached_input: counts("count_cached_input"),
  count_cache_creation: counts("count_cache_creation"),
  stop_early: stopEarly,
  stop_early_gate_threshold: gateThreshold,
};
