// A query is a function of the files whose results are remembered until a file behind them changes.
// base/database.ts keeps the results. docs/architecture.md says when to write one.
import type { Database } from "./database.ts";

/** Whatever leads to the files: a workspace, a framework or a rule's context. */
export interface QueryHost {
  readonly reader: Database;
}

/** The arguments name a result, so they are plain values. */
export type Argument = string | number | boolean | undefined;

export interface QueryOptions<T> {
  /** A text that is equal for equal results. While it stays the same, nothing that rests on the result is redone. */
  fingerprint?(value: T): string;
  /** The result is plain data and slow to get, so it may come from the cache or from another thread. */
  readonly isStored?: boolean;
}

export interface QueryDefinition extends QueryOptions<unknown> {
  readonly name: string;
  compute(host: QueryHost, ...args: Argument[]): unknown;
}

export interface Query<Host, Args extends Argument[], T> {
  (host: Host, ...args: Args): T;
  readonly definition: QueryDefinition;
  /** False where the result certainly has to be computed. */
  isAtHand(host: Host, ...args: Args): boolean;
}

const definitions = new Map<string, QueryDefinition>();

/** `compute` may depend on its arguments, on the files and on the workspace's flags, and on nothing else. */
export function query<Args extends Argument[], T, Host extends QueryHost = QueryHost>(
  name: string,
  compute: (host: Host, ...args: Args) => T,
  options: QueryOptions<T> = {},
): Query<Host, Args, T> {
  const definition = { name, compute, fingerprint: options.fingerprint, isStored: options.isStored } as QueryDefinition;
  definitions.set(name, definition);
  return Object.assign((host: Host, ...args: Args) => host.reader.resultOf(definition, host, args) as T, {
    definition,
    isAtHand: (host: Host, ...args: Args) => host.reader.isAtHand(definition, host, args),
  });
}

export function queryNamed(name: string): QueryDefinition {
  return definitions.get(name) as QueryDefinition;
}
