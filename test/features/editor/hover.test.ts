import { describe, expect, test } from "vitest";
import { hover } from "../../../server/src/features/editor/hover.ts";
import { explainRule } from "../../../server/src/features/explain.ts";
import { ruleById } from "../../../server/src/rules/registry.ts";
import { atCursor } from "../../support/cursor.ts";

const shown = (fixture, flags) => hover(...atCursor(fixture, flags).args)?.markdown;

const RUNS = `
# file: a.yaml
experiment_id: a
defaults: { run_limits: { max_turns: 50 } }
variants:
  - { variant_id: plain }
  - { variant_id: short, run_limits: { max_turns: 2 } }
# file: task-lint.yaml
coder-eval: 0.11.2
runs:
  - { experiment: a.yaml, harnesses: [claude-code, codex], model-from-cli: true }
  - { set: { run_limits.max_turns: 9 } }`;

test("a limit: its meaning, its value in each run, and its row of the matrix", () => {
  expect(shown(`run_limits:\n  max‸_turns: 4${RUNS}`)).toMatchInlineSnapshot(`
    "**\`max_turns\`**: a whole number above 0

    A cap on the agent's steps in one exchange. What a step is depends on harness and release. \`null\` lifts it.

    Resolved:

    - \`4\` from the task ([\`task.yaml:3\`](file:///suite/task.yaml#L3)), under \`a variant plain\`
    - \`2\` from the variant ([\`a.yaml:5\`](file:///suite/a.yaml#L5)), under \`a variant short\`
    - \`9\` from the command line ([\`task-lint.yaml:4\`](file:///suite/task-lint.yaml#L4)), under \`no experiment\`

    On each harness, in coder-eval 0.11.2:

    - \`claude-code\`: **honored**. Counts model calls; only the CLI enforces it. A row with that many tool calls is flagged as capped, though it was not cut. _Evidence: real program (Claude Code 2.1.358)._
    - \`codex\`, \`antigravity\`: **partial**. Counts finished tool calls; using exactly the cap is capped. Honored from 0.12.6. _Evidence: real program (Codex 0.173.0, Antigravity SDK 0.1.8)._"
  `);
});

test.each([
  ["success_criteria:\n- type: file_exists\n  pa‸th: x", "A path in the sandbox"],
  ["success_criteria:\n- type: run_command\n  time‸out: 3", "default `30`"],
  ["success_criteria:\n- type: file_ex‸ists", "`file_exists`: Passes if a file or a folder exists."],
  ["success_criteria:\n- ty‸pe: command_not_executed", "Passes if none of the agent's tool calls matches."],
  ["success_criteria:\n- { type: command_executed, tool_name: Re‸ad }", "`codex`: **silent**. Reported as Bash."],
  ["agent: { disallowed_tools: [Ed‸it] }", "Reported as Write."],
  ["agent: { ty‸pe: codex }", "`codex`: OpenAI's Codex."],
  ["agent: { additional_ignore‸_patterns: [] }", "Names to leave out"],
  ["reference: { fi‸le: x }", "Releases that have it: up to 0.10.2. Put the reference in a folder"],
  [`agent: { mo‸del: x }${RUNS}`, "what `--model` gives, under `a`"],
  [
    "description: a: b\nrun_limits: { max‸_usd: 1 }",
    "`1` from the task ([`task.yaml:3`](file:///suite/task.yaml#L3)), under `no experiment`",
  ],
  ["agent: { system‸_prompt: x }\n# file: task-lint.yaml\ncustom-harnesses: { mine: {} }", "`mine`: **unknown**"],
  [{ "task-lint.yaml": "runs:\n  - cw‸d: x\nnonsense: [" }, "Where coder-eval is started."],
  [{ "task-lint.yaml": "runs:\n  - set: { run_limits.max‸_usd: 1 }" }, "A budget in US dollars"],
  [{ "e.yaml": "experiment_id: e\nvariants:\n- { variant_id: a, dri‸ver: docker }" }, "`docker` from the variant"],
  [{ "task-lint.yaml": "own-‸keys: [owner]" }, "the team reads itself"],
  [{ "task-lint.yaml": "policies:\n  - forbid: a == $inhe‸rited.a" }, "if it set nothing"],
  [{ "task-lint.yaml": "policies:\n  - require: |\n      mat‸ches(a, 'b')" }, "`re.search`"],
  ["success_criteria:\n  # task-lint: rej‸ects a\n  - pattern: b", "the regex below must not match"],
])("%j", (fixture, expected) => expect(shown(fixture)).toContain(expected));

