const on = (release, ...types) => ({ release, types });
const newest = (...types) => on("0.12.16", ...types);
const criteria = (...items) => `success_criteria:\n${items.map((item) => `  - ${item}\n`).join("")}`;
const experiment = (text) => `# file: experiment.yaml\nexperiment_id: e\n${text}`;
const ONE_VARIANT = "variants: [{ variant_id: a }]";
const ERASING = "variants: [{ variant_id: a }, { variant_id: b, agent: { system_prompt: null } }]";
const ROW = "dataset: { rows: [{ id: a, skill: pdf, tool: bash }] }\n";
const RUNS = "type: command_executed\n    description: Runs.\n    command_pattern: pytest";
const EXISTS = "type: file_exists\n    description: There.\n    path: a";
const DIALOG = "simulation:\n  enabled: true\n  persona: A clerk.\n  goal: A report.";
const KIT = "\n# file: kit/skills/a/SKILL.md\n# file: task-lint.yaml\nvariables: { KIT: kit }\nruns: [{ cwd: . }]";
const plugin = (path) => `agent: { plugins: [{ type: local, path: ${path} }] }`;
const guard = (tool) =>
  `type: command_not_executed\n    description: The agent does not use ${tool}.\n    tool_name: ${tool}\n    weight: 0.0001`;
const comparison = "type: reference_comparison\n    description: Alike.\n    agent_file: out.py";

