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

/** A row names the harnesses that were checked. Any other is `unknown`. */
export type MatrixRow<Data = unknown> = Readonly<Partial<Record<BuiltInHarness, History<Data>>>>;

export const ran = (where: string): Evidence => ({ how: "ran", where });
export const read = (where: string): Evidence => ({ how: "read", where });

export const NO_AGENT = [{ state: "unused", note: "No agent runs.", evidence: ran("agents/noop_agent.py") }] as const;

/** The same history on each of the harnesses that it was checked on. */
export function on<Data = unknown>(
  harnesses: readonly BuiltInHarness[],
  ...history: History<NoInfer<Data>>
): MatrixRow<Data> {
  return Object.fromEntries(harnesses.map((harness) => [harness, history]));
}

/** A key that only some harnesses have. A unit test holds those that refuse it to the field descriptions. */
export function onlyOn(owners: MatrixRow): MatrixRow {
  return { ...on(["claude-code", "codex", "antigravity", "opencode", "pi", "delegate", "none"], REFUSED), ...owners };
}

export const REFUSED = {
  state: "rejected",
  note: "Not a key of this harness.",
  evidence: ran("models/agent_config.py::parse_agent_config"),
} as const;

export const notYet = (where: string) =>
  ({ state: "rejected", note: "Not in this release.", evidence: ran(where) }) as const;

/** A key that no harness had before this release. `where` is the model that gained it. */
export function addedIn(since: Release, where: string, harnesses: readonly BuiltInHarness[], cell: Cell): MatrixRow {
  return { ...on(harnesses, notYet(where), { ...cell, since }), none: [notYet(where), { ...NO_AGENT[0], since }] };
}

export function isIgnored({ state }: Cell): boolean {
  return state === "silent" || state === "warned";
}
