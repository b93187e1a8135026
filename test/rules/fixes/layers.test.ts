import { describe, expect, test } from "vitest";
import { checkFix } from "../../support/fix.ts";
import { skillWithTools } from "../../support/tasks.ts";

const check = (command) => `success_criteria:\n  - type: run_command\n    description: d\n    command: ${command}`;
const called = (fields) =>
  `sandbox: { record_cli: [{ tool: gh }] }\nsuccess_criteria: [{ type: cli_called, description: d, ${fields} }]`;
const experiment = (defaults) =>
  `# file: experiment.yaml\nexperiment_id: e\ndefaults:\n${defaults}\nvariants: [{ variant_id: a }]`;
const agent = (tools) => `agent: { plugins: [{ type: local, path: $ROOT }], allowed_tools: [${tools}] }`;
const SOURCES = "template_sources: [{ type: repo, url: u }]";

/** By rule: the fixture, what the fix makes of it, and whether that is safe. */
// biome-ignore format: one case a line
const CASES = {
  "unreachable-turn-timeout": [
    ["run_limits:\n  turn_timeout: 900 # slow", "run_limits:\n  turn_timeout: 900 # slow\n  task_timeout: 900", false],
  ],
  "skill-tool-dropped": [[agent("Bash") + skillWithTools("a"), agent("Skill, Bash"), false]],
  "cli-unmatchable": [
    [called("verb: gh pr create"), called("verb: pr create"), false],
    [called("flags: { --title: a }"), called("flags: { title: a }"), false],
  ],
  "script-missing": [
    [`${check("python3 $TASK_DIR/chek.py")}\n# file: check.py`, `${check("python3 $TASK_DIR/check.py")}\n# file: check.py`, false],
  ],
  "grep-dollar": [
    [check('|\n      test -f a\n      grep -E "\\$a" a'), check("|\n      test -f a\n      grep -E '\\$a' a"), false],
  ],
  "setting-has-no-effect": [
    ["sandbox: { limits: { max_disk_mb: 5, timeout: 300 } }", "sandbox: { limits: { timeout: 300 } }", false],
    ["simulation: { persona: p, goal: g }\ninitial_prompt: Go.", "simulation: { persona: p, goal: g, enabled: true }\ninitial_prompt: Go.", false],
    ["sandbox: { ignore_patterns: [data/] }", "sandbox: { ignore_patterns: [data] }", false],
    ["sandbox: { driver: docker, docker: { env_passthrough: [A] } }", "sandbox: { driver: docker, docker: { env_passthrough_extra: [A] } }", false],
    [experiment(`  sandbox:\n    python: null\n    ${SOURCES}`), experiment(`  sandbox:\n    python: null\n  ${SOURCES}`), false],
  ],
};

describe.each(Object.entries(CASES))("%s", (rule, cases) => {
  test.each(cases)("%j", (before, after, isSafe) => {
    expect(checkFix(rule, before, after, { release: "0.12.16" }).safe).toBe(isSafe);
  });
});
