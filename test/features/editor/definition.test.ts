import { expect, test } from "vitest";
import { definitions } from "../../../server/src/features/editor/definition.ts";
import { atCursor } from "../../support/cursor.ts";
import { ROOT } from "../../support/fixture.ts";

const targets = (fixture) =>
  definitions(...atCursor(fixture).args).map(({ file, start }) => `${file.slice(ROOT.length + 1)}:${start.line}`);

const AROUND = `
# file: a.yaml
experiment_id: a
defaults:
  run_limits: { max_turns: 50 }
  agent: { allowed_tools: [Bash] }
  driver: docker
variants: [{ variant_id: x, run_limits: { max_turns: 1 } }, { variant_id: y }]
# file: b.yaml
experiment_id: b
variants: [{ variant_id: x }]
defaults: { run_limits: { max_turns: 60 } }
# file: task-lint.yaml
variables: { ROOT: . }
runs: [{ experiment: a.yaml }, { experiment: b.yaml }]
# file: files/é 1.md
# file: files/deep/check.py
`;

test.each([
  ["run_limits:\n  max_turns: 4‸", ["a.yaml:3", "b.yaml:3"]],
  ["run_limits:\n  max‸_turns: 4", ["a.yaml:3", "b.yaml:3"]],
  ["agent:\n  allowed_tools:\n    - Re‸ad", ["a.yaml:4"]],
  ["sandbox: { driver: temp‸dir }", ["a.yaml:5"]],
  ["run_limits: { task‸_timeout: 60 }", []],
  ["descri‸ption: x", []],
  ["initial_prompt_file: files/é‸ 1.md", ["files/é 1.md:1"]],
  ["initial_prompt_file: files/go‸ne.md", []],
  ["reference: { directory: fi‸les }", ["files/é 1.md:1", "files/deep/check.py:1"]],
  ["agent: { plugins: [{ type: local, path: $ROOT/files/de‸ep }] }", ["files/deep/check.py:1"]],
  [
    'success_criteria:\n- type: run_command\n  command: python3 "$TASK_DIR/files/deep/ch‸eck.py" -v',
    ["files/deep/check.py:1"],
  ],
  ["success_criteria:\n- { type: file_exists, path: files/deep/ch‸eck.py }", []],
])("%j", (fixture, expected) => expect(targets(fixture + AROUND)).toEqual(expected));

test("from a variant to the defaults", () => {
  expect(targets(`skip: false${AROUND.replace("max_turns: 1", "max_turns: ‸1")}`)).toEqual(["a.yaml:3"]);
});

test("from the config to an experiment", () => {
  expect(targets(`skip: false${AROUND.replace("experiment: b.yaml", "experiment: b‸.yaml")}`)).toEqual(["b.yaml:1"]);
});
