import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cached } from "../../server/src/base/collections.ts";
import { jsonSchemaOf } from "../../server/src/features/schema.ts";
import { BUILT_IN_MODELS } from "../../server/src/framework/models.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";

const validators = new Map();
const compile = (schema) => new Ajv({ allowUnionTypes: true }).compile(schema);

const BASES = {
  task: { task_id: "a", description: "d", initial_prompt: "p", success_criteria: [] },
  experiment: { experiment_id: "a", variants: [{ variant_id: "a" }] },
  config: {},
};

function accepts(kind, yaml, release = "0.12.16") {
  const validate = cached(validators, `${kind} ${release}`, () =>
    compile(jsonSchemaOf(kind, { release, models: BUILT_IN_MODELS })),
  );
  return validate({ ...BASES[kind], ...parse(yaml) });
}

const criterion = (fields) => `success_criteria: [{description: d, ${fields}}]`;

test.each([
  ["task", "agent: {type: claude-code, setting_sources: []}", "agent: {type: codex, setting_sources: []}"],
  ["task", "agent: {model: m}", "agent: {setting_sources: []}"],
  ["task", "agent: {type: null}", "agent: {type: claud}"],
  ["task", "run_limits: {max_turns: null}", "run_limits: {max_turns: 0}"],
  ["task", "run_limits: {max_usd: 1.5}", "run_limits: {max_turns: 1.5}"],
  ["task", "sandbox: {additional_ignore_patterns: [a]}", "sandbox: {ignored_patterns: [a]}"],
  ["task", "x-anchors: {a: 1}", "sandbox: null"],
  ["task", "tags: ['mode:build']", "tags: [Smoke]"],
  ["task", criterion("type: command_not_executed"), criterion("path: a")],
  ["task", criterion("type: file_exists, path: a"), criterion("type: file_exists")],
  ["task", criterion("type: cli_called, flags: {a: b}"), criterion("type: cli_called, flags: {a: [b]}")],
  ["experiment", "defaults: {agent: {thinking_level: max}}", "defaults: {agent: {thinking: max}}"],
  ["experiment", "defaults: {simulation: {enabled: true}}", "defaults: {simulation: {n_trials: 0}}"],
  ["experiment", "variants: [{variant_id: a, driver: docker}]", "variants: [{variant_id: a, sandbox: {}}]"],
  ["config", "rules: {max-turns-unit: off}", "rules: {max-turns-unit: loud}"],
  ["config", "runs: [{harnesses: [codex]}]", "runs: [{harnesses: []}]"],
])("the %s schema accepts %s and refuses %s", (kind, right, wrong) => {
  expect(accepts(kind, right)).toBe(true);
  expect(accepts(kind, wrong)).toBe(false);
});

test("a schema has the keys of its release", () => {
  expect(accepts("task", "reference: {file: a}", "0.10.2")).toBe(true);
  expect(accepts("task", "reference: {file: a}", "0.11.0")).toBe(false);
});

test("the command follows the project's pin and custom harnesses, and describes each key", () => {
  const cwd = temporaryFolder({ "task-lint.yaml": "coder-eval: 0.11.2\ncustom-harnesses: {mine: {extends: codex}}\n" });
  const schema = JSON.parse(taskLint(["schema", "task"], { cwd }).stdout);
  expect(schema.title).toBe("coder-eval 0.11.2 task");
  expect(Object.values(schema.properties).filter(({ description }) => !description)).toEqual([]);
  expect(compile(schema)({ ...BASES.task, agent: { type: "mine", own_key: 1 } })).toBe(true);
});

test("the command names the kinds when it is given another", () => {
  expect(taskLint(["schema", "suite"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("task, experiment, config"),
  });
});
