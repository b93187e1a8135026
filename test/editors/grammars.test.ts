import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { testGrammarsOver } from "../support/grammar-cases.ts";
import { corpus } from "../support/suites.ts";
import { grammarsIn } from "../support/textmate.ts";

const VS_CODE_YAML = "editors/share/code-server/lib/vscode/extensions/yaml/syntaxes";

const { changes } = testGrammarsOver(() => {
  if (!process.env.TASK_LINT_TOOLS) throw new Error("Set TASK_LINT_TOOLS. See docs/development.md.");
  return grammarsIn(join(process.env.TASK_LINT_TOOLS, VS_CODE_YAML));
});

test("real tasks keep VS Code's colours everywhere else", () => {
  const all = readdirSync(corpus(), { recursive: true }).filter((path) => path.endsWith(".yaml"));
  const sample = all.sort().filter((_, index) => index % 8 === 0);
  expect(sample.length).toBeGreaterThan(100);
  for (const path of sample) expect(changes(readFileSync(join(corpus(), path), "utf8")).slice(0, 3), path).toEqual([]);
});
