import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { explainRule } from "../../server/src/features/explain.ts";
import { RULE_GROUPS, RULES } from "../../server/src/rules/registry.ts";

const FOLDER = new URL("../../docs/rules/", import.meta.url);
const page = (name) => new URL(`${name}.md`, FOLDER).pathname;

test.each(RULES)("the page of $id is current", async (rule) => {
  await expect(explainRule(rule)).toMatchFileSnapshot(page(rule.id));
});

test("the index is current", async () => {
  const row = ({ id, severity, summary, docs }) =>
    `| [${id}](${id}.md) | ${severity} | ${summary} | ${docs.fix && !docs.fix.startsWith("None") ? "yes" : ""} |\n`;
  const tables = Object.entries(RULE_GROUPS).map(
    ([group, rules]) => `## ${group}\n\n| Rule | Level | Finds | Fix |\n|---|---|---|---|\n${rules.map(row).join("")}`,
  );
  const index = `# Rules

An **error** is refused, dropped or cannot work. A **warning** is probably not meant. The level here is the usual one, and
each page says when it differs. \`task-lint explain RULE\` prints the same page.

An example shows only the keys that matter. A line \`# file: PATH\` starts another file of it.

${tables.join("\n")}`;
  await expect(index).toMatchFileSnapshot(page("README"));
});

test("no page outlives its rule", () => {
  const ids = RULES.map(({ id }) => `${id}.md`);
  expect(readdirSync(FOLDER).filter((name) => name !== "README.md" && !ids.includes(name))).toEqual([]);
});
