import { splitWords } from "../base/python.ts";
import { dedent } from "../base/text.ts";
import { CONFIG_NAME } from "../project/config.ts";
import type { Policy } from "../project/config-fields.ts";
import { RULE_GROUPS } from "../rules/registry.ts";
import type { Rule } from "../rules/rule.ts";
import { CHANGED_MEANING } from "./upgrade/meaning.ts";

/** A rule's page, in Markdown. `explain`, the docs, hover and SARIF all show this text. */
export function explainRule({ id, severity, summary, docs }: Rule): string {
  const flags = [
    ...(docs.flags?.release ? [`--coder-eval ${docs.flags.release}`] : []),
    ...(docs.flags?.types ?? []).map((type) => `--type ${type}`),
  ].join(" ");
  const example = (title: string, text: string): string => `## ${title}\n\n\`\`\`yaml\n${dedent(text)}\`\`\``;
  const sections = [
    `# ${id}`,
    summary,
    `Level: ${severity}. Releases: ${docs.releases ?? "all"}.`,
    docs.why,
    example(flags ? `Bad, with \`${flags}\`` : "Bad", docs.bad),
    example("Good", docs.good),
    ...(docs.fix ? [`## Fix\n\n${docs.fix}`] : []),
  ];
  return `${sections.join("\n\n")}\n`;
}

/** What a project's config says of one of its policies. The team's own words stand in code blocks, so they stay text. */
export function explainPolicy({ id, on, severity, message, forbid, require, each, files, exclude }: Policy): string {
  const block = (text: string): string => text.trim().replace(/^/gm, "    ");
  const sections = [
    `# ${id}`,
    `A policy of this project's ${CONFIG_NAME}, for each ${on}. Level: ${severity}.`,
    block(message),
    `## ${forbid === null ? "Requires" : "Forbids"}`,
    block(forbid ?? require ?? ""),
    ...(each === null ? [] : ["## For each item of", block(each)]),
    ...(files === null ? [] : ["## Only in", block(files.join("\n"))]),
    ...(exclude === null ? [] : ["## Not in", block(exclude.join("\n"))]),
  ];
  return `${sections.join("\n\n")}\n`;
}

export function explainChangedMeaning(): string {
  const sections = [
    `# ${CHANGED_MEANING}`,
    "A value loads in both releases, and does something else in the new one.",
    "Level: warning. Only `task-lint upgrade` reports it, so it takes no level in the config and no ignore comment.",
    "The message says what each release does, and on which harnesses: `max_turns` may count something else, a tool list may start to be enforced, or a packaged default may change. A packaged value is reported where you would override it. Check that the value still asks for what you mean. Results from before and after the upgrade may not be comparable.",
  ];
  return `${sections.join("\n\n")}\n`;
}

export function listRules(policies: readonly Policy[] = []): string {
  type Entry = Pick<Rule, "id" | "severity" | "summary">;
  const own = policies.map(({ id, severity, message }) => ({ id, severity, summary: splitWords(message).join(" ") }));
  const groups = Object.entries<readonly Entry[]>({ ...RULE_GROUPS, Policies: own }).filter(
    ([, all]) => all.length > 0,
  );
  const width = Math.max(...groups.flatMap(([, entries]) => entries.map(({ id }) => id.length)));
  const line = ({ id, severity, summary }: Entry): string =>
    `  ${id.padEnd(width)}  ${severity.padEnd(7)}  ${summary}\n`;
  return groups.map(([group, entries]) => `${group}\n${entries.map(line).join("")}`).join("\n");
}
