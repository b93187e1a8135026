// Info findings mostly repeat a few facts, so the default report states each fact once, with a count.

import { groupBy } from "../../base/collections.ts";
import { parseKeyPath } from "../../base/key-path.ts";
import { countOf } from "../../base/words.ts";
import type { Finding } from "../../lint/finding.ts";
import { ruleById } from "../../rules/registry.ts";
import type { Brief } from "../../rules/rule.ts";
import { inert } from "../terminal.ts";
import { label } from "./concise.ts";

/** One line for each fact, the widest first. */
export function digestOf(findings: readonly Finding[]): string[] {
  return [...groupBy(findings, (finding) => `${finding.rule} ${briefOf(finding)?.fact}`).values()]
    .map((alike) => ({ alike, tasks: new Set(alike.flatMap(({ tasks }) => tasks)).size }))
    .sort((left, right) => right.tasks - left.tasks)
    .map(({ alike, tasks }) => {
      const [first] = alike;
      const reach = tasks > 0 ? countOf(tasks, "task") : countOf(new Set(alike.map(({ file }) => file)).size, "file");
      const brief = briefOf(first);
      const isUniform = alike.every(({ message }) => message === first.message);
      const text = brief
        ? `${brief.fact}: ${reach}. ${brief.advice}`
        : `${isUniform ? first.message : (ruleById(first.rule)?.summary ?? first.message)} (${reach})`;
      return `${label(first)} ${inert(text)}`;
    });
}

/** What a finding has in common with others of its kind, where its rule says so. */
export function briefOf({ rule, key, harnesses }: Finding): Brief | undefined {
  return ruleById(rule)?.inBrief?.(harnesses, String(parseKeyPath(key).findLast((part) => typeof part === "string")));
}
