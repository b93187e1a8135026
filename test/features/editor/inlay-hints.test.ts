import { basename } from "node:path";
import { expect, test } from "vitest";
import { inlayHints } from "../../../server/src/features/editor/inlay-hints.ts";
import { atCursor } from "../../support/cursor.ts";

const shown = (phrase) =>
  typeof phrase === "string" ? phrase : `${phrase.text}@${basename(phrase.file)}:${phrase.line}`;

/** The file with its hints written in. The cursor only picks the file. */
function hinted(fixture, flags) {
  const { args, text } = atCursor(fixture, flags);
  const hints = inlayHints(args[0], args[1]).sort((left, right) => right.offset - left.offset);
  return hints.reduce(
    (result, { offset, label }) => `${result.slice(0, offset)} «${label.map(shown).join("")}»${result.slice(offset)}`,
    text,
  );
}

const CAP = "‸run_limits:\n  max_turns: 4 # tight\n  task_timeout: 60\n  turn_timeout: null";
const types = ["claude-code", "codex"];

test.each([
  [{ release: "0.11.2", types }, "4 «model calls on claude-code; tool calls on codex» # tight"],
  [{ release: "0.9.6", types }, "4 «model calls on claude-code; ignored on codex» # tight"],
  [{ release: "0.11.2" }, "4 «model calls on claude-code; tool calls on codex, antigravity» # tight"],
  [{ release: "0.12.16", types: ["codex", "mine"] }, "4 «model calls on codex; unknown on mine» # tight"],
  [{ release: "0.12.16", types }, "4 # tight"],
  [{ release: "0.11.2", types: ["claude-code"] }, "4 # tight"],
])("the unit with %j", (flags, expected) => {
  expect(hinted(CAP, flags)).toContain(`run_limits:\n  max_turns: ${expected}\n`);
});

test.each([
  ["‸run_limits:\n  max_turns: 4", "run_limits: «inherits task_timeout 600, turn_timeout 300»\n"],
  ["‸run_limits: { task_timeout: 60 } # x", "60 } «inherits max_turns 100, turn_timeout 300» # x"],
  ["‸skip: false", "task_id: a «inherits max_turns 100, task_timeout 600, turn_timeout 300»\n"],
])("inherited limits in %j", (fixture, expected) => expect(hinted(fixture)).toContain(expected));

test("limits that differ between variants", () => {
  const fixture = `
    ‸run_limits: { max_turns: 4, turn_timeout: 60 }
    # file: experiment.yaml
    experiment_id: e
    variants: [{ variant_id: a }, { variant_id: b, run_limits: { task_timeout: 90 } }]`;
  expect(hinted(fixture)).toContain(
    "«inherits task_timeout 600 (variant a) or 90@experiment.yaml:2 (variant b@experiment.yaml:2)»",
  );
});

test("limits that differ between runs name each run, by its name or its experiment, and lead to its line", () => {
  const fixture = `
    ‸run_limits: { task_timeout: 60, turn_timeout: 60 }
    # file: e.yaml
    experiment_id: e
    defaults: { run_limits: { max_turns: 200 } }
    variants: [{ variant_id: a }]
    # file: task-lint.yaml
    runs:
      - { name: nightly, experiment: e.yaml }
      - { experiment: e.yaml }
      - { experiment: e.yaml, set: { run_limits.max_turns: 40 } }`;
  expect(hinted(fixture)).toContain(
    "«inherits max_turns 200@e.yaml:2 (nightly@e.yaml:2, e #2@e.yaml:2) or 40@task-lint.yaml:4 (e #3@task-lint.yaml:4)»",
  );
});

test("each layer of an experiment", () => {
  const text =
    "‸experiment_id: e\ndefaults:\n  run_limits:\n    task_timeout: 90\nvariants:\n- variant_id: a\n  run_limits:\n    max_turns: 3\n  agent: { type: codex }\n- variant_id: b\n";
  expect(hinted({ "e.yaml": text }, { release: "0.11.2" }).match(/\w+:[^:\n]*«.*»/g)).toEqual([
    "run_limits: «inherits turn_timeout 300, max_turns 100 (variant b)»",
    "run_limits: «inherits task_timeout 90@e.yaml:4, turn_timeout 300»",
    "max_turns: 3 «tool calls on codex»",
  ]);
});

test("none in other YAML", () => {
  expect(hinted({ "a.yaml": "‸name: x\nrun_limits: { max_turns: 4 }" }, { release: "0.11.2" })).not.toContain("«");
});
