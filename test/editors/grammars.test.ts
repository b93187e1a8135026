import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { inCriterion, testGrammarsOver } from "../support/grammar-cases.ts";
import { corpus } from "../support/suites.ts";
import { grammarsIn } from "../support/textmate.ts";

const VS_CODE_YAML = "editors/share/code-server/lib/vscode/extensions/yaml/syntaxes";

const { changes, coloured } = testGrammarsOver(() => {
  if (!process.env.TASK_LINT_TOOLS) throw new Error("Set TASK_LINT_TOOLS. See docs/development.md.");
  return grammarsIn(join(process.env.TASK_LINT_TOOLS, VS_CODE_YAML));
});

test.each(["|", "|-", ">- # why?"])("a regex in the block scalar %s has its colours, and ends with it", (header) => {
  const text = inCriterion(`pattern: ${header}\n      a+\n\n       b* #c?\n    # d?\n    path: |\n      e+`);
  expect(coloured(text, "keyword.operator.quantifier")).toEqual(["+", "*", "?"]);
  expect(changes(text)).toEqual([]);
  // At the start of a file, VS Code reads the criteria with another of its grammars.
  expect(changes(text.replace("task_id: a\n", ""))).toEqual([]);
});

test("real tasks keep VS Code's colours everywhere else", () => {
  const all = readdirSync(corpus(), { recursive: true }).filter((path) => path.endsWith(".yaml"));
  const sample = all.sort().filter((_, index) => index % 8 === 0);
  expect(sample.length).toBeGreaterThan(100);
  for (const path of sample) expect(changes(readFileSync(join(corpus(), path), "utf8")).slice(0, 3), path).toEqual([]);
});
