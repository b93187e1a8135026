import type { Release } from "../../base/release.ts";
import type { BuiltInHarness } from "../fields/agent.ts";

/**
 * - `honored`: it does what it says.
 * - `partial`: it does part of that; the cell's data says what is lost.
 * - `silent`, `warned`: it is ignored, without or with a line in the run's log.
 * - `rejected`: the task is skipped or the run aborts.
 * - `unused`: the harness has nothing that it could apply to.
 */
export const STATES = ["honored", "partial", "silent", "warned", "rejected", "unused", "unknown"] as const;
export type State = (typeof STATES)[number];

export interface Evidence {
  /** `ran`: seen by running the release's adapter against a fake SDK. `read`: from source; no probe proves it. */
  readonly how: "ran" | "read";
  /** In coder-eval's source. A bare name is in the harness's own module. */
  readonly where: string;
}

export type Cell<Data = unknown> = Partial<Data> & {
  readonly state: State;
  readonly note: string;
  readonly evidence: Evidence;
  /** It holds from here until the next cell starts. */
  readonly since?: Release;
};

/** A harness's cells, oldest first. The first has no `since`, so no release is left out. */
export type History<Data> = readonly [Cell<Data> & { since?: undefined }, ...(Cell<Data> & { since: Release })[]];

/** A harness that is missing from a row does not compile. */
export type MatrixRow<Data = unknown> = Readonly<Record<BuiltInHarness, History<Data>>>;

export const ran = (where: string): Evidence => ({ how: "ran", where });
export const read = (where: string): Evidence => ({ how: "read", where });

export const NO_AGENT = [{ state: "unused", note: "No agent runs.", evidence: ran("agents/noop_agent.py") }] as const;

export function onEveryAgent<Data = unknown>(...history: History<NoInfer<Data>>): MatrixRow<Data> {
  const none = NO_AGENT as History<unknown> as History<Data>;
  return {
    "claude-code": history,
    codex: history,
    antigravity: history,
    opencode: history,
    pi: history,
    delegate: history,
    none,
  };
}

/** A key that only some harnesses have. */
export function onlyOn(owners: Partial<MatrixRow>): MatrixRow {
  const refused: History<unknown> = [REFUSED];
  return { ...onEveryAgent(REFUSED), none: refused, ...owners };
}

export const REFUSED = {
  state: "rejected",
  note: "Not a key of this harness.",
  evidence: ran("models/agent_config.py::parse_agent_config"),
} as const;

export const notYet = (where: string) =>
  ({ state: "rejected", note: "Not in this release.", evidence: ran(where) }) as const;

/** A key that every harness has from this release on, and none had before. `where` is the model that gained it. */
export function addedIn(since: Release, where: string, cell: Cell): MatrixRow {
  return { ...onEveryAgent(notYet(where), { ...cell, since }), none: [notYet(where), { ...NO_AGENT[0], since }] };
}

export function isIgnored({ state }: Cell): boolean {
  return state === "silent" || state === "warned";
}
