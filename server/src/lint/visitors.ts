import { cached, groupBy } from "../base/collections.ts";
import type { Project } from "../project/project.ts";
import { policiesOf } from "../rules/policy/policy.ts";
import { RULES } from "../rules/registry.ts";
import type { Check, Context } from "../rules/rule.ts";

interface Visitor {
  readonly scope: string;
  readonly check: Check;
  visit(input: unknown, context: Context<unknown>): void;
}

export type VisitorsByScope = ReadonlyMap<string, readonly Visitor[]>;

const known = new WeakMap<Project, Map<string, VisitorsByScope>>();

/** The rules and policies that are on in a file. Most files of a project share one such table. */
export function visitorsIn(project: Project, file: string): VisitorsByScope {
  const off = project.rulesOffIn(file);
  return cached(
    cached(known, project, () => new Map()),
    off.join(),
    () => {
      const checks = [...RULES, ...policiesOf(project)].filter(({ id }) => !off.includes(id));
      const visitors = checks.flatMap((check) =>
        Object.entries(check.on).map(([scope, visit]) => ({ scope, check, visit }) as Visitor),
      );
      return groupBy(visitors, ({ scope }) => scope);
    },
  );
}
