import { type IgnoreComment, suppresses } from "../project/ignore-comments.ts";
import type { Workspace } from "../project/workspace.ts";
import { dependsOnHarness, RULE_IDS, RULES } from "../rules/registry.ts";
import type { Rule, SuiteContext } from "../rules/rule.ts";
import type { IgnoreInput, SuiteScopes } from "../rules/scopes.ts";
import { type FileResult, partlySeen } from "./check-file.ts";
import { lowest, type Sighting } from "./finding.ts";
import { FixConditions } from "./fix/conditions.ts";
import type { Judged } from "./group.ts";
import type { Suite } from "./suite.ts";

/** Gives sightings their final level, and drops those that the config or a comment turns off. */
export class Judge {
  readonly judged: Judged[] = [];
  private readonly byFile: ReadonlyMap<string, FileResult>;
  private readonly partial: ReadonlySet<string>;
  private readonly fixConditions: FixConditions;
  private readonly admitted = new Set<Sighting>();
  private readonly used = new Map<IgnoreComment, Set<string>>();

  constructor(
    private readonly workspace: Workspace,
    private readonly suite: Suite,
    results: readonly FileResult[],
  ) {
    this.byFile = new Map(results.map((result) => [result.file, result]));
    this.partial = partlySeen(results);
    this.fixConditions = new FixConditions(workspace, suite.isChecked);
  }

  /** `from` is the file whose check gave the sightings; they may lie in another. */
  admit(sightings: readonly Sighting[], from: FileResult): void {
    const project = sightings.length > 0 ? this.workspace.projectOf(from.file) : undefined;
    for (const sighting of sightings) {
      // Tasks of one project and release share the sightings in their experiment.
      if (this.admitted.has(sighting)) continue;
      if (sighting.fixes.every(({ holdsIf }) => !holdsIf)) this.admitted.add(sighting);
      const { rule, at } = sighting;
      const level = project?.levelOf(rule, at.file) ?? sighting.severity;
      if (level === "off" || this.isSuppressed(sighting)) continue;
      const isGuess = sighting.restsOnDefault && this.suite.hasExperiments(from.file);
      this.judged.push({
        release: from.pin.release,
        ...sighting,
        fixes: sighting.fixes.map((fix) => this.fixConditions.applyTo(fix, at.file, from)),
        severity: lowest(level, sighting.atMost, isGuess ? "info" : undefined),
      });
    }
  }

  runSuiteRules(): void {
    this.visit("suite", this.suite);
  }

  /** Call it last, when it is known which comments were used. */
  runIgnoreRules(result: FileResult): void {
    if (result.ignores.length === 0) return;
    const project = this.workspace.projectOf(result.file);
    const knownRules = [...RULE_IDS, ...project.policies.map(({ id }) => id)];
    const canTell = !this.partial.has(result.file) && !this.workspace.departsFromConfig(project);
    for (const comment of result.ignores) {
      const isIdle = (rule: string): boolean =>
        knownRules.includes(rule) &&
        project.levelOf(rule, result.file) !== "off" &&
        !this.used.get(comment)?.has(rule) &&
        (result.knowsHarnesses || !dependsOnHarness(rule));
      const input: IgnoreInput = {
        comment,
        knownRules,
        unused: canTell && comment.covers ? comment.rules.filter(isIdle) : [],
      };
      this.visit("ignore", input);
    }
  }

  private visit<S extends keyof SuiteScopes>(scope: S, input: SuiteScopes[S]): void {
    for (const rule of RULES) {
      const visitor = rule.on[scope] as ((input: SuiteScopes[S], context: SuiteContext) => void) | undefined;
      visitor?.(input, this.contextFor(rule));
    }
  }

  private contextFor({ id, severity }: Rule): SuiteContext {
    return {
      report: ({ message, related = [], fixes = [], ...report }) => {
        const places = related.map((place) => ({ ...place.at, message: place.message }));
        const sighting = {
          ...report,
          rule: id,
          severity: report.severity ?? severity,
          says: { message },
          related: places,
          fixes,
        };
        this.admit([sighting], this.byFile.get(report.at.file) ?? (this.resultUnder(report.at.file) as FileResult));
      },
    };
  }

  private resultUnder(configFile: string): FileResult | undefined {
    return [...this.byFile.values()].find(({ file }) => this.workspace.projectOf(file).configFile === configFile);
  }

  private isSuppressed({ rule, at }: Sighting): boolean {
    const comments = this.byFile.get(at.file)?.ignores.filter((comment) => suppresses(comment, rule, at)) ?? [];
    for (const comment of comments) this.used.set(comment, (this.used.get(comment) ?? new Set()).add(rule));
    return comments.length > 0;
  }
}
