import { absolutePath } from "../../base/absolute-path.ts";
import { attempt } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import type { Criterion } from "../../framework/fields/criteria.ts";
import { type PlanLayout, SANDBOX } from "../../framework/layout.ts";
import { runsAgent } from "../../framework/matrix/matrix.ts";
import type { Setting } from "../../framework/setting.ts";
import { evaluate } from "../../syntax/jmespath/evaluate.ts";
import { parseExpression } from "../../syntax/jmespath/parse.ts";
import { ExpressionError } from "../../syntax/jmespath/tree.ts";
import { isFoundIn } from "../../syntax/regex/examples.ts";
import { parseRegex } from "../../syntax/regex/parse.ts";
import { RegexError } from "../../syntax/regex/tree.ts";
import { gates, wellFormed } from "../criteria/grading.ts";
import { mayLackAKey } from "../inputs/launches.ts";
import { layoutsOf } from "../inputs/layouts.ts";
import { defineRule } from "../rule.ts";

const example = (text: string): string => `
      sandbox: { template_sources: [{ type: template_dir, path: start }] }
      success_criteria: [{ type: file_contains, description: It is done., path: notes.md, includes: [${text}] }]
      # file: start/notes.md
      To do`;

const ON_FILES = ["file_exists", "file_contains", "file_check", "file_matches_regex", "json_check"] as const;

export const alreadyPasses = defineRule({
  id: "already-passes",
  severity: "warning",
  summary: "The files that a task starts with meet all its criteria.",
  docs: {
    why: "An agent that does nothing then passes. The rule speaks only where every criterion that gates looks at a file, and the staged file meets each item of it. It is silent on a task with a `pre_run` hook, on one that runs no agent, and on globs and JSON Schemas. If the task is to leave the files alone, say so in an ignore comment.",
    bad: example("To do"),
    good: example("Done"),
  },
  on: {
    task(task, { release, report }) {
      const gating = task.criteria
        .map(({ criterion }) => criterion)
        .filter((criterion) => gates(criterion, release) !== false);
      if (gating.length === 0 || !gating.every((criterion) => wellFormed(criterion, ...ON_FILES)) || mayLackAKey(task))
        return;
      const passes = (layout: PlanLayout): boolean =>
        runsAgent(layout.plan.harness) &&
        layout.plan.config.get("pre_run").value?.length === 0 &&
        gating.every((criterion) => isMet(criterion, layout));
      const layouts = layoutsOf(task);
      if (layouts.length === 0 || !layouts.every(passes)) return;
      report({
        at: task.task.view.get("success_criteria"),
        message:
          "The starting files already meet every criterion that gates, so an agent that does nothing passes. Check something that only the work brings about.",
        assumes: [{ that: "no experiment helps" }],
      });
    },
  },
});

/** False also where that is not known. */
function isMet(criterion: Setting<Criterion>, layout: PlanLayout): boolean {
  const check = criterion.as(...ON_FILES)?.value;
  const path = check && absolutePath(SANDBOX, check.path);
  if (!check || !path?.startsWith(SANDBOX) || !layout.kind(path)) return false;
  if (check.type === "file_exists") return true;
  const { source, text: inline } = layout.locate(path) ?? {};
  const content = source ? layout.framework.reader.read(source, LIMITS.scriptBytes) : undefined;
  const text = (content && !content.failure && content.isUtf8 ? content.text : inline)?.replace(/\r\n?/g, "\n");
  if (text === undefined) return false;
  if (check.type === "json_check") {
    const data: unknown = attempt(() => JSON.parse(text));
    return data !== undefined && check.json_schema === null && check.assertions.every((each) => holds(each, data));
  }
  const patterns = check.type === "file_matches_regex" ? [check] : check.type === "file_check" ? check.patterns : [];
  const { includes = [], excludes = [] } = check.type === "file_matches_regex" ? {} : check;
  return (
    includes.every((part) => text.includes(part)) &&
    !excludes?.some((part) => text.includes(part)) &&
    patterns.every(({ pattern, flags, must_match }) => {
      const regex = parseRegex(pattern, flags);
      return !(regex instanceof RegexError) && isFoundIn(text, regex) === must_match;
    })
  );
}

function holds(
  { expression, operator, expected }: { expression: string; operator: string; expected: unknown },
  data: unknown,
): boolean {
  const tree = parseExpression(expression);
  const result = tree instanceof ExpressionError ? null : (attempt(() => evaluate(tree, data)) ?? null);
  if (result === null) return false;
  return operator === "exists" || (operator === "equals" && JSON.stringify(result) === JSON.stringify(expected));
}
