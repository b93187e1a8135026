import { expect, test } from "vitest";
import { fixAll } from "../../../server/src/lint/fix/fix-all.ts";
import { lint } from "../../../server/src/lint/lint.ts";
import { checkRule, lintFixture, openFixture } from "../../support/fixture.ts";
import { skillWithTools } from "../../support/tasks.ts";

const criterion = (fields) => `success_criteria: [{ description: d, ${fields} }]`;
const judge = (line) =>
  `success_criteria:\n  - type: llm_judge\n    description: d\n    prompt: |\n      Rate it.\n${line}`;
const DIALOG = "simulation: { enabled: true, persona: A clerk., goal: A report. }";
const COMPARISON = "type: reference_comparison, agent_file: a.py, reference_file: a.py, similarity_threshold: 0.9";
const PLUGIN = "plugins: [{ type: local, path: $ROOT }]";

/** Which fixes a rule's findings get: those that `--fix` makes, those that `--unsafe-fixes` adds, or the editor's alone. */
function kindOf(rule, fixture, release = "0.12.16") {
  const { workspace } = openFixture(fixture, { release });
  const offers = lint(workspace, []).findings.filter((each) => each.rule === rule && each.fixes.length > 0);
  const isMade = (unsafe) => fixAll(workspace, [], { unsafe }).applied.some(({ finding }) => finding.rule === rule);
  return offers.length === 0 ? "none" : isMade(false) ? "safe" : isMade(true) ? "unsafe" : "choice";
}

// biome-ignore format: one case a line
test.each([
  ["choice", "unknown-key", "owner: qa"],
  ["choice", "unknown-key", "forbidden_tools: [Bash]"],
  ["choice", "unknown-key", "run_limits: { max_turns: 40, colour: red }"],
  ["choice", "unknown-key", "initial_prompt: |\n  Go.\nNote: be brief.\nSkip: no step"],
  ["choice", "unknown-key", judge("    Model: say which one it names")],
  ["safe", "unknown-key", judge("    modle: m")],
  ["choice", "unknown-key", criterion("type: command_executed, command_pattern: a, mix_count: 2")],
  ["safe", "removed-key", "llm_reviewer: false"],
  ["unsafe", "removed-key", judge("    verdict_channel: tool")],
  ["choice", "removed-key", "llm_reviewer: { enabled: true, prompt: Judge the tone. }"],
  ["choice", "removed-key", "max_iterations: as many as it takes"],
  ["none", "removed-key", "max_iterations: 3\n# file: task-lint.yaml\npolicies: [{ id: p, require: max_iterations, message: m }]"],
  ["choice", "invalid-value", criterion("type: file_contains, path: o, includes: [1,000]")],
  ["safe", "invalid-value", criterion("type: file_contains, path: o, includes: [1, 000, yes]")],
  ["choice", "invalid-value", "agent: { system_prompt: no }"],
  ["choice", "invalid-value", criterion("type: skill_triggered, skill_name: a, expected_skill: yes")],
  ["choice", "invalid-value", "agent: { type: pi, thinking_level: ehigh }"],
  ["choice", "misplaced-key", "turn_timeout: 500\nrun_limits: { turn_timeout: 90 }"],
  ["unsafe", "misplaced-key", "turn_timeout: 90\nrun_limits: { turn_timeout: 90 }"],
  ["choice", "misplaced-key", `agent: { max_turns: 30 }\n${DIALOG}`],
  ["unsafe", "misplaced-key", DIALOG.replace("goal", "system_prompt: Be curt., goal")],
  ["safe", "misplaced-key", "sandbox: { driver: docker, network: none }"],
  ["choice", "missing-path", "initial_prompt_file: step2.md\n# file: step1.md\nGo."],
  ["choice", "script-missing", `${criterion("type: run_command, command: python3 $TASK_DIR/check2.py")}\n# file: check1.py`],
  ["choice", "reference-misused", `reference: { directory: r }\n${criterion(`${COMPARISON}, pass_threshold: 0.5`)}\n# file: r/a.py`],
  ["unsafe", "reference-misused", `reference: { directory: r }\n${criterion(`${COMPARISON}, pass_threshold: 0.9`)}\n# file: r/a.py`],
  ["choice", "weight-zero-gates", criterion("type: file_exists, path: a, weight: 0, pass_threshold: 1"), "0.8.8"],
  ["choice", "judge-last-turn", `${DIALOG}\n${judge("    include_agent_output: true\n    include_dialog: false")}`],
  ["choice", "skill-tool-dropped", `agent: { ${PLUGIN}, allowed_tools: [Bash] }${skillWithTools("a")}`],
  ["unsafe", "skill-tool-dropped", `agent: { ${PLUGIN}, allowed_tools: [Bash] }\n${criterion("type: skill_triggered, skill_name: a, expected_skill: a")}${skillWithTools("a")}`],
  ["choice", "unreachable-turn-timeout", "run_limits: { turn_timeout: 900, task_timeout: 700 }"],
  ["unsafe", "unreachable-turn-timeout", "run_limits: { turn_timeout: 900 }"],
  ["choice", "setting-has-no-effect", "sandbox: { limits: { timeout: 900 } }"],
  ["choice", "setting-has-no-effect", "agent: { ignore_patterns: [data] }"],
  ["choice", "setting-has-no-effect", "sandbox: { driver: docker, docker: { env_passthrough: [A] } }"],
  ["choice", "setting-has-no-effect", criterion("type: agent_judge, prompt: p, agent: { type: claude-code, system_prompt: Be strict. }")],
])("%s: the fix of %s for %j", (kind, rule, fixture, release) => {
  expect(kindOf(rule, fixture, release)).toBe(kind);
});

test("own-keys are not reported at the top of a task, whatever they look like, and still are further down", () => {
  const config = "# file: task-lint.yaml\nown-keys: [owner, tag, model, max_iterations]";
  expect(lintFixture(`owner: qa\ntag: a\nmodel: m\nmax_iterations: 3\n${config}`)).toEqual([]);
  checkRule("unknown-key", `agent: { owner: qa } #! error\nnotes: n #! warning\n${config}`);
});

test.each([
  ["owner: qa", "list it under own-keys"],
  ["initial_prompt: |\n  Go.\nNote: be brief.", "belongs to the text above, indent it."],
])("the message for %j says what to do", (fixture, advice) => {
  expect(lintFixture(fixture).map(({ message }) => message)).toEqual([expect.stringContaining(advice)]);
});
