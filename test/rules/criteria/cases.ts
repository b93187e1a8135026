import { expect } from "vitest";
import { parseKeyPath } from "../../../server/src/base/key-path.ts";
import { nodeAt, toPlain } from "../../../server/src/yaml/nodes.ts";
import { parseYaml } from "../../../server/src/yaml/parse.ts";
import { exampleFiles } from "../../support/example.ts";
import { applyFix } from "../../support/fix.ts";
import { checkRule, lintFixture } from "../../support/fixture.ts";

export const single = (text) => `'${text.replaceAll("'", "''")}'`;

/** Criteria from the keys of each, one a line. The last is marked with `level`. */
export function task(criteria, level = "", rest = "") {
  const lines = [criteria]
    .flat()
    .map((keys, index) => `  - { ${keys.includes("description") ? "" : `description: d${index}, `}type: ${keys} }`);
  return `success_criteria:\n${lines.join("\n")}${level && ` #! ${level}`}\n${rest}`;
}

export const command = (pattern, keys = "") =>
  `command_executed, command_pattern: ${single(pattern)}${keys && `, ${keys}`}`;
export const inFile = (pattern, keys = "") =>
  `file_matches_regex, path: a, pattern: ${single(pattern)}${keys && `, ${keys}`}`;
export const assertion = (expression, keys) => `{ expression: ${single(expression)}, ${keys} }`;
export const json = (...assertions) => `json_check, path: a.json, assertions: [${assertions.join(", ")}]`;
export const GUARD = "min_count: 0, max_count: 0";

/** Assertions about one rule. Its silence counts only on a task that loads. */
export function casesOf(rule, defaultLevel) {
  return {
    /** Gives the finding, with the text that it underlines. */
    reports(criteria, { level = defaultLevel, rest = "", ...flags } = {}) {
      const fixture = task(criteria, level, rest);
      const [finding] = checkRule(rule, fixture, flags);
      const line = exampleFiles(fixture)["task.yaml"].split("\n")[finding.start.line - 1];
      return { ...finding, text: line.slice(finding.start.column - 1, finding.end.column - 1) };
    },
    silent(criteria, { rest = "", ...flags } = {}) {
      const findings = lintFixture(task(criteria, "", rest), { release: "0.12.16", ...flags });
      expect(findings.filter((each) => each.rule === rule || each.effect)).toEqual([]);
    },
    /** The value at a key path of the last criterion, after the fix. */
    fixed(criteria, path, { rest = "", ...flags } = {}) {
      const { fix, files } = applyFix(rule, task(criteria, "", rest), flags);
      expect(fix.safe).toBe(false);
      const keys = ["success_criteria", [criteria].flat().length - 1, ...parseKeyPath(path)];
      return toPlain(nodeAt(parseYaml(files["task.yaml"]).root, keys));
    },
  };
}

export const rows = (...cells) => ({
  rest: `dataset: { rows: [${cells.map((each, index) => `{ id: r${index}, ${each} }`).join(", ")}] }`,
});
