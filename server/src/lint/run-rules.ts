// The one place that calls rules, for a file and for the suite alike.

import { groupBy } from "../base/collections.ts";
import { messageOf } from "../base/errors.ts";
import type { Check } from "../rules/rule.ts";

interface Visitor {
  readonly scope: string;
  readonly rule: Check;
  visit(input: unknown, context: unknown): void;
}

export type VisitorsByScope = ReadonlyMap<string, readonly Visitor[]>;

export function visitorsOf(rules: readonly Check[]): VisitorsByScope {
  const visitors = rules.flatMap((rule) =>
    Object.entries(rule.on).map(([scope, visit]) => ({ scope, rule, visit }) as Visitor),
  );
  return groupBy(visitors, ({ scope }) => scope);
}

/** Where the rules' words go, and what they get to see. */
export interface Listener<RuleReport> {
  /** The rule's context, less `report`. */
  readonly context: object;
  onReport(rule: Check, report: RuleReport): void;
  /** A throw costs only what that rule would still have said of that input. */
  onThrow(rule: Check, error: unknown): void;
}

/** Calls each visitor with each input. */
export function runRules<RuleReport>(
  visitors: readonly Visitor[],
  inputs: readonly unknown[],
  listener: Listener<RuleReport>,
): void {
  let running: Check;
  const context = { ...listener.context, report: (report: RuleReport) => listener.onReport(running, report) };
  for (const input of inputs) {
    for (const { rule, visit } of visitors) {
      running = rule;
      try {
        visit(input, context);
      } catch (error) {
        listener.onThrow(rule, error);
      }
    }
  }
}

export function ruleFailure(rule: string, where: string, error: unknown): string {
  return `The rule ${rule} failed on ${where}, which is a bug in task-lint: ${messageOf(error)}`;
}
