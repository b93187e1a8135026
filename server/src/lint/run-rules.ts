import { cached } from "../base/collections.ts";
import { messageOf } from "../base/errors.ts";
import type { Span } from "../base/text.ts";
import type { Origin } from "../framework/origin.ts";
import { Setting } from "../framework/setting.ts";
import { locate } from "../project/location.ts";
import { isSkippedTask, type Subject } from "../project/subject.ts";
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
  const ownCount = engine.sightings.size;
  engine.visit("refusal", () => refusals.filter(({ plan }) => plan));
  engine.visit("file", () => [subject]);
  engine.visit("plan", () => plansOf(subject));
  engine.visit("plan", () => speculativePlansOf(subject), true);
  const sightings = [...engine.sightings];
  const sightingsAlone = subject.role === "experiment" ? sightings.splice(ownCount) : [];
  return { sightings, sightingsAlone, failures: [...engine.failures] };
}

type Claim = Omit<Sighting, "at">;

const sharedSightings = new WeakMap<Origin, Map<string, Sighting>>();

class Engine {
  readonly sightings = new Set<Sighting>();
  readonly failures = new Set<string>();
  private readonly ownSightings = new Map<Origin, Map<string, Sighting>>();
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
    const { subject } = this;
    const rule = this.rule as Check;
    const origin = originOf(report.at);
    if (origin.source.kind === "packaged") return;
    const { harness, topic, effect, fixes = [], severity = rule.severity } = report;
    const related = (report.related ?? []).map(({ at, message }) => ({ origin: originOf(at), message }));
    const isSpeculative =
      rule.speculates && harness !== undefined && !subject.plans.some((plan) => plan.harness === harness);
    const isSkipped = !rule.isLoadRule && isSkippedTask(subject);
    const claim: Claim = {
      rule: rule.id,
      harness,
      severity,
      atMost: lowest("error", report.atMost, isSpeculative || isSkipped ? "info" : undefined),
      topic,
      says: "message" in report ? { message: report.message } : { data: report.data },
      related: related.map(({ origin, message }) => ({ message, ...locate(origin) })),
      fixes,
      effect,
      isSpeculative,
      restsOnDefault:
        subject.role === "task" &&
        related.some(({ origin }) => origin.source.kind === "packaged") &&
        !subject.plans.some(({ run }) => run.isDeclared),
    };
    this.sightings.add(this.sightingOf(claim, origin, spanOf(report, origin)));
  }

  /** The plans of a task mostly repeat each other, and so do the tasks of an experiment. They share one sighting. */
  private sightingOf(claim: Claim, origin: Origin, span: Span | undefined): Sighting {
    const isShared =
      origin.source !== this.subject.source &&
      claim.related.length === 0 &&
      claim.fixes.every(({ operations }) => operations.every(({ file }) => file === origin.source.path));
    const earlier = cached(isShared ? sharedSightings : this.ownSightings, origin, () => new Map<string, Sighting>());
    const key = JSON.stringify([claim, span?.start, span?.end]);
    return cached(earlier, key, () => ({ at: locate(origin, span), ...claim }));
  }
}

function spanOf({ at, span, within }: FileReport, { node, source }: Origin): FileReport["span"] {
  if (!within || node?.kind !== "scalar") return span;
  // A text that a dataset row has changed no longer lines up with the file.
  const isAsWritten = !(at instanceof Setting) || at.value === node.datum.value;
  return isAsWritten ? spanInScalar(source.text, node, within) : undefined;
}
