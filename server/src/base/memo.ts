// The remembered result of one call of a query, and how a change spreads from it to the results that rest on it.
import type { Argument, QueryDefinition, QueryHost } from "./query.ts";

/** What a query with a fingerprint answered. */
export interface Fact {
  readonly query: string;
  readonly args: readonly Argument[];
  readonly fingerprint: string;
}

export class Memo {
  /** A `stale` result has to be computed again. A `suspect` one rests on a stale one that may yet come out the same. */
  state: "current" | "suspect" | "stale" = "stale";
  value: unknown = undefined;
  /** A failure is remembered like a value, so that it too is forgotten when its cause changes. */
  failure: { readonly error: unknown } | undefined = undefined;
  inputs: Memo[] = [];
  readonly dependents = new Set<Memo>();
  private knownFact: Fact | undefined = undefined;

  constructor(
    readonly query: QueryDefinition,
    readonly host: QueryHost,
    readonly args: readonly Argument[],
  ) {}

  get fact(): Fact {
    const { query, args, value, failure } = this;
    this.knownFact ??= {
      query: query.name,
      args,
      fingerprint: failure ? "failed" : (query.fingerprint?.(value) ?? ""),
    };
    return this.knownFact;
  }

  /** The nearest inputs that have a fingerprint. Every read has one. */
  get factsBehind(): Fact[] {
    const reached = new Set(this.inputs);
    const facts: Fact[] = [];
    for (const input of reached) {
      if (input.query.fingerprint) facts.push(input.fact);
      else for (const inner of input.inputs) reached.add(inner);
    }
    return facts;
  }

  addInput(input: Memo): void {
    if (input.dependents.has(this)) return;
    input.dependents.add(this);
    this.inputs.push(input);
  }

  dropInputs(): void {
    for (const input of this.inputs.splice(0)) input.dependents.delete(this);
  }

  /** Takes a new result. Its dependents have to be redone, unless its fingerprint is the same as before. */
  settle(value: unknown, failure?: Memo["failure"]): void {
    const before = this.knownFact;
    this.value = value;
    this.failure = failure;
    this.knownFact = undefined;
    this.state = "current";
    if (this.dependents.size > 0 && (failure || before?.fingerprint !== this.fact.fingerprint))
      this.markDependentsStale();
  }

  markStale(): void {
    if (this.state === "stale") return;
    // The old fingerprint is kept, for `settle` to compare with.
    this.knownFact = this.query.fingerprint && this.fact;
    this.state = "stale";
    // Nothing may ever ask for the result again, as after its file is closed, so its memory is freed now.
    this.value = undefined;
    if (!this.query.fingerprint) this.markDependentsStale();
    else for (const dependent of this.dependents) dependent.markSuspect();
  }

  markDependentsStale(): void {
    for (const dependent of this.dependents) dependent.markStale();
  }

  private markSuspect(): void {
    if (this.state !== "current") return;
    this.state = "suspect";
    for (const dependent of this.dependents) dependent.markSuspect();
  }
}
