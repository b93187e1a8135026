// The one place that calls rules, for a file and for the suite alike.

import { memoized } from "../base/collections.ts";
import { messageOf } from "../base/errors.ts";
import type { Check } from "../rules/rule.ts";

type Scope = keyof Check["on"];

/** Where the rules' words go, and what they get to see. */
export interface Listener<RuleReport> {
  /** The rule's context, less `report`. */
  readonly context: object;
  onReport(rule: Check, report: RuleReport): void;
  /** A throw costs only what that rule would still have said of that input. */
  onThrow(rule: Check, error: unknown): void;
}

const rulesOn = memoized((rules: readonly Check[]) => memoized((scope: Scope) => rules.filter(({ on }) => on[scope])));

/** Calls each rule that takes the scope with each input. */
export function runRules<R>(rules: readonly Check[], scope: Scope, inputs: readonly unknown[], to: Listener<R>): void {
  // All calls share one context, since a suite makes a great many. `report` speaks for the rule that is running.
  let rule: Check;
  const context = { ...to.context, report: (report: R) => to.onReport(rule, report) };
  for (const input of inputs) {
    for (rule of rulesOn(rules)(scope)) {
      try {
        rule.on[scope]?.(input as never, context as never);
      } catch (error) {
        to.onThrow(rule, error);
      }
    }
  }
}

export function ruleFailure(rule: string, where: string, error: unknown): string {
  return `The rule ${rule} failed on ${where}, which is a bug in task-lint: ${messageOf(error)}`;
}
