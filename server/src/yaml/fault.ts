import type { Span } from "../base/text.ts";
import type { SyntaxProblem } from "./nodes.ts";

/**
 * How far a fault reaches. One in a `value` is certain wherever it is found. One in the `structure` may be the work of
 * an earlier repair. Past a `limit`, reading stops.
 */
export type FaultReach = "value" | "structure" | "limit";

/** Ends one attempt at parsing. */
export class SyntaxFault extends Error {
  readonly problem: SyntaxProblem;

  constructor(
    at: Span | number,
    message: string,
    readonly reach: FaultReach = "structure",
  ) {
    super(message);
    const { start, end } = typeof at === "number" ? { start: at, end: at + 1 } : at;
    this.problem = { start, end, message, ...(reach === "limit" && { isOurLimit: true }) };
  }
}
