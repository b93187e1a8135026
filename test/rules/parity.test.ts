import { describe, expect, test } from "vitest";
import { checkRule, lintFixture } from "../support/fixture.ts";
import { task } from "../support/tasks.ts";

const THREE = ["claude-code", "codex", "antigravity"];
const on = (release, ...types) => ({ release, types });

describe("a task with a cap of 2, and no description or criteria", () => {
  const files = {
    "a.yaml":
      "task_id: batch\ninitial_prompt: Create twelve files, in one reply if you can.\nrun_limits: {max_turns: 2}\n",
  };
  const lintAt = (release) => lintFixture(files, { release, types: THREE, model: "m" });
  const MISSING = ["missing-key description", "missing-key success_criteria"];

  test.each([
    ["0.9.6", [...MISSING, "max-turns-ignored run_limits.max_turns"]],
    ["0.11.2", [...MISSING, "max-turns-unit run_limits.max_turns"]],
    ["0.12.16", [...MISSING, "max-turns-false-cap run_limits.max_turns"]],
  ])("at %s", (release, expected) => {
    expect(lintAt(release).map(({ rule, key }) => `${rule} ${key}`)).toEqual(expected);
  });

  test("is told each unit, each boundary and the release that ends the split", () => {
    const { message, harnesses, start, end } = lintAt("0.11.2").at(-1);
    expect(message).toContain("claude-code counts model calls and stops on going past 2");
    expect(message).toContain("codex and antigravity count tool calls and stop on reaching 2");
    expect(message).toContain("0.12.6");
    expect({ harnesses, start, end }).toEqual({
      harnesses: ["codex", "antigravity"],
      start: { line: 3, column: 14 },
      end: { line: 3, column: 26 },
    });
  });
});

describe("system-prompt-dropped", () => {
  const inherited = (marker) =>
    `# file: b.yaml\n${task("b")}# file: c.yaml\n${task("c")}# file: experiment.yaml\nexperiment_id: e\ndefaults:\n  agent:\n    system_prompt: Be brief. ${marker}\nvariants: [{variant_id: x}, {variant_id: y}]`;

  test("is one error however many tasks inherit the prompt", () => {
    const [finding] = checkRule("system-prompt-dropped", inherited("#! error"), on("0.9.6", "codex"));
    expect(finding.harnesses).toEqual(["codex"]);
  });

  test("is silent once the harness honors it", () => {
    checkRule("system-prompt-dropped", inherited(""), on("0.10.2", "codex"));
  });

  test("is silent where every task erases it", () => {
    const fixture =
      'agent: {system_prompt: ""}\n# file: experiment.yaml\nexperiment_id: e\ndefaults: {agent: {system_prompt: x}}\nvariants: [{variant_id: x}]';
    checkRule("system-prompt-dropped", fixture, on("0.9.6", "codex"));
  });

  test("reports a prompt file at its key", () => {
    const [{ key }] = checkRule(
      "system-prompt-dropped",
      "agent:\n  system_prompt_file: p.md #! error\n# file: p.md\nBe brief.",
      on("0.12.16", "opencode"),
    );
    expect(key).toBe("agent.system_prompt_file");
  });

  test("is info where nothing names a harness", () => {
    const [{ harnesses }] = checkRule("system-prompt-dropped", "agent: {system_prompt: x} #! info");
    expect(harnesses).toEqual(["opencode", "delegate"]);
  });

  test("is info for a skipped task", () => {
    checkRule("system-prompt-dropped", "skip: true\nagent: {system_prompt: x} #! info", on("0.12.16", "opencode"));
  });

  test("checks an experiment that no task is given with", () => {
    const files = { "e.yaml": "experiment_id: e\ndefaults: {agent: {system_prompt: x}}\nvariants: [{variant_id: x}]" };
    expect(lintFixture(files, { ...on("0.9.6", "codex"), model: "m" }).map(({ rule }) => rule)).toEqual([
      "system-prompt-dropped",
    ]);
  });

  test.each([
    ["{extends: opencode}", "#! error"],
    ["{extends: opencode, fields: {system_prompt: honored}}", ""],
    ["{fields: {system_prompt: silent}}", "#! error"],
    ["{}", ""],
  ])("asks a custom harness declared as %s", (declaration, marker) => {
    const fixture = `agent: {type: mine, system_prompt: x} ${marker}\n# file: task-lint.yaml\ncustom-harnesses: {mine: ${declaration}}`;
    checkRule("system-prompt-dropped", fixture);
  });
});

