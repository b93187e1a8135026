import { expect, test } from "vitest";
import { allKeys } from "../../server/src/features/explain/keys.ts";
import { explainTopic } from "../../server/src/features/explain/topics.ts";
import { frameworkAt } from "../../server/src/project/shared-layers.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { openFixture, ROOT } from "../support/fixture.ts";

const frameworkOf = (release, files = {}) => frameworkAt(openFixture(files, { release }).workspace, ROOT);

test.each([
  ["run_limits.max_turns", "0.10.2", ["a whole number above 0, or null", "sets `20`", "## On each harness", "- codex"]],
  ["max_turns", "0.12.16", ["# run_limits.max_turns", "# simulation.max_turns", "On agent_judge it takes"]],
  ["success_criteria[2].timeout", "0.12.16", ["On run_command it takes a whole number; default `30`."]],
  ["run_command.timeout", "0.12.16", ["# success_criteria[].timeout"]],
  ["success_criteria[0].questions.tone.instructions", "0.12.16", ["text; required"]],
  ["variants[0].agent.system_prompt", "0.12.16", ["A key of an experiment.", "## On each harness"]],
  ["sandbox", "0.12.16", ["- `driver`: tempdir or docker"]],
  ["agent.type", "0.9.0", ["- `codex`"]],
  ["runs.guessed", "0.12.16", ["A key of task-lint.yaml."]],
  ["stop_when", "0.12.16", ["Releases that have it: 0.8.4 to 0.9.4. Use a stop_early block"]],
  ["agent.pure", "0.9.0", ["Releases that have it: 0.11.5 and later."]],
  ["file_contains", "0.12.16", ["A criterion type.", "- `includes`: a list (each item text); required."]],
  ["cli_called", "0.9.0", ["Releases that have it: 0.9.5 and later."]],
  ["code_lints", "0.12.16", ["no longer has", "run_command"]],
  ["pi", "0.12.16", ["A harness.", "- `thinking_level`:", "`agent.system_prompt`"]],
  ["pi", "0.13.0", ["0.13.0 is taken to behave as 0.12.16 does"]],
])("explain %s in %s", (topic, release, parts) => {
  const text = explainTopic(topic, frameworkOf(release));
  for (const part of parts) expect(text).toContain(part);
});

test("an alias does not list the keys that it overwrites", () => {
  expect(explainTopic("command_not_executed", frameworkOf("0.12.16"))).not.toContain("`min_count`:");
});

test("a declared harness is explained from the config", () => {
  const config = "custom-harnesses: { mine: { fields: { max_turns: silent } } }";
  expect(explainTopic("mine", frameworkOf("0.12.16", { "task-lint.yaml": config }))).toContain("max_turns`: silent");
});

test.each(["0.8.2", "0.12.16"])("every key of %s has a whole page", (release) => {
  const framework = frameworkOf(release);
  for (const path of new Set(allKeys(framework).map(({ path }) => path)))
    expect(explainTopic(path, framework) ?? "undefined", path).not.toMatch(/undefined|\[object/);
});

test("the command goes by the pin, lists the topics, and suggests one", () => {
  const cwd = temporaryFolder({ ".coder-eval-version": "0.9.0" });
  expect(taskLint(["explain", "codex"], { cwd }).stdout).toContain("This is about coder-eval 0.9.0.");
  expect(taskLint(["explain"], { cwd }).stdout).toContain("Harnesses\n  claude-code, codex, antigravity, none\n");
  expect(taskLint(["explain", "run_limits.max_turn"], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Did you mean run_limits.max_turns?"),
  });
});
