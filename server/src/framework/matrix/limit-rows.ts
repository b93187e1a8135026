import { addedIn, faked, type History, type MatrixRow, NO_AGENT, notYet, on, read, real } from "./cells.ts";

export type TurnUnit = "model calls" | "tool calls" | "text messages";

export interface TurnData {
  readonly unit: TurnUnit;
  /** `reached`: using exactly the cap already counts as capped. `exceeded`: only going past it does. */
  readonly stops: "reached" | "exceeded";
  /** The adapter passes the cap on, and does not stop a command line that runs past it. */
  readonly leftToCli?: boolean;
  /** An exchange that was not cut is flagged as capped once it has made as many tool calls as the cap. */
  readonly flagsByToolCalls?: boolean;
}

export const MODEL_CALLS = {
  state: "honored",
  unit: "model calls",
  stops: "exceeded",
  note: "Counts model calls.",
} as const;

const FALSE_FLAG = "A row with that many tool calls is flagged as capped, though it was not cut.";

const countedLate: History<TurnData> = [
  { state: "silent", note: "Never read.", evidence: real("communicate") },
  {
    since: "0.10.1",
    state: "partial",
    unit: "tool calls",
    stops: "reached",
    note: "Counts finished tool calls; using exactly the cap is capped.",
    evidence: real("max_turns_reached"),
  },
  { since: "0.12.6", ...MODEL_CALLS, evidence: real("max_turns_reached") },
];

const maxTurns: MatrixRow<TurnData> = {
  "claude-code": [
    {
      ...MODEL_CALLS,
      leftToCli: true,
      flagsByToolCalls: true,
      note: `Counts model calls; only the CLI enforces it. ${FALSE_FLAG}`,
      evidence: real("finalize"),
    },
    {
      since: "0.12.6",
      ...MODEL_CALLS,
      flagsByToolCalls: true,
      note: `Counts model calls. ${FALSE_FLAG}`,
      evidence: real("_pump_messages"),
    },
  ],
  codex: countedLate,
  antigravity: countedLate,
  opencode: [{ ...MODEL_CALLS, evidence: real("communicate") }],
  pi: [{ ...MODEL_CALLS, evidence: real("communicate") }],
  delegate: [
    {
      state: "partial",
      unit: "text messages",
      stops: "reached",
      note: "Counts text messages; replies that only call tools are free.",
      evidence: faked("communicate"),
    },
    {
      since: "0.12.6",
      state: "partial",
      unit: "tool calls",
      stops: "reached",
      note: "Each finished tool opens a new turn, so it counts tool calls; using exactly the cap is capped.",
      evidence: faked("_handle_event"),
    },
    { since: "0.12.13", ...MODEL_CALLS, evidence: faked("on_usage_frame") },
  ],
  none: NO_AGENT,
};

export interface BudgetData {
  /** It is compared only once an exchange is over. */
  readonly checkedLate: boolean;
  /** In a dialog, earlier exchanges are counted again. */
  readonly overCountsDialog: boolean;
  /** Cost comes from coder-eval's rate card alone, and the check is skipped for a model that is not on it. */
  readonly needsRateCard: boolean;
  /** Cached tokens are taken off the uncached input as well, so a run with a cache seems to spend less. */
  readonly underCountsInput: boolean;
}

function budget(counted: "output" | "input too" | "cost"): MatrixRow<BudgetData> {
  const late = {
    state: "partial",
    checkedLate: true,
    note: "Checked after each exchange, not during it.",
    evidence: real("orchestrator.py::_check_run_limits"),
  } as const;
  const unpriced = { needsRateCard: true, note: `${late.note} Skipped for a model that the rate card lacks.` };
  const carded = { ...late, ...(counted === "cost" && unpriced) };
  const short = { underCountsInput: true, note: `${carded.note} Cached tokens are taken off the input twice.` };
  const again = {
    overCountsDialog: true,
    note: "Checked after each exchange; a dialog's earlier exchanges are counted again.",
  };
  return {
    ...on<BudgetData>(["opencode", "pi"], late),
    "claude-code": [
      { ...late, ...again, evidence: faked("_turn_usage_slice") },
      { ...late, since: "0.12.13" },
    ],
    codex: [
      { ...carded, ...again, evidence: faked("_token_usage_from_sdk") },
      { ...carded, since: "0.10.1" },
    ],
    antigravity: [{ ...carded, ...(counted !== "output" && short) }],
    delegate: [carded],
    none: NO_AGENT,
  };
}

export interface EarlyStopData {
  /** Reports say how many turns a stop avoided, by subtracting from max_turns. */
  readonly claimsAvoidedTurns: boolean;
}