test("run_limits: what each run adds, and from where", () => {
  expect(
    shown(`run‸_limits: { task_timeout: 5, turn_timeout: 5 }${RUNS}`).split("Inherited:\n\n")[1].split("\n"),
  ).toEqual([
    "- `max_turns`: `50` from the experiment's defaults ([`a.yaml:2`](file:///suite/a.yaml#L2)), under `a variant plain`",
    "- `max_turns`: `2` from the variant ([`a.yaml:5`](file:///suite/a.yaml#L5)), under `a variant short`",
    "- `max_turns`: `9` from the command line ([`task-lint.yaml:4`](file:///suite/task-lint.yaml#L4)), under `no experiment`",
  ]);
});

test("the simulation's max_turns is not the limit", () => {
  expect(shown("simulation: { max‸_turns: 3 }")).not.toContain("On each harness");
});

test.each([
  "initial_prompt: |\n  Some te‸xt",
  "nonse‸nse: 1\nsandbox: {}",
  "run_limits:\n ‸ max_turns: 1",
  "skip: true # a comm‸ent",
  "# task-lint: ignore[nonse‸nse] x",
  { "compose.yaml": "descri‸ption: x" },
])("nothing in %j", (fixture) => expect(shown(fixture)).toBeUndefined());

describe("a rule id", () => {
  test.each([
    "# task-lint: ignore[unknown-key, max-turns‸-unit] why\nskip: true",
    "skip: true # task-lint: ignore-file[‸max-turns-unit] why",
    { "task-lint.yaml": "rules: { max-turns‸-unit: off, nonsense: 1 }" },
    { "task-lint.yaml": "overrides:\n  - rules:\n      max-turns‸-unit: off" },
  ])("in %j", (fixture) => expect(shown(fixture)).toBe(explainRule(ruleById("max-turns-unit"))));

  test("of a policy", () => {
    const fixture =
      "# task-lint: ignore[ou‸rs] x\n# file: task-lint.yaml\npolicies: [{ id: ours, message: No., forbid: skip }]";
    expect(shown(fixture)).toMatch(/^# ours\n.*\n {4}No\.\n\n## Forbids\n\n {4}skip/s);
  });
});

test("a user's text stays text", () => {
  const markdown = shown('agent: { system‸_prompt: "`` ![x](y)\\n\\n# <b>`" }');
  expect(markdown).toContain("- ``` `` ![x](y) # <b>` ``` from the task");
});

test("an experiment that a run names, though `include` leaves it out", () => {
  const config = "include: [tasks]\nruns: [{ experiment: nightly.yaml }]";
  expect(shown({ "task-lint.yaml": config, "nightly.yaml": "experiment_id: a\nvari‸ants: []" })).toContain(
    "`variants`",
  );
});

test("a row of the matrix gives the grade of each cell, and the program's version", () => {
  expect(shown("run_limits:\n  task‸_timeout: 60")).toMatch(
    /_Evidence: real program \(Claude Code [\d.]+, Codex [\d.]+, .*\); fake on `delegate`\._/,
  );
  expect(shown("sandbox:\n  dri‸ver: docker")).toContain("_Evidence: read._");
});

test("require_success shows how each harness records a failed command", () => {
  const fixture = "success_criteria:\n  - type: command_executed\n    description: d\n    require‸_success: true";
  expect(shown(fixture)).toContain("`opencode`: **silent**. Recorded as a success");
});