/** By rule: the fixture, what its first fix (or the one with `title`) makes of it, whether that is safe, and the flags. */
// biome-ignore format: one case a line
export const FIX_CASES = {
  "yaml-syntax": [
    ["description: Verify: it is written # why", 'description: "Verify: it is written" # why', false],
  ],
  "unknown-key": [
    ["run_limits:\n  max_turn: 40 # why", "run_limits:\n  max_turns: 40 # why", true],
    ["run_limit: { max_turns: 40 }", "run_limits: { max_turns: 40 }", false],
    ["commands: 5", "expected_commands: 5", false],
    ["tags: [a]\nowner: qa", "tags: [a]", false],
    ["run_limits: { max_turns: 40, colour: red }", "run_limits: { max_turns: 40 }", false],
    ["x: &x { max_turn: 40 }\nrun_limits: *x", "x: &x { max_turns: 40 }\nrun_limits: *x", true],
  ],
  "misplaced-key": [
    ["limits: { max_turns: 5, task_timeout: 60 }", "run_limits: { max_turns: 5, task_timeout: 60 }", false],
    ["limits: { timeout: 60 }", "sandbox:\n  limits: { timeout: 60 }", false],
    ["turn_timeout: 500 # slow", "run_limits:\n  turn_timeout: 500 # slow", false],
    ["agent:\n  model: m\n  max_turns: 30\nrun_limits: { turn_timeout: 90 }", "agent:\n  model: m\nrun_limits: { turn_timeout: 90, max_turns: 30 }", true],
    [`run_limits: {}\nagent: { model: m, max_turns: 30 }\n${DIALOG}`, `run_limits: { max_turns: 30 }\nagent: { model: m }\n${DIALOG}`, false],
    ["turn_timeout: 500\nrun_limits: { turn_timeout: 90 }", "run_limits: { turn_timeout: 90 }", false],
  ],
  "removed-key": [
    ["tags: [a]\nmax_iterations: 3", "tags: [a]", true],
    [`${DIALOG}\n  parallel_trials: true`, DIALOG, true],
    ["agent: { type: delegate, effort: high }", "agent: { type: delegate, sdk_options: { effort: high } }", true],
    [
      `run_limits:\n  stop_early: true\n${criteria(`${RUNS}\n    stop_when: pass # early\n    max_steps_to_decide: 5`, `${RUNS}\n    min_count: 0\n    max_count: 0\n    stop_when: fail`)}`,
      criteria(`${RUNS}\n    stop_early: # early\n      on_pass: stop\n      decide_within: 5`, `${RUNS}\n    min_count: 0\n    max_count: 0\n    stop_early: {}`),
      true,
    ],
    [
      `run_limits: { max_turns: 9 }\n${criteria(`${RUNS}\n    stop_when: auto`)}`,
      `run_limits: { max_turns: 9, stop_early: false }\n${criteria(`${RUNS}\n    stop_early:\n      on_pass: stop`)}`,
      false,
    ],
    [criteria(`${EXISTS}\n    stop_when: pass`), criteria(EXISTS), false],
    [criteria(`${RUNS}\n    max_steps_to_decide: 3`), criteria(RUNS), true],
    [
      `reference:\n  file: answer.py # good\n${criteria(comparison)}# file: answer.py\nx = 1`,
      `reference:\n  directory: reference # good\n${criteria(`${comparison}\n    reference_file: answer.py`)}# file: reference/answer.py\nx = 1`,
      false,
    ],
    [
      `reference:\n  code: |\n    x = 1\n${criteria(comparison)}# file: reference/other.py`,
      `reference:\n  directory: task-reference\n${criteria(`${comparison}\n    reference_file: solution.py`)}# file: task-reference/solution.py\nx = 1`,
      false,
    ],
  ],
  "invalid-value": [
    ["agent: { permission_mode: 'acceptEdit' }", "agent: { permission_mode: 'acceptEdits' }", true],
    ["description: 3.10", 'description: "3.10"', true],
    [criteria(EXISTS.replace("exists", "exist")), criteria(EXISTS), true],
  ],
  "missing-path": [["initial_prompt_file: promt.md\n# file: prompt.md\nGo.", "initial_prompt_file: prompt.md", false]],
  "unknown-harness": [["agent: { type: codx }", "agent: { type: codex }", false]],
  "unused-ignore": [
    ["tags: [a] # task-lint: ignore[invalid-value] once", "tags: [a]", false],
    ["# task-lint: ignore[invalid-value] once\ntags: [a]", "tags: [a]", false],
    ["owner: qa # task-lint: ignore[invalid-value, unknown-key] ours", "owner: qa # task-lint: ignore[unknown-key] ours", false],
  ],
  "system-prompt-dropped": [
    ["agent:\n  system_prompt: |\n    Be brief.\ninitial_prompt: |\n  Go.", "initial_prompt: |\n  Be brief.\n\n  Go.", false, newest("opencode")],
    ["agent: { system_prompt_file: s.md, model: m }\ninitial_prompt: 'Go.'\n# file: s.md\nBe: brief.", "agent: { model: m }\ninitial_prompt: |-\n  Be: brief.\n\n  Go.", false, newest("opencode")],
    [
      experiment(`defaults:\n  agent: { system_prompt: Be brief., model: m }\n${ONE_VARIANT}`),
      experiment(`defaults:\n  agent: { model: m }\n  prompt_mutations:\n    - type: prefix\n      content: Be brief.\n${ONE_VARIANT}`),
      false,
      newest("opencode"),
    ],
    [
      `agent: { system_prompt: Mine. }\ninitial_prompt: Go.\n${experiment(`defaults: { agent: { system_prompt: Ours. } }\n${ONE_VARIANT}`)}`,
      "agent: { system_prompt: null }\ninitial_prompt: |-\n  Mine.\n\n  Go.",
      false,
      newest("opencode"),
    ],
    ["tags: [a]\nagent: { system_prompt: Be brief. }", "tags: [a]", false, { ...newest("opencode"), title: "Remove" }],
  ],
  "tool-policy-ignored": [
    [`agent: { disallowed_tools: [Bash, Read] }\n${criteria(EXISTS)}`, `agent: { disallowed_tools: [Bash, Read] }\n${criteria(EXISTS, guard("Bash"))}`, false, newest("claude-code", "codex")],
    [`agent: { disallowed_tools: [Task] }\n${criteria(EXISTS)}`, `agent: { disallowed_tools: [Task] }\n${criteria(EXISTS, guard("Agent"))}`, false, newest("codex")],
    [
      `${criteria(EXISTS)}${experiment(`defaults: { agent: { disallowed_tools: ["Bash(git push:*)"] } }\n${ONE_VARIANT}`)}`,
      criteria(EXISTS, guard("Bash").replace("Bash.", "Bash for a denied command.").replace("weight", "command_pattern: (?<![\\w-])git push(?![\\w-])\n    weight")),
      false,
      newest("codex"),
    ],
    ["agent: { model: m, allowed_tools: [Read] }", "agent: { model: m }", false, newest("codex", "pi")],
  ],
  "allow-list-not-enforced": [
    ["agent:\n  allowed_tools: [Read, Write]\n  disallowed_tools: [Task] # slow", "agent:\n  allowed_tools: [Read, Write]\n  disallowed_tools: [Task, Bash] # slow", false],
    [
      `agent: { allowed_tools: [Read, Agent] }\n${experiment(`defaults: { agent: { disallowed_tools: [WebFetch] } }\n${ONE_VARIANT}`)}`,
      "agent: { allowed_tools: [Read, Agent], disallowed_tools: [WebFetch, Bash, Write, Edit, NotebookEdit] }",
      false,
    ],
  ],
  "permission-mode-ignored": [["agent:\n  permission_mode: plan\n  model: m", "agent:\n  model: m", false, newest("codex")]],
  "max-turns-unit": [
    ["run_limits: { max_turns: 4 }", "run_limits: { max_turns: 50 }", false, on("0.11.2", "codex")],
    ["run_limits: { max_turns: 70, expected_turns: 60 }", "run_limits: { max_turns: 90, expected_turns: 60 }", false, on("0.11.2", "codex")],
    ["run_limits: { max_turns: 4 }", "run_limits: { max_turns: null }", false, { ...on("0.11.2", "codex"), title: "Lift" }],
  ],
  "harness-rejects-field": [["agent: { type: claude-code, setting_sources: [] }", "agent: { type: claude-code }", false, newest("codex")]],
  "foreign-model": [
    ["agent:\n  type: codex", "agent:\n  type: codex\n  model: null", false],
    ["agent: { type: codex, model: claude-opus-4 }", "agent: { type: codex, model: null }", false],
    [
      experiment("defaults: { agent: { model: claude-opus-4 } }\nvariants: [{ variant_id: a }, { variant_id: b, agent: { type: codex } }]"),
      experiment("defaults: { agent: { model: claude-opus-4 } }\nvariants: [{ variant_id: a }, { variant_id: b, agent: { type: codex, model: null } }]"),
      false,
    ],
  ],
  "tool-never-reported": [
    [criteria(`${RUNS}\n    tool_name: Read`), criteria(RUNS), false, newest("codex")],
    [
      criteria("{ type: command_executed, description: d, tool_name: Skill, command_pattern: report, min_count: 1 }"),
      criteria("{ type: skill_triggered, description: d, skill_name: report, expected_skill: report }"),
      false,
      newest("codex"),
    ],
    [
      criteria("{ type: command_not_executed, description: d, tool_name: Skill, command_pattern: report }"),
      criteria('{ type: skill_triggered, description: d, skill_name: report, expected_skill: "" }'),
      false,
      newest("codex"),
    ],
  ],
  "plugin-not-loaded": [
    [plugin("$KIT/skills") + KIT, plugin("$KIT"), false, newest("claude-code")],
    [plugin("$KIT/skills/a") + KIT, plugin("$KIT"), false, newest("codex")],
    [plugin("kitt") + KIT, plugin("kit"), false, newest("claude-code")],
    [plugin("~/kit"), plugin("$HOME/kit"), false, newest("claude-code")],
  ],
  "harness-pinned": [["tags: [a]\nagent: { type: claude-code }", "tags: [a]", false, newest("as-written", "codex")]],
};

