import { expect, test } from "vitest";
import { resolved } from "./resolved.ts";

const commands = (hooks) => hooks.map(({ command }) => command);

test("each layer overrides the one below, key by key", () => {
  const { config, origin } = resolved(
    { run_limits: "{max_turns: 2, expected_turns: 2, max_usd: 2}" },
    {
      defaults: "run_limits: {task_timeout: 99, max_turns: 1}",
      variant: "run_limits: {expected_turns: 3, max_usd: 3}",
      defines: ["run_limits.max_usd=4"],
    },
  );
  const keys = ["turn_timeout", "task_timeout", "max_turns", "expected_turns", "max_usd"];
  expect(keys.map((key) => `${config.run_limits[key]} ${origin[`run_limits.${key}`].layer}`)).toEqual([
    "300 default",
    "99 experiment-defaults",
    "2 task",
    "3 variant",
    "4 cli",
  ]);
});

test("a list and a null replace, and a null block inherits", () => {
  const { config } = resolved({ agent: "{allowed_tools: [Read], model: null}", run_limits: "null" });
  expect(config).toMatchObject({ agent: { allowed_tools: ["Read"], model: null }, run_limits: { max_turns: 100 } });
});

test("free mappings merge deeply", () => {
  const { config } = resolved(
    { agent: "{type: claude-code, claude_settings: {env: {B: 2}}}" },
    { defaults: "agent: {claude_settings: {env: {A: 1}}}" },
  );
  expect(config.agent.claude_settings).toEqual({ env: { A: 1, B: 2 } });
});

test("the experiment's hooks go around the task's, and take the packaged one's place", () => {
  const hooks = { pre_run: "[{command: own}]", post_run: "[{command: own}]" };
  const { config } = resolved(hooks, { defaults: "pre_run: [{command: shared}], post_run: [{command: shared}]" });
  expect([commands(config.pre_run), commands(config.post_run)]).toEqual([
    ["shared", "own"],
    ["own", "shared"],
  ]);
  expect(commands(resolved(hooks).config.post_run)).toEqual(["own", "rm -rf node_modules .npm-prefix"]);
});

test("template sources add up as task, defaults, variant, and each keeps its origin", () => {
  const source = (path) => `template_sources: [{type: template_dir, path: ${path}}]`;
  const { config, origin } = resolved({ sandbox: `{${source("t")}}` }, { defaults: source("d"), variant: source("v") });
  expect(config.sandbox.template_sources.map(({ path }) => path)).toEqual(["/suite/t", "/suite/d", "/suite/v"]);
  expect(origin["sandbox.template_sources[1].path"]).toEqual({
    layer: "experiment-defaults",
    file: "/suite/e.yaml",
    line: 2,
  });
});

test("an empty list of template sources stays only where nothing else is set", () => {
  expect(resolved({ sandbox: "{template_sources: []}" }).config.sandbox.template_sources).toEqual([]);
  expect(resolved({ sandbox: "{template_sources: [], driver: docker}" }).config.sandbox.template_sources).toBeNull();
});

test("a system prompt drops an inherited file, which is then never read", () => {
  const { config } = resolved({ agent: "{system_prompt: own}" }, { defaults: "agent: {system_prompt_file: gone.md}" });
  expect(config.agent).toMatchObject({ system_prompt: "own", system_prompt_file: null });
});

test("checker_context is always there once the release has it", () => {
  expect(resolved({}, { release: "0.11.3" }).config.checker_context).toEqual({ api_route: null });
  expect(resolved({}, { release: "0.11.2" }).config).not.toHaveProperty("checker_context");
});

test("mutations apply in order, and so do a template's variables", () => {
  const { config } = resolved(
    { initial_prompt: "'{2}'" },
    {
      defaults: "prompt_mutations: [{type: template, variables: {'2': '{1}', '1': ab}}]",
      variant: "prompt_mutations: [{type: replace, pattern: '(a)(b)', replacement: '\\2\\1', regex: true}]",
    },
  );
  expect(config.initial_prompt).toBe("ba");
});

test("a task that fails to resolve stops the run before 0.8.5, and is skipped since", () => {
  const effectAt = (release) => resolved({}, { defaults: "agent: {model: 1}", release }).refusals[0].effect;
  expect(["0.8.4", "0.8.5"].map(effectAt)).toEqual(["aborts", "skipped"]);
});

test.each([
  [["agent.model=off"], { agent: { model: "off" } }],
  [["agent.allowed_tools=- a\n- b"], { agent: { allowed_tools: ["a", "b"] } }],
  [["agent.claude_settings.a b=1"], { agent: { claude_settings: { "a b": 1 } } }],
  [
    ["sandbox.docker={image: a}", "sandbox.docker.network=none"],
    { sandbox: { docker: { image: "a", network: "none" } } },
  ],
  [["sandbox.docker.network=none", "sandbox.docker={image: a}"], { sandbox: { docker: { network: "bridge" } } }],
  [["sandbox.docker.env_passthrough_extra=null"], { sandbox: { docker: { env_passthrough_extra: [] } } }],
])("-D %j", (defines, config) => {
  expect(resolved({}, { defines }).config).toMatchObject(config);
});

test.each([
  [{ defines: ["agent.model=a"], model: "b" }, /Two flags set agent.model/],
  [{ defines: ["agent.system_prompt=a", "agent.system_prompt_file=b"] }, /exclude each other/],
  [{ defines: ["agent.sdk_options.effort=low"], types: ["codex"] }, /codex cannot take sdk_options/],
  [{ defines: ["sandbox.additional_ignore_patterns=[a]"] }, /has no setting/],
  [{ defines: ["agent.allowed_tools.first=a"] }, /has no setting/],
])("the flags %j are refused", (flags, message) => {
  expect(resolved({}, flags).refusals).toMatchObject([{ message: expect.stringMatching(message) }]);
});
