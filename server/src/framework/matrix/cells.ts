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

/**
 * How we know a cell, best first.
 * - `real program`: seen by running coder-eval with the harness's own program against a scripted model.
 * - `fake`: seen by running coder-eval with our fake of that program.
 * - `read`: from coder-eval's source; no test proves it.
 *
 * A cell that a project's config states is `declared`.
 */
export type Grade = "real program" | "fake" | "read" | "declared";

export interface Evidence {
  readonly grade: Grade;
  /** The real program's name and version. `Matrix` fills it in. */
  readonly program?: string;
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

/** On a harness that has no program to be had, `Matrix` gives this as `fake`. */
export const real = (where: string): Evidence => ({ grade: "real program", where });
export const faked = (where: string): Evidence => ({ grade: "fake", where });
export const read = (where: string): Evidence => ({ grade: "read", where });

/** `real program (Codex 0.173.0)`, or the grade alone. */
export function describeEvidence({ grade, program }: Evidence): string {
  return program ? `${grade} (${program})` : grade;
}

export const NO_AGENT = [{ state: "unused", note: "No agent runs.", evidence: faked("agents/noop_agent.py") }] as const;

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
  evidence: faked("models/agent_config.py::parse_agent_config"),
} as const;

export const notYet = (where: string) =>
  ({ state: "rejected", note: "Not in this release.", evidence: faked(where) }) as const;

/** A key that no harness had before this release. `where` is the model that gained it. */
export function addedIn(since: Release, where: string, harnesses: readonly BuiltInHarness[], cell: Cell): MatrixRow {
  return { ...on(harnesses, notYet(where), { ...cell, since }), none: [notYet(where), { ...NO_AGENT[0], since }] };
}

export function isIgnored({ state }: Cell): boolean {
  return state === "silent" || state === "warned";
}