/** Findings that no fix would suit, with the fixes that are left. */
// biome-ignore format: one case a line
export const WITHHELD = [
  ["unknown-key", "# file: task.yaml\ntask_id: a\ndescription: d\ninitial_prompt: Go.\nchecks: [{ type: file_exists }]", []],
  ["unknown-key", criteria(`${RUNS}\n    mix_count: 2`), ["Rename to min_count (unsafe)", "Rename to max_count (unsafe)"]],
  ["unknown-key", criteria(`${RUNS}\n    max_coutn: 2`), ["Rename to max_count"]],
  ["invalid-value", criteria("{ type: file_exist, description: d, path: a }"), ["Change to file_exists"]],
  ["invalid-value", "agent: { type: pi, thinking_level: ehigh }", ["Change to high (unsafe)"]],
  ["misplaced-key", "turn_timeout: 1", []],
  ["misplaced-key", "n_trials: 3", []],
  ["removed-key", "reference: { file: gone.md }", []],
  ["removed-key", criteria(`${RUNS}\n    stop_when: pass`), [], on("0.8.2")],
  ["removed-key", `${DIALOG}\n  parallel_trials: true`, ["Remove parallel_trials (unsafe)"], { release: undefined }],
  ["permission-mode-ignored", "agent: { permission_mode: plan }", [], newest("claude-code", "codex")],
  ["permission-mode-ignored", "", [], { ...newest("codex"), defines: ["agent.permission_mode=plan"] }],
  ["tool-policy-ignored", "agent: { disallowed_tools: [Read] }", [], newest("claude-code", "codex")],
  ["system-prompt-dropped", `${DIALOG}\n${experiment(`defaults: { agent: { system_prompt: Ours. } }\n${ONE_VARIANT}`)}`, ["Remove system_prompt (unsafe)"], newest("opencode")],
  ["system-prompt-dropped", experiment("defaults: { agent: { system_prompt: Ours. } }\nvariants: [{ variant_id: a, initial_prompt: Go. }]"), ["Remove system_prompt (unsafe)"], newest("opencode")],
  ["tool-never-reported", criteria("{ type: command_not_executed, description: d, tool_name: Read }"), [], newest("codex")],
  ["tool-never-reported", criteria("{ type: command_not_executed, description: d, tool_name: Read, command_pattern: .* }"), [], newest("codex")],
  ["tool-never-reported", `${ROW}${criteria("{ type: command_executed, description: d, tool_name: Skill, command_pattern: '${row.skill}' }")}`, ["Drop tool_name (unsafe)"], newest("codex")],
  ["tool-never-reported", `${ROW}${criteria(`${RUNS}\n    tool_name: \${row.tool}`)}`, [], newest("codex")],
  ["system-prompt-dropped", experiment(`defaults: { agent: { system_prompt: Ours. } }\n${ERASING}`), ["Remove system_prompt (unsafe)"], newest("opencode")],
  ["system-prompt-dropped", `agent: { system_prompt: Mine. }\n${experiment(ERASING)}`, ["Remove system_prompt (unsafe)"], newest("opencode")],
  ["plugin-not-loaded", `${plugin("$KIT/skills/team")}\n# file: kit/skills/team/b/SKILL.md${KIT}`, [], newest("claude-code")],
  ["unknown-key", "owner: qa\n# file: task-lint.yaml\npolicies: [{ id: has-owner, require: owner, message: m }]", []],
  ["setting-has-no-effect", "sandbox: { driver: docker, docker: { env_passthrough: [] } }", []],
  ["removed-key", `${ROW}reference: { code: x }\n${criteria(comparison.replace("out.py", "${row.id}"))}`, ["Put the code in a folder of its own (unsafe)"]],
  ["harness-pinned", "agent: { type: pi }", [], newest("as-written", "codex")],
  ["harness-pinned", "agent: { type: antigravity, thinking_level: low }", [], newest("pi")],
];
