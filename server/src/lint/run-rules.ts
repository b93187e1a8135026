import { messageOf } from "../base/errors.ts";
import type { Origin } from "../framework/origin.ts";
import { Setting } from "../framework/setting.ts";
import { locate } from "../project/location.ts";
import type { Subject } from "../project/subject.ts";
import type { Workspace } from "../project/workspace.ts";
import { originOf } from "../rules/fix.ts";
import { commandsOf } from "../rules/inputs/commands.ts";
import { plansOf, speculativePlansOf } from "../rules/inputs/plans.ts";
import { regexesOf } from "../rules/inputs/regexes.ts";
import type { Check, Context, FileReport, Report } from "../rules/rule.ts";
import type { FileScopes } from "../rules/scopes.ts";
import { spanInScalar } from "../yaml/scalar-offsets.ts";
import { lowest, type Sighting } from "./finding.ts";
import { refusalsOf } from "./refusals.ts";
import { type VisitorsByScope, visitorsIn } from "./visitors.ts";

export interface RuleOutcome {
  readonly sightings: Sighting[];
  /** What a rule sees in an experiment when no task is laid over it. It counts only if no real task takes it. */
  readonly sightingsAlone: Sighting[];
  /** Rules that threw. */
  readonly failures: string[];
}

/** Calls each rule and each policy with the inputs of its scopes, and keeps what it reports as plain data. */
export function runRules(subject: Subject, workspace: Workspace): RuleOutcome {
  const engine = new Engine(visitorsIn(subject.project, subject.source.path), subject);
  const refusals = refusalsOf(subject, workspace);
  engine.visit("refusal", () => refusals.filter(({ plan }) => !plan));
  if (subject.role === "task") {
    engine.visit("task", () => [subject]);
    engine.visit("criterion", () => subject.criteria.map(({ criterion, row }) => ({ criterion, row, task: subject })));
  } else engine.visit("experiment", () => [subject]);
  engine.visit("regex", () => regexesOf(subject));
  engine.visit("command", () => commandsOf(subject));
  const ownCount = engine.sightings.length;
  engine.visit("refusal", () => refusals.filter(({ plan }) => plan));
  engine.visit("file", () => [subject]);
  engine.visit("plan", () => plansOf(subject));
  engine.visit("plan", () => speculativePlansOf(subject), true);
  const sightingsAlone = subject.role === "experiment" ? engine.sightings.splice(ownCount) : [];
  return { sightings: engine.sightings, sightingsAlone, failures: [...engine.failures] };
}

class Engine {
  readonly sightings: Sighting[] = [];
  readonly failures = new Set<string>();
  private readonly seen = new Map<Origin, Set<string>>();
  private readonly context: Context<unknown>;
  private rule: Check | undefined;

  constructor(
    private readonly visitors: VisitorsByScope,
    private readonly subject: Subject,
  ) {
    const { release, matrix, reader } = subject.framework;
    this.context = { subject, release, matrix, reader, report: (report) => this.record(report) };
  }

  /** Input by input, so that rules can share what they derive from the one at hand. */
  visit<S extends keyof FileScopes>(scope: S, makeInputs: () => readonly FileScopes[S][], isSpeculation = false): void {
    const visitors = this.visitors.get(scope);
    if (!visitors) return;
    for (const input of makeInputs()) {
      for (const { check, visit } of visitors) {
        if (isSpeculation && !check.speculates) continue;
        this.rule = check;
        try {
          visit(input, this.context);
        } catch (error) {
          const place = this.subject.source.path;
          this.failures.add(
            `The rule ${check.id} failed on ${place}, which is a bug in task-lint: ${messageOf(error)}`,
          );
        }
      }
    }
  }

  private record(report: Report<unknown>): void {
    const rule = this.rule as Check;
    const origin = originOf(report.at);
    const says = "message" in report ? { message: report.message } : { data: report.data };
    // The plans of several runs mostly repeat each other.
    const identity = JSON.stringify([
      rule.id,
      report.harness,
      report.severity,
      report.topic,
      report.within,
      says,
      report.fixes,
    ]);
    const seen = this.seen.get(origin) ?? new Set();
    if (origin.source.kind === "packaged" || seen.has(identity)) return;
    this.seen.set(origin, seen.add(identity));
    const { subject } = this;
    const related = (report.related ?? []).map(({ at, message }) => ({ origin: originOf(at), message }));
    const isSpeculative =
      rule.speculates &&
      report.harness !== undefined &&
      !subject.plans.some(({ harness }) => harness === report.harness);
    const isSkipped = !rule.isLoadRule && subject.role === "task" && subject.task.view.get("skip").value === true;
    this.sightings.push({
      rule: rule.id,
      at: locate(origin, spanOf(report, origin)),
      topic: report.topic,
      severity: report.severity ?? rule.severity,
      atMost: lowest("error", report.atMost, isSpeculative || isSkipped ? "info" : undefined),
      harness: report.harness,
      says,
      related: related.map(({ origin, message }) => ({ ...locate(origin), message })),
      fixes: report.fixes ?? [],
      effect: report.effect,
      isSpeculative,
      restsOnDefault:
        subject.role === "task" &&
        related.some(({ origin }) => origin.source.kind === "packaged") &&
        !subject.plans.some(({ run }) => run.isDeclared),
    });
  }
}

function spanOf({ at, span, within }: FileReport, { node, source }: Origin): FileReport["span"] {
  if (!within || node?.kind !== "scalar") return span;
  // A text that a dataset row has changed no longer lines up with the file.
  const isAsWritten = !(at instanceof Setting) || at.value === node.datum.value;
  return isAsWritten ? spanInScalar(source.text, node, within) : undefined;
}
