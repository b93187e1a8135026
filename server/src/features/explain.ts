import { dedent } from "../rules/example.ts";
import { RULE_GROUPS } from "../rules/registry.ts";
import type { Rule } from "../rules/rule.ts";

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

export function listRules(): string {
  const width = Math.max(
    ...Object.values(RULE_GROUPS)
      .flat()
      .map(({ id }) => id.length),
  );
  const line = ({ id, severity, summary }: Rule): string =>
    `  ${id.padEnd(width)}  ${severity.padEnd(7)}  ${summary}\n`;
  return Object.entries(RULE_GROUPS)
    .map(([group, rules]) => `${group}\n${rules.map(line).join("")}`)
    .join("\n");
}
