import { releasesBefore } from "../../base/release.ts";
import { theyDo } from "../../base/words.ts";
import type { Task } from "../../framework/fields/task.ts";
import type { TurnData } from "../../framework/matrix/limit-rows.ts";
import type { Setting } from "../../framework/setting.ts";
import { type Fix, set, unsafe } from "../fix.ts";
import { type Context, defineRule } from "../rule.ts";
import { isTight, toolCallsToAllow } from "./tight-cap.ts";
import { mendedIn } from "./wording.ts";

const ROOMY_CAP = 50;

interface Count extends TurnData {
  readonly cap: number;
  readonly isTight: boolean;
  /** The harnesses of the run that count model calls. */
  readonly peers: string[];
  readonly mended?: string;
  /** With no pin: the last release that counts this way. */
  readonly until?: string;
}

export const maxTurnsUnit = defineRule<Count>({
  id: "max-turns-unit",
  severity: "warning",
  speculates: true,
  summary: "max_turns counts something other than model calls on a harness.",
  docs: {
    why: "A reply that makes twelve tool calls costs one turn on one harness and twelve on another, and a capped row that passes is still a SUCCESS. It is a warning where the cap is tight: 20 or less, or outside a dialog under 1.5 times `expected_turns`. Otherwise it is info.",
    fix: "In the editor only, since a tight cap may be what the task tests: raises it until the unit hardly matters, or lifts it if a timeout bounds the run.",
    bad: "run_limits: { max_turns: 10 }",
    good: "run_limits: { max_turns: null, turn_timeout: 300 }",
    releases: "0.10.1 to 0.12.12",
    flags: { release: "0.11.2", types: ["claude-code", "codex"] },
  },
  inBrief: (harnesses) => ({
    fact: `${theyDo(harnesses, "count")} max_turns in another unit`,
    advice: "task-lint audit shows where a cap was hit.",
  }),
  on: {
    plan({ config, harness }, context) {
      const { matrix, release, subject, report } = context;
      const cap = config.get("run_limits").get("max_turns");
      if (!cap.isAuthored || !cap.value) return;
      const candidates = subject.pin.source === "assumed" ? [...releasesBefore(release), release] : [release];
      const counted = candidates.findLast((each) => countsOtherUnit(matrix.at(each).cell("max_turns", harness)));
      const { unit, stops } = matrix.at(counted ?? release).cell("max_turns", harness);
      if (!counted || !unit || !stops) return;
      const until = counted === release ? undefined : counted;
      const mended = until ? undefined : matrix.firstRelease("max_turns", harness, (cell) => !countsOtherUnit(cell));
      const data = {
        unit,
        stops,
        cap: cap.value,
        isTight: isTight(cap.value, config),
        peers: peersOf(context),
        mended,
        until,
      };
      report({
        at: cap,
        harness,
        data,
        severity: data.isTight ? "warning" : "info",
        assumes: until ? [{ that: "an older release runs" }] : [],
        fixes: data.isTight ? loosen(cap, config) : [],
      });
    },
  },
  describe(cases, release) {
    const { cap, peers, until } = cases[0].data;
    const clauses = cases.map(
      ({ harnesses, data }) => `${data.until ? `up to ${data.until} ` : ""}${describeCount(harnesses, data)}`,
    );
    const reference = peers.length > 0 ? [describeCount(peers, { cap, unit: "model calls", stops: "exceeded" })] : [];
    const advice = until
      ? "Pin the release, to say which applies."
      : cases[0].data.isTight
        ? "Raise the cap, or lift it and rely on the timeouts."
        : "The cap is roomy, and task-lint audit shows whether a run met it.";
    const fault = peers.length > 0 ? "has more than one unit" : `${until ? "may" : "does"} not count model calls`;
    return `max_turns ${fault}${until ? "" : ` (coder-eval ${release})`}: ${[...reference, ...clauses].join("; ")}. ${advice}${mendedIn(cases)}`;
  },
});

function countsOtherUnit({ unit }: Partial<TurnData>): boolean {
  return unit !== undefined && unit !== "model calls";
}

function loosen(cap: Setting, config: Setting<Task>): Fix[] {
  const raised = Math.max(ROOMY_CAP, toolCallsToAllow(config));
  const limits = config.get("run_limits");
  const isBounded = limits.get("task_timeout").value || limits.get("turn_timeout").value;
  return [
    unsafe(`Raise max_turns to ${raised}`, set(cap, raised)),
    ...(isBounded ? [unsafe("Lift max_turns, and let the timeouts bound the run", set(cap, null))] : []),
  ].map((fix) => ({ ...fix, needsChoice: "the cap may be what the task tests" }));
}

function peersOf({ subject: { plans, pin }, matrix }: Context<Count>): string[] {
  const steady = matrix.agents.filter((harness) => matrix.cell("max_turns", harness).unit === "model calls");
  // With no pin, only the first is known to count them in every release.
  const known = pin.source === "assumed" ? steady.slice(0, 1) : steady;
  return known.filter((harness) => plans.some((plan) => plan.harness === harness));
}

function describeCount(harnesses: readonly string[], { cap, unit, stops }: TurnData & { cap: number }): string {
  const boundary = stops === "reached" ? `on reaching ${cap}` : `on going past ${cap}`;
  return `${theyDo(harnesses, "count")} ${unit} and ${harnesses.length === 1 ? "stops" : "stop"} ${boundary}`;
}