const STOPS = {
  state: "honored",
  note: "Ends the run once the armed criteria are decided.",
  evidence: real("orchestration/early_stop.py::validate_early_stop"),
} as const;
const STOPS_ON_FAKE = { ...STOPS, evidence: faked(STOPS.evidence.where) };
const CANNOT_STOP = { ...STOPS_ON_FAKE, state: "rejected", note: "The run aborts." } as const;
const NOT_YET = notYet("models/limits.py::RunLimits");
const stopsLater: History<EarlyStopData> = [
  NOT_YET,
  { ...CANNOT_STOP, since: "0.8.4" },
  { ...STOPS_ON_FAKE, since: "0.9.1", claimsAvoidedTurns: true },
  { ...STOPS, since: "0.10.1" },
];

const stopEarly: MatrixRow<EarlyStopData> = {
  ...on<EarlyStopData>(["opencode", "pi", "delegate"], STOPS),
  "claude-code": [
    NOT_YET,
    { ...STOPS_ON_FAKE, since: "0.8.4", claimsAvoidedTurns: true },
    { ...STOPS, since: "0.10.1" },
  ],
  codex: stopsLater,
  antigravity: stopsLater,
  none: [
    NOT_YET,
    {
      ...CANNOT_STOP,
      since: "0.8.4",
      note: "There is no agent to stop.",
      evidence: faked("models/tasks.py::check_none_agent"),
    },
  ],
};

export interface TimeoutData {
  /** Grading starts while a command that went to the background still runs. */
  readonly abandonsBackground: boolean;
}

const COUNTED = {
  state: "honored",
  note: "Counted against the token budgets.",
  evidence: real("orchestrator.py::_check_run_limits"),
} as const;
const noCacheBucket = (where: string) =>
  [{ state: "silent", note: "The harness reports no cache writes.", evidence: real(where) }] as const;
const PER_EXCHANGE = {
  state: "honored",
  note: "Bounds each exchange; going over is an ERROR.",
  evidence: real("orchestrator.py::_communicate_with_retry"),
} as const;
const WHOLE_TASK = {
  state: "honored",
  note: "Bounds the task and its grading; going over is a TIMEOUT.",
  evidence: real("orchestrator.py::run"),
} as const;

export const limitRows = {
  max_turns: maxTurns,
  expected_turns: {
    ...on(["claude-code", "codex", "antigravity", "opencode", "pi", "delegate"], {
      state: "honored",
      note: "Counts tool calls over the whole task, and only warns.",
      evidence: real("orchestrator.py::_check_expected_turns"),
    }),
    none: NO_AGENT,
  },
  task_timeout: {
    ...on(["claude-code", "codex", "antigravity", "opencode", "pi", "delegate"], WHOLE_TASK),
    none: [{ ...WHOLE_TASK, evidence: read("orchestrator.py::run") }],
  } satisfies MatrixRow,
  turn_timeout: {
    ...on(["claude-code", "codex", "opencode", "pi", "delegate"], PER_EXCHANGE),
    antigravity: [
      {
        ...PER_EXCHANGE,
        abandonsBackground: true,
        note: "Bounds each exchange. A command that goes to the background is not awaited.",
        evidence: faked(PER_EXCHANGE.evidence.where),
      },
      {
        ...PER_EXCHANGE,
        since: "0.10.1",
        note: "Bounds each exchange. A background command is awaited for 80% of it.",
      },
    ],
    none: NO_AGENT,
  } satisfies MatrixRow<TimeoutData>,
  max_input_tokens: budget("input too"),
  max_output_tokens: budget("output"),
  max_total_tokens: budget("input too"),
  max_usd: budget("cost"),
  count_cached_input: {
    ...on(["claude-code", "codex", "antigravity", "opencode", "pi", "delegate"], COUNTED),
    none: NO_AGENT,
  },
  count_cache_creation: {
    ...on(["claude-code", "opencode", "pi", "delegate"], COUNTED),
    codex: noCacheBucket("_token_usage_from_sdk"),
    antigravity: noCacheBucket("_to_token_usage"),
    none: NO_AGENT,
  } satisfies MatrixRow,
  stop_early: stopEarly,
  stop_early_gate_threshold: addedIn(
    "0.9.3",
    "models/limits.py::RunLimits",
    ["claude-code", "codex", "antigravity", "opencode", "pi", "delegate"],
    {
      state: "honored",
      note: "Applies after an early stop.",
      evidence: real("models/results.py::armed_criteria_passed"),
    },
  ),
};
