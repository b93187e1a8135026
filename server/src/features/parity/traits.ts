// Rows of the parity table for what no setting causes: how a harness records calls, and which files it reads.
import type { Subject } from "../../project/subject.ts";
import { originOf } from "../../rules/fix.ts";
import { regexesOf } from "../../rules/inputs/regexes.ts";
import { failureNotRecorded } from "../../rules/parity/failure-not-recorded.ts";
import { instructionsNotRead } from "../../rules/parity/instructions-not-read.ts";
import { patternDependsOnHarness } from "../../rules/parity/pattern-depends-on-harness.ts";
import type { Context, FileReport } from "../../rules/rule.ts";
import type { HarnessPlan } from "../../rules/scopes.ts";
import { contextOf } from "./outcomes.ts";
import type { Answer } from "./rows.ts";

interface Trait {
  readonly label: string;
  readonly gets: string;
  readonly loss: string;
  /** Runs the rule that knows where the trait is felt. */
  ask(context: Context<unknown>, plans: readonly HarnessPlan[]): void;
}

const TRAITS: readonly Trait[] = [
  {
    label: "instruction files",
    gets: "read",
    loss: "not read",
    ask(context, plans) {
      for (const plan of plans) instructionsNotRead.on.plan?.(plan, context);
    },
  },
  {
    label: "require_success",
    gets: "applied",
    loss: "failures count too",
    ask(context) {
      const task = context.subject;
      if (task.role === "task")
        for (const each of task.criteria) failureNotRecorded.on.criterion?.({ ...each, task }, context);
    },
  },
  {
    label: "command_pattern",
    gets: "as written",
    loss: "matches other calls",
    ask(context) {
      for (const input of regexesOf(context.subject)) patternDependsOnHarness.on.regex?.(input, context);
    },
  },
];

/** The traits that change this task on one of the plans' harnesses, each with what becomes of it in a plan. */
export function traitsFeltIn(
  subject: Subject,
  plans: readonly HarnessPlan[],
): [string, (plan: HarnessPlan) => Answer][] {
  return TRAITS.flatMap(({ label, gets, loss, ask }) => {
    const reports: FileReport[] = [];
    ask(
      contextOf(subject, (report) => reports.push(report)),
      plans,
    );
    const reportOn = (plan: HarnessPlan): FileReport | undefined =>
      reports.find(({ harness, severity }) => harness === plan.harness && severity !== "info");
    const answer = (plan: HarnessPlan): Answer => {
      const report = reportOn(plan);
      return report ? { state: "partial", gets: loss, loss, origin: originOf(report.at) } : { state: "honored", gets };
    };
    return plans.some(reportOn) ? [[label, answer]] : [];
  });
}
