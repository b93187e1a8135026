import { expect, test } from "vitest";
import { Matrix } from "../../server/src/framework/matrix/matrix.ts";
import { searchedTextsOf } from "../../server/src/framework/matrix/recorded-command.ts";
import { fixAll } from "../../server/src/lint/fix/fix-all.ts";
import { applyFix } from "../support/fix.ts";
import { lintFixture, openFixture } from "../support/fixture.ts";

const on = (release, ...types) => ({ release, types });
const newest = (...types) => on("0.12.16", ...types);
const check = (fields) => `success_criteria: [{ type: command_executed, description: d, ${fields} }]`;
const plugin = (path) => `agent: { plugins: [{ type: local, path: ${path} }] }
# file: kit/skills/a/SKILL.md
---
name: a
description: A skill.
---
# file: task-lint.yaml
variables: { KIT: kit }`;

// biome-ignore format: one case a line
const CHOICES = [
  ["max-turns-unit", "run_limits: { max_turns: 1 }", on("0.11.2", "codex"), [true, true]],
  ["permission-mode-ignored", "agent: { permission_mode: plan }", newest("codex"), [true]],
  ["tool-policy-ignored", "agent: { allowed_tools: [Read] }", newest("codex"), [true]],
  ["tool-policy-ignored", "agent: { disallowed_tools: [Bash] }", newest("codex"), [false, true]],
  ["tool-policy-ignored", "agent: { disallowed_tools: [Write] }", on("0.11.2", "claude-code", "antigravity"), [true]],
  ["tool-policy-ignored", "agent: { disallowed_tools: [Write] }", newest("claude-code", "codex"), [true]],
  ["tool-policy-ignored", "agent: { disallowed_tools: [Write] }", newest("claude-code", "pi"), [false]],
  ["allow-list-not-enforced", "agent: { allowed_tools: [Read] }", newest(), [false]],
  ["allow-list-not-enforced", "agent: { allowed_tools: [Read], plugins: [{ type: local, path: kit }] }", newest(), [true]],
  ["tool-policy-ignored", 'agent: { disallowed_tools: ["Bash(*)"] }', newest("codex"), [false, true]],
  ["allow-list-not-enforced", "agent: { allowed_tools: [Bash] }", newest(), [true]],
  ["allow-list-not-enforced", "# file: experiment.yaml\nexperiment_id: e\ndefaults: { agent: { allowed_tools: [Read] } }\nvariants: [{ variant_id: a }]", newest(), [true]],
  ["harness-rejects-field", "agent: { type: claude-code, setting_sources: [] }", newest("codex"), [true]],
  ["harness-pinned", "agent: { type: pi }", newest("codex"), [true]],
  ["harness-pinned", "agent: { type: claude-code }", newest("codex"), [false]],
  ["foreign-model", "agent: { type: codex, model: claude-opus-4 }", newest(), [true]],
  ["foreign-model", "agent: { type: codex }", newest(), [false]],
  ["plugin-not-loaded", plugin("$KIT/skills/a"), newest("codex"), [true]],
  ["plugin-not-loaded", plugin("$KIT/skills"), newest("claude-code"), [false]],
  ["system-prompt-dropped", "agent: { system_prompt: Be brief. }", newest("opencode"), [false, true]],
  ["system-prompt-dropped", "agent: { type: claude-code, system_prompt: Be brief., system_prompt_mode: replace }", newest("as-written", "opencode"), [true, true]],
  ["tool-never-reported", check("tool_name: Read, command_pattern: spec"), newest("codex"), [true]],
  ["tool-never-reported", check("tool_name: Skill, command_pattern: a"), newest("codex"), [false, true]],
  ["tool-never-reported", check("tool_name: Skill, command_pattern: a, require_success: true"), newest("codex"), [true, true]],
];

test.each(CHOICES)("%s leaves a choice, or a loss, to the author: %j", (rule, fixture, flags, expected) => {
  const { fixes } = lintFixture(fixture, flags).find((finding) => finding.rule === rule);
  expect(fixes.map(({ needsChoice }) => needsChoice !== undefined)).toEqual(expected);
});

test.each(["Bash", "Write, Edit", "WebSearch, WebFetch", "Task", "Agent", "TodoWrite, AskUserQuestion", "Bash(*)"])(
  "the guards for [%s] bring no warning of their own",
  (tools) => {
    const flags = { ...newest("claude-code", "codex", "antigravity", "opencode", "pi"), model: "a/b" };
    const { workspace } = openFixture(`agent: { disallowed_tools: [${tools}] }`, flags);
    const { applied, remaining } = fixAll(workspace, [], { unsafe: true });
    expect(applied).not.toEqual([]);
    expect(remaining.findings.filter(({ severity }) => severity !== "info")).toEqual([]);
  },
);

test.each([1, 0.05, 40])("guards give an idle agent next to nothing beside a weight of %d", (weight) => {
  const fixture = `agent: { disallowed_tools: [Bash, WebSearch, "Bash(rm:*)"] }\n${check(`weight: ${weight}`)}`;
  const { fix } = applyFix("tool-policy-ignored", fixture, newest("codex"));
  const added = fix.operations.reduce((sum, { value }) => sum + value.weight, 0);
  expect(added).toBeGreaterThan(0);
  expect(added / weight).toBeLessThan(0.001);
});

test.each([
  ["cat a.txt", true],
  ["sed -n '1,200p' a.txt", true],
  ["nl -ba a.txt | head -5 && rg --files", true],
  ["cat a.txt > b.txt", false],
  ["cat a.txt; rm a.txt", false],
  ["cat $(make)", false],
  ["ls\nmake", false],
  ["catalog", false],
])("the guard for the shell takes %j for a read on codex: %s", (command, isRead) => {
  const { fix } = applyFix("tool-policy-ignored", "agent: { disallowed_tools: [Bash] }", newest("codex", "pi"));
  const exclusion = new RegExp(fix.operations[0].value.exclude_pattern);
  const isExcluded = (harness) =>
    searchedTextsOf(command, harness, new Matrix("0.12.16")).some((text) => exclusion.test(text));
  expect([isExcluded("codex"), isExcluded("pi")]).toEqual([isRead, false]);
});
