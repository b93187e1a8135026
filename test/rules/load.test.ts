import { describe, expect, test } from "vitest";
import { checkRule, lintFixture } from "../support/fixture.ts";

const criterion = (fields) => `success_criteria:\n  - {description: d, ${fields}}`;
const experiment = (body) => `# file: experiment.yaml\nexperiment_id: e\n${body}`;
const VARIANTS = "variants: [{variant_id: a}]";

/** Every finding that has an effect, so that a second finding for the same cause fails the test too. */
function loadFindings(fixture, flags) {
  const findings = lintFixture(fixture, { release: "0.12.16", ...flags }).filter(({ effect }) => effect);
  return findings.map(({ severity, rule, key, effect }) => `${severity} ${rule} ${key} ${effect}`);
}

describe("one cause gives one finding, with what coder-eval does", () => {
  test.each([
    ["description: a: b", "error yaml-syntax  skipped"],
    ["tags: [a]\ntags: [b]", "error duplicate-key tags ignored"],
    ["owner: qa", "warning unknown-key owner ignored"],
    ["tagz: [a]", "error unknown-key tagz ignored"],
    ["run_limits: {max_turn: 3}", "error unknown-key run_limits.max_turn skipped"],
    [criterion("type: file_exists, pth: a"), "error unknown-key success_criteria[0].pth skipped"],
    ["max_turns: 3", "error misplaced-key max_turns ignored"],
    ["repeats: 3", "error misplaced-key repeats ignored"],
    ["agent: {max_turns: 3}", "error misplaced-key agent.max_turns skipped"],
    ["sandbox: {image: x}", "error misplaced-key sandbox.image skipped"],
    ["max_iterations: 3", "warning removed-key max_iterations ignored"],
    ["reference: {file: a.py}", "error removed-key reference.file skipped"],
    [criterion("type: code_lints"), "error removed-key success_criteria[0].type skipped"],
    ["run_limits: {stop_early: true}", "error removed-key run_limits.stop_early aborts"],
    [criterion("type: file_exists"), "error missing-key success_criteria[0].path skipped"],
    [criterion("path: a"), "error missing-key success_criteria[0].type skipped"],
    [criterion("type: file_exist, path: a"), "error invalid-value success_criteria[0].type skipped"],
    ["success_criteria: []", "error invalid-value success_criteria aborts"],
    ["tags: [Smoke]", "error invalid-value tags[0] skipped"],
    ["sandbox:", "error invalid-value sandbox skipped"],
    ["agent: {type: pi, model: null, thinking_level: off}", "error invalid-value agent.thinking_level skipped"],
    ["agent: {type: none}", "error invalid-combination initial_prompt skipped"],
    ["initial_prompt_file: gone.md", "error missing-path initial_prompt_file skipped"],
    ["reference: {directory: gone}", "error missing-path reference.directory setup-error"],
    [
      "sandbox: {template_sources: [{type: template_dir, path: gone}]}",
      "error missing-path sandbox.template_sources[0].path setup-error",
    ],
    ["dataset: {rows: [{id: a}, {id: a}]}", "error invalid-dataset dataset.rows[1] skipped"],
    [
      'dataset: {paths: [r.jsonl]}\n# file: r.jsonl\n{"id": "a"}\n[1]',
      "error invalid-dataset dataset.paths[0] skipped",
    ],
    ["initial_prompt: Say ${row.x}\ndataset: {rows: [{id: a}]}", "error invalid-dataset initial_prompt aborts"],
    ["sandbox: {record_cli: [{tool: a}, {tool: a}]}", "error setup-fails sandbox.record_cli[1].tool setup-error"],
    [experiment("variants: []"), "error invalid-value variants aborts"],
    [experiment(`agent: {model: m}\n${VARIANTS}`), "error misplaced-key agent aborts"],
    [experiment(`defaults: {agent: {modle: m}}\n${VARIANTS}`), "error unknown-key defaults.agent.modle skipped"],
    [experiment(`defaults: {repeats: 100}\n${VARIANTS}`), "error invalid-value defaults.repeats skipped"],
  ])("%j", (fixture, expected) => {
    expect(loadFindings(fixture)).toEqual([expected]);
  });

  test("a misspelt required key is one finding, and skips the task", () => {
    const files = {
      "a.yaml": `task_id: a\ndescripton: d\ninitial_prompt: p\n${criterion("type: file_exists, path: a")}`,
    };
    expect(loadFindings(files)).toEqual(["error unknown-key descripton skipped"]);
  });

  test("a merge error stops the whole run before 0.8.5", () => {
    expect(loadFindings(experiment(`defaults: {repeats: 100}\n${VARIANTS}`), { release: "0.8.4" })).toEqual([
      "error invalid-value defaults.repeats aborts",
    ]);
  });
});

describe("what coder-eval accepts is not reported", () => {
  test.each([
    "x-limits: &limits {task_timeout: 900}\nrun_limits: {<<: *limits}",
    'run_limits: {task_timeout: "900"}',
    "sandbox: {template_sources: [{type: template_dir, path: $UNDECLARED/x}]}",
    "sandbox: {driver: docker, docker: {extra_mounts: ['~/.aws:/aws:ro']}}",
    `agent: {model: m}\n${experiment(`defaults: {agent: {model: 5}}\n${VARIANTS}`)}`,
  ])("%j", (fixture) => {
    expect(loadFindings(fixture)).toEqual([]);
  });
});

describe("what is not known never fails a build", () => {
  test("without a pin, what an older release accepts is a warning", () => {
    const fixture = "reference: {file: a.py}\ntags: [Smoke]\n# file: a.py\n";
    expect(loadFindings(fixture, { release: undefined })).toEqual([
      "warning removed-key reference.file skipped",
      "error invalid-value tags[0] skipped",
    ]);
  });

  test("an unknown harness is a warning, and keeps its own keys", () => {
    const findings = lintFixture("agent: {type: ours, own_key: 1}");
    expect(findings.map(({ rule, severity }) => [rule, severity])).toEqual([["unknown-harness", "warning"]]);
  });
});

test("an ignored block is told which key it looks like", () => {
  const [{ message }] = checkRule("unknown-key", "setup: [{ command: make }] #! warning");
  expect(message).toContain("looks like pre_run or post_run");
});

test.each(["Say ${row.id} and ${row.txt}, or ${row.txt}.", '"Say\\t${row.txt}"', "|\n  Say\n  this: ${row.txt}"])(
  "a wrong row reference is underlined by itself, once, in %j",
  (prompt) => {
    const text = `initial_prompt: ${prompt}\ndataset: { rows: [{ id: a, text: b }] }`;
    const marked = lintFixture(text)
      .filter(({ rule }) => rule === "invalid-dataset")
      .map(({ start, end }) => text.split("\n")[start.line - 1].slice(start.column - 1, end.column - 1));
    expect(marked).toEqual(["${row.txt}"]);
  },
);