const SIMULATION = "simulation: {enabled: true, persona: p, goal: g}";
const check = (fields) => `  - {type: command_executed, description: d, ${fields}}`;
const guard = (fields) => `  - {type: command_not_executed, description: d, ${fields}}`;
const criteria = (...lines) => `success_criteria:\n${lines.join("\n")}`;
const plugin = (path, marker = "") => `agent: {plugins: [{type: local, path: "${path}"}]} ${marker}`;
const staging = (...paths) =>
  `sandbox: {template_sources: [{type: starter_files, files: [${paths.map((path) => `{path: ${path}, content: x}`)}]}]}`;
const readingOnly = (settings) => `agent: {type: claude-code, allowed_tools: [Read], claude_settings: ${settings}}`;
const TEMPLATE = "sandbox: {template_sources: [{type: template_dir, path: start}]}";
const SKILLS =
  "# file: kit/skills/a/SKILL.md\n---\nname: a\ndescription: A skill.\n---\n# file: task-lint.yaml\nvariables: {KIT: kit}\nruns: [{cwd: .}]";

const CASES = {
  "system-prompt-replaces": [
    ["agent: {system_prompt: x} #! warning", on("0.9.6", "claude-code", "antigravity")],
    ["agent: {system_prompt: x} #! info", on("0.9.6", "claude-code")],
    ["agent: {type: claude-code, system_prompt: x, system_prompt_mode: replace}", on("0.12.16")],
    ["agent: {system_prompt: x} #! info", on("0.9.6", "claude-code", "codex")],
    ["agent: {system_prompt: x}", on("0.10.1", "claude-code", "antigravity")],
  ],
  "tool-policy-ignored": [
    ["agent: {disallowed_tools: [Bash]} #! error", on("0.12.9", "antigravity")],
    ["agent: {disallowed_tools: [Bash]}", on("0.12.10", "antigravity")],
    ['agent: {disallowed_tools: ["Bash(git:*)"]} #! error', on("0.12.10", "antigravity")],
    ["agent: {disallowed_tools: [Bash]}", on("0.12.16", "claude-code")],
    ["agent: {disallowed_tools: [Bash, NotebookEdit]}", on("0.12.16", "antigravity")],
    ["agent: {disallowed_tools: [WebFetch]} #! info", on("0.12.16", "pi")],
    [
      `agent: {disallowed_tools: [Write]} #! error\n${criteria(guard("tool_name: Write"))}`,
      on("0.11.2", "antigravity"),
    ],
    [`agent: {disallowed_tools: [Write]}\n${criteria(guard("tool_name: Edit"))}`, on("0.11.2", "antigravity")],
    [
      `agent: {disallowed_tools: [Bash]} #! error\n${criteria(guard("tool_name: Bash, exclude_pattern: ls"))}`,
      on("0.12.16", "codex"),
    ],
    ["agent: {disallowed_tools: []}", on("0.12.16", "codex")],
    ["agent: {disallowed_tools: [TodoWrite, TaskCreate]} #! info", on("0.12.16", "codex")],
    ["agent: {disallowed_tools: [TodoWrite]} #! error", on("0.12.16", "opencode")],
    ["agent: {allowed_tools: [Read]} #! warning", on("0.12.16", "codex")],
    ["agent: {allowed_tools: [Read]}", on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: [Bash, Read, Write, Edit, Glob, Grep, Skill, WebFetch]} #! info", on("0.12.16", "codex")],
    ["agent: {allowed_tools: [Bash, Skill]}", on("0.12.16", "antigravity")],
    ["agent: {allowed_tools: [Bash, Agent]} #! warning", on("0.12.16", "antigravity")],
    ["", on("0.12.16", "codex")],
  ],
  "permission-mode-ignored": [
    ["agent: {permission_mode: plan} #! error", on("0.8.7", "codex")],
    ["agent: {permission_mode: plan}", on("0.8.6", "codex")],
    ["agent: {permission_mode: plan} #! error\nsandbox: {driver: docker}", on("0.8.6", "codex")],
    ["agent: {permission_mode: plan} #! error", on("0.12.16", "opencode")],
    ["agent: {permission_mode: plan}", on("0.12.16", "claude-code")],
    ["agent: {permission_mode: default} #! warning", on("0.12.16", "claude-code")],
    ["agent: {permission_mode: default, allowed_tools: [Bash, Write, Edit]}", on("0.12.16", "claude-code")],
    ["agent: {permission_mode: default} #! error", on("0.12.16", "opencode")],
    ["agent: {permission_mode: acceptEdits} #! info", on("0.12.16", "pi")],
    ["agent: {permission_mode: bypassPermissions}", on("0.12.16", "pi")],
    ["", on("0.12.16", "pi")],
  ],
  "max-turns-ignored": [
    ["run_limits: {max_turns: 50} #! error", on("0.9.6", "antigravity")],
    ["run_limits: {max_turns: 50}", on("0.10.1", "antigravity")],
    ["run_limits: {max_turns: null}", on("0.9.6", "codex")],
    ["run_limits: {max_turns: many}", on("0.9.6", "codex")],
    ["", on("0.9.6", "codex")],
  ],
  "max-turns-unit": [
    ["run_limits: {max_turns: 20} #! warning", on("0.12.5", "codex")],
    ["run_limits: {max_turns: 21} #! info", on("0.12.5", "codex")],
    ["run_limits: {max_turns: 44, expected_turns: 30} #! warning", on("0.12.5", "codex")],
    ["run_limits: {max_turns: 45, expected_turns: 30} #! info", on("0.12.5", "codex")],
    [`run_limits: {max_turns: 44, expected_turns: 30} #! info\n${SIMULATION}`, on("0.12.5", "codex")],
    ["run_limits: {max_turns: 5}", on("0.12.6", "codex")],
    ["run_limits: {max_turns: 5} #! warning", on("0.12.12", "delegate")],
    ["run_limits: {max_turns: 5}", on("0.11.2", "claude-code")],
    ["run_limits: {max_turns: 5} #! info", on(undefined, "codex")],
  ],
  "max-turns-false-cap": [
    ["run_limits: {max_turns: 20} #! info", on("0.12.16", "claude-code", "codex")],
    ["run_limits: {max_turns: 21}", on("0.12.16", "claude-code")],
    ["run_limits: {max_turns: 1}", on("0.12.16", "claude-code")],
    ["run_limits: {max_turns: 5}", on("0.12.16", "codex")],
    ["run_limits: {max_turns: 5}", on("0.11.2", "claude-code", "codex")],
    [`run_limits: {max_turns: 5} #! warning\n${SIMULATION}`, on("0.11.2", "claude-code", "codex")],
    [
      `run_limits: {max_turns: 5} #! info\n${SIMULATION}\n${criteria("  - {type: llm_judge, description: d, prompt: p}")}`,
      on("0.12.16"),
    ],
  ],
  "allow-list-not-enforced": [
    ["agent: {allowed_tools: [Read]} #! warning", on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: []} #! warning", on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: [Read, Write, Edit]} #! warning", on("0.12.16", "claude-code")],
    ['agent: {allowed_tools: [Read, "Bash(git:*)"]} #! warning', on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: [Read], permission_mode: bypassPermissions} #! warning", on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: [Read], permission_mode: default} #! info", on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: [Bash]} #! info", on("0.12.16", "claude-code")],
    [`agent: {allowed_tools: [Bash, Read, Write], plugins: [{type: local, path: kit}]} #! info`, on("0.12.16")],
    ["agent: {allowed_tools: [Bash, Read, Write]}", on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: [Read], permission_mode: plan}", on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: [Read], disallowed_tools: [Bash, Write, Edit]}", on("0.12.16", "claude-code")],
    [`agent: {allowed_tools: [Read, Write]}\n${criteria(guard("tool_name: Bash"))}`, on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: null}", on("0.12.16", "claude-code")],
    ["agent: {allowed_tools: [Read]}", on("0.12.16", "antigravity")],
    ['agent: {allowed_tools: ["Bash,Read Write"]}', on("0.12.16")],
    ['agent: {allowed_tools: ["Bash(*)", Read]} #! info', on("0.12.16")],
    ['agent: {allowed_tools: [Read], disallowed_tools: ["Bash(*)", "Write,Edit"]}', on("0.12.16")],
    [readingOnly("{permissions: {deny: [Bash, Write, Edit]}}"), on("0.12.16")],
    [readingOnly("{hooks: {PreToolUse: []}}"), on("0.12.16")],
    [readingOnly("settings.json"), on("0.12.16")],
    [`${readingOnly("{permissions: {deny: [WebFetch]}}")} #! warning`, on("0.12.16")],
    [`${readingOnly("{permissions: 3}")} #! warning`, on("0.12.16")],
    [
      `agent: {allowed_tools: [Read]}\n${TEMPLATE}\n# file: start/.claude/settings.json\n{"permissions": {"deny": ["Bash", "Write", "Edit"]}}`,
      on("0.12.16"),
    ],
    [`agent: {allowed_tools: [Read, Write]}\n${criteria(check("command_pattern: mkdir"))}`, on("0.12.16")],
    [
      `agent: {allowed_tools: [Bash, Read, Write], plugins: [{type: local, path: kit}]}\n${criteria("  - {type: skill_triggered, description: d, skill_name: a, expected_skill: a}")}`,
      on("0.12.16"),
    ],
  ],
  "failure-not-recorded": [
    [`${criteria(check("require_success: true"))} #! warning`, on("0.12.16", "opencode")],
    [`${criteria(check("require_success: true, weight: 0"))} #! info`, on("0.12.16", "opencode")],
    [criteria(check("require_success: true, tool_name: Read")), on("0.12.16", "opencode")],
    [criteria(check(`require_success: true, command_pattern: '"skill": "a"'`)), on("0.12.16", "opencode")],
    [criteria(check("require_success: true")), on("0.12.16", ...THREE, "pi", "delegate")],
  ],
  "instructions-not-read": [
    [`${staging("CLAUDE.md")} #! warning`, on("0.12.16", "claude-code", "codex")],
    [`${staging("./AGENTS.md")} #! warning`, on("0.12.16", "codex", "pi")],
    [`${staging("CLAUDE.md")} #! info`, on("0.12.16")],
    [`${TEMPLATE} #! warning\n# file: start/CLAUDE.md\nBe brief.`, on("0.12.16", "opencode", "antigravity")],
    [`${TEMPLATE}\n# file: start/CLAUDE.md`, on("0.12.16", "opencode", "antigravity")],
    [`${staging("CLAUDE.md")}\ninitial_prompt: Mend CLAUDE.md.`, on("0.12.16", "claude-code", "codex")],
    [`${TEMPLATE}\n# file: start/docs/CLAUDE.md`, on("0.12.16", "opencode", "antigravity")],
    [staging("CLAUDE.md"), on("0.12.16", "claude-code", "opencode")],
    [staging("AGENTS.md"), on("0.12.16", "claude-code", "codex")],
    [staging("CLAUDE.md", "AGENTS.md"), on("0.12.16", "claude-code", "codex")],
    [staging("CLAUDE.md"), on("0.12.16", "codex", "pi")],
    [`${staging("CLAUDE.md")}\npre_run: [{command: ln -s CLAUDE.md AGENTS.md}]`, on("0.12.16", "claude-code", "codex")],
  ],
  "harness-rejects-field": [
    ["agent: {type: claude-code, setting_sources: null} #! error", on("0.12.16", "codex")],
    ["agent: {type: claude-code, setting_sources: []}", on("0.12.16", "claude-code")],
    ["agent: {setting_sources: []} #! error", on("0.12.16", "claude-code")],
    ["agent: {context_window: 200000} #! error", on("0.12.16", "pi")],
    ["agent: {context_window: 50000} #! error", on("0.12.16", "claude-code")],
    ["agent: {type: codex, context_window: 50000}", on("0.12.16")],
    // The YAML is validated for the packaged claude-code before --type applies.
    ["agent: {context_window: 50000} #! error", on("0.12.16", "codex")],
    [`run_limits: {stop_early: true} #! error\n${criteria(check("stop_when: pass"))}`, on("0.9.0", "codex")],
    [`run_limits: {stop_early: true}\n${criteria(check("stop_when: pass"))}`, on("0.9.1", "codex")],
  ],
  "variant-type-overridden": [
    [
      "# file: experiment.yaml\nexperiment_id: e\nvariants:\n- {variant_id: a}\n- {variant_id: b, agent: {type: codex}} #! error",
      on("0.12.16", "pi", "codex"),
    ],
    [
      "# file: experiment.yaml\nexperiment_id: e\nvariants:\n- {variant_id: a, agent: {type: codex}}\n- {variant_id: b, agent: {type: codex}}",
      on("0.12.16", "pi"),
    ],
  ],
  "foreign-model": [
    ["agent: {type: codex} #! warning", on("0.12.16")],
    ["agent: {type: codex, model: null}", on("0.12.16")],
    ["agent: {model: gpt-5} #! warning", on("0.12.16", "codex", "antigravity")],
    ["agent: {model: our-own-model}", on("0.12.16", "codex")],
    ["agent: {type: pi}", on("0.12.16")],
    ["agent: {type: codex}\n# file: task-lint.yaml\nruns: [{model-from-cli: true}]", on("0.12.16")],
    ["agent: {type: codex} #! info\n# file: other.yaml\nexperiment_id: e\nvariants: [{variant_id: a}]", on("0.12.16")],
  ],
  "tool-never-reported": [
    [`${criteria(check("tool_name: Edit"))} #! error`, on("0.12.16", "codex")],
    [`${criteria(check("tool_name: Edit, pass_threshold: 0"))} #! info`, on("0.12.16", "codex")],
    [`${criteria(guard("tool_name: Edit"))} #! warning`, on("0.12.16", "codex")],
    [
      criteria(guard("tool_name: Edit, command_pattern: x"), guard("tool_name: Write, command_pattern: x")),
      on("0.12.16", "codex"),
    ],
    [
      criteria(
        `${guard("tool_name: Read, command_pattern: secret")} #! warning`,
        guard("tool_name: Bash, command_pattern: push"),
      ),
      on("0.12.16", "codex"),
    ],
    [
      `dataset: {rows: [{id: a}, {id: b}]}\n${criteria(...["Edit", "Write"].map((tool) => guard(`tool_name: ${tool}, command_pattern: '\${row.id}'`)))}`,
      on("0.12.16", "codex"),
    ],
    [`${criteria(check("tool_name: Write"))} #! error`, on("0.12.16", "antigravity")],
    [`agent: {model: a/gpt-5.5}\n${criteria(check("tool_name: Edit"))} #! error`, on("0.12.16", "opencode")],
    [`agent: {model: a/sonnet}\n${criteria(check("tool_name: Edit"))}`, on("0.12.16", "opencode")],
    [`agent: {allowed_tools: [Bash]}\n${criteria(check("tool_name: Grep"))} #! error`, on("0.12.16", "claude-code")],
    [`agent: {allowed_tools: [Bash]}\n${criteria(guard("tool_name: Grep"))}`, on("0.12.16", "claude-code")],
    [
      `agent: {allowed_tools: [Read], disallowed_tools: [Bash]}\n${criteria(check("tool_name: Grep"))}`,
      on("0.12.16", "claude-code"),
    ],
    [criteria(check("tool_name: Grep")), on("0.12.16", "claude-code")],
    [`${criteria(check("tool_name: Task"))} #! error`, on("0.12.16", "claude-code")],
    [criteria(check("tool_name: mcp__search")), on("0.12.16", "codex")],
    [criteria(check("tool_name: Read")), on("0.12.16", "delegate")],
  ],
  "plugin-not-loaded": [
    [`${plugin("$KIT")}\n${SKILLS}`, on("0.12.16", ...THREE, "delegate")],
    [`${plugin("$KIT/skills", "#! error")}\n${SKILLS}`, on("0.12.16", "claude-code")],
    [`${plugin("$KIT/skills")}\n${SKILLS}`, on("0.12.16", "codex")],
    [`${plugin("$KIT/skills/a", "#! error")}\n${SKILLS}`, on("0.12.16", "codex")],
    [`${plugin("$KIT/gone", "#! error")}\n${SKILLS}`, on("0.12.16", "claude-code")],
    [`${plugin("kit", "#! error")}\n${SKILLS}`, on("0.12.13", "codex")],
    [`${plugin("kit")}\n${SKILLS}`, on("0.12.14", "codex")],
    [plugin("$UNDECLARED/skills"), on("0.12.16", "claude-code")],
    [plugin("somewhere"), on("0.12.16", "claude-code")],
    [plugin("~/kit", "#! error"), on("0.12.16", "claude-code")],
  ],
  "simulator-model-unpinned": [
    [`${SIMULATION} #! warning`, on("0.9.6")],
    [SIMULATION, on("0.10.1")],
  ],
  "budget-checked-late": [
    ["run_limits: {max_total_tokens: 9} #! info", on("0.12.16", "claude-code")],
    [`run_limits: {max_total_tokens: 9}\n${SIMULATION}`, on("0.12.16", "claude-code")],
    [`run_limits: {max_total_tokens: 9} #! info\n${SIMULATION}`, on("0.12.12", "claude-code")],
  ],
  "turns-avoided-overclaimed": [
    [`${criteria(check("stop_early: {}"))} #! info`, on("0.9.6", "codex")],
    [criteria(check("stop_early: {}")), on("0.9.6", "claude-code")],
    [criteria(check("stop_early: {}")), on("0.10.1", "codex")],
  ],
  "harness-not-in-image": [
    ["sandbox: {driver: docker} #! warning", on("0.12.16", "delegate")],
    // What was only read is at most a warning.
    [
      "sandbox: {driver: docker} #! warning\n# file: task-lint.yaml\nrules: {harness-not-in-image: error}",
      on("0.12.16", "opencode"),
    ],
    ["sandbox: {driver: docker}", on("0.12.16", "pi")],
    ["sandbox: {driver: docker, docker: {image: 'coder-eval-agent:delegate'}}", on("0.12.16", "delegate")],
    ["sandbox: {driver: docker, docker: {image: ours}}", on("0.12.16", "delegate")],
  ],
  "harness-pinned": [
    ["agent: {type: claude-code} #! info", on("0.12.16", "codex")],
    ["agent: {type: codex}", on("0.12.16", "codex")],
    ["agent: {model: a} #! info", { model: "b" }],
  ],
};

describe.each(Object.entries(CASES))("%s", (rule, cases) => {
  test.each(cases)("%j under %j", (fixture, flags) => {
    checkRule(rule, fixture, flags);
  });
});
