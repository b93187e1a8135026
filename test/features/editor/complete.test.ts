import { describe, expect, test } from "vitest";
import { RELEASES } from "../../../server/src/base/release.ts";
import { complete } from "../../../server/src/features/editor/complete.ts";
import { atCursor } from "../../support/cursor.ts";
import { exampleFiles } from "../../support/example.ts";
import { lintFixture } from "../../support/fixture.ts";

const TASK = exampleFiles("")["task.yaml"];
const EXPERIMENT = "experiment_id: e\nvariants: [{ variant_id: a }]\n";

const labels = (fixture, flags) => complete(...atCursor(fixture, flags).args).map(({ label }) => label);

/** The file after a suggestion is taken, with its tab stops left in. */
function accept(fixture, label, flags) {
  const { args, text } = atCursor(fixture, flags);
  const { span, snippet, text: plain } = complete(...args).find((each) => each.label === label);
  const indent = /^ */.exec(text.slice(text.lastIndexOf("\n", span.start - 1) + 1))[0];
  const result = text.slice(0, span.start) + (snippet?.replaceAll("\n", `\n${indent}`) ?? plain) + text.slice(span.end);
  return result.replace("task_id: a\n", "").replace(/\n$/, "");
}

/** Each case is a fixture, labels that it has to offer, labels that it may not, and flags. */
function offers(...cases) {
  test.each(cases.map(([fixture, has, lacks = [], flags = {}]) => ({ fixture, has, lacks, flags })))(
    "$fixture",
    ({ fixture, has, lacks, flags }) => {
      const found = labels(fixture, flags);
      expect(has.filter((label) => !found.includes(label))).toEqual([]);
      expect(lacks.filter((label) => found.includes(label))).toEqual([]);
    },
  );
}

describe("keys", () => {
  offers(
    ["‸\ntags: []", ["description", "run_limits"], ["task_id", "tags", "max_turns"]],
    ["run‸\ntags: []", ["run_limits"], ["tags"]],
    ["run_limits:\n  ‸", ["max_turns", "max_usd"], ["agent"]],
    ["run_limits:\n  max_turns: 3\n  ta‸\n  max_usd: 1", ["task_timeout"], ["max_turns", "max_usd"]],
    ["run_limits:\n  ta‸\n  max_usd: 1", ["task_timeout"], ["max_usd"]],
    ["run_limits:\n  max_turns: 3\n‸", ["agent"], ["max_usd", "run_limits"]],
    ["run_limits: { max_turns: 3, ‸ }", ["max_usd"], ["max_turns"]],
    ["agent: { ‸ type: pi }", ["thinking_level"], ["type"]],
    ["run_limits: {‸}", ["max_usd"]],
    ["run_limits: {\n  ‸\n  }", ["max_usd"]],
    ["run_limits: {\n  max_turns: 3,\n  ta‸", ["task_timeout"], ["max_turns"]],
    ["run_limits: { max_turns: 3, ta‸\ntags: [x]", ["task_timeout"], ["max_turns", "agent"]],
    ['run_limits: { "ta‸": 3 }', ["task_timeout"]],
    ["tags: [a\ndescription: x: y\nrun_limits:\n  ‸", ["max_turns"]],
    ["description: x: y\nagent: {\n  ‸\n  type: pi }", ["thinking_level"]],
    ["agent:\n  ‸", ["type", "model"], ["claude_settings", "thinking_level"]],
    ["agent:\n  ‸\n  type: claude-code", ["claude_settings"], ["type", "thinking_level"]],
    ["agent: { type: antigravity, system_prompt: x, ‸ }", ["thinking_level"], ["sdk_options", "system_prompt_file"]],
    ["agent:\n  additional_ignore_patterns: []\n  ‸", ["model"], ["ignore_patterns"]],
    ["base: &b { max_usd: 1 }\nsandbox: {}\nrun_limits:\n  <<: *b\n  ‸", ["max_turns"], ["max_usd"]],
    ["success_criteria:\n  - type: run_command\n    ‸", ["command", "weight"], ["path", "type", "file_exists"]],
    ["success_criteria:\n  - ‸\n    type: file_exists", ["path"], ["command", "file_exists"]],
    ["success_criteria:\n  - description: x\n    ‸", ["type", "weight"], ["path"]],
    ["success_criteria:\n- { type: command_not_executed, ‸ }", ["tool_name"], ["min_count", "max_count"]],
    ["success_criteria:\n- type: json_check\n  assertions:\n  - ‸", ["expression", "operator"]],
    ["success_criteria:\n- type: cli_called\n  flags:\n    out:\n      ‸", ["matches_regex"]],
    ["success_criteria:\n- type: command_executed\n  ‸", ["stop_when"], ["stop_early"], { release: "0.9.0" }],
    ["success_criteria:\n- type: command_executed\n  ‸", ["stop_early"], ["stop_when"], { release: "0.12.0" }],
    ["reference:\n  ‸\n# file: .coder-eval-version\n0.10.2", ["file", "directory"]],
    ["reference:\n  ‸\n# file: .coder-eval-version\n0.11.0", ["directory"], ["file"]],
    ["agent:\n  ‸\n# file: task-lint.yaml\nruns: [{ experiment: gone.yaml }]", ["model"]],
  );

  test("required ones come first", () => {
    expect(labels("‸").slice(0, 2)).toEqual(["description", "success_criteria"]);
  });

  test("an experiment's agent has the keys of the harnesses that it will run on", () => {
    const text = "experiment_id: e\ndefaults:\n  agent: { type: pi }\nvariants:\n- variant_id: a\n  agent:\n    ‸";
    expect(labels({ "experiment.yaml": text })).toContain("thinking_level");
    expect(labels({ "experiment.yaml": text }, { types: ["pi", "codex"] })).not.toContain("thinking_level");
  });
});

describe("values", () => {
  offers(
    ["agent:\n  permission_mode: ‸", ["plan", "acceptEdits"]],
    ["agent: { permission_mode: 'pl‸' }", ["plan"]],
    ['agent: { permission_mode: "‸', ["plan"]],
    ["agent:\n  type: ‸", ["codex", "none"], ["opencode"], { release: "0.11.2" }],
    ["agent:\n  type: ‸\n# file: task-lint.yaml\ncustom-harnesses: { mine: {} }", ["mine", "pi"]],
    ["success_criteria:\n  - type: ‸", ["cli_called", "command_not_executed"]],
    ["success_criteria:\n  - type: ‸", ["file_exists"], ["cli_called"], { release: "0.9.0" }],
    ["skip: ‸", ["true", "false"]],
    ["run_limits: { max_turns: ‸ }", ["null"]],
    ["agent:\n  allowed_tools: [Bash, ‸]", ["Read", "Skill"], ["Bash"]],
    ["agent:\n  allowed_tools: [Bash, Re‸\ntags: []", ["Read"], ["Bash"]],
    ["agent:\n  allowed_tools:\n    - Bash\n    - Re‸", ["Read"], ["Bash"]],
    ["agent:\n  allowed_tools: [\n    Bash,\n    Re‸\n  ]", ["Read"], ["Bash"]],
    ["success_criteria:\n- { type: command_executed, tool_name: ‸ }", ["Bash"]],
  );

  test.each([
    "description: ‸",
    "description: Some text\n  that goes o‸",
    "initial_prompt: |\n  run_‸",
    "initial_prompt: |\n  agent:\n    ‸",
    'initial_prompt: "one\n  ‸\n  two"',
    "# a comm‸",
    "skip: true # ‸",
    "skip:‸",
    "nonsense:\n  ‸",
    "sandbox:\n  docker:\n    build:\n      args:\n        ‸",
  ])("nothing in %j", (fixture) => expect(labels(fixture)).toEqual([]));
});

describe("what is inserted", () => {
  test.each([
    ["run_limits:\n  max‸", "max_turns", "run_limits:\n  max_turns: "],
    ["run_limits:\n  max‸_turn: 3", "max_turns", "run_limits:\n  max_turns: 3"],
    ["sandbox:\n  do‸", "docker", "sandbox:\n  docker:\n    $0"],
    ["pre‸", "pre_run", "pre_run:\n  - $0"],
    ["sandbox: { do‸ }", "docker", "sandbox: { docker:  }"],
    ["pre_run:\n  co‸", "command", "pre_run:\n  - command: "],
    ["agent:\n  allowed_tools:\n    ‸", "Bash", "agent:\n  allowed_tools:\n    - Bash"],
    ["agent:\n  permission_mode: pl‸x # why", "plan", "agent:\n  permission_mode: plan # why"],
    ["agent: { type: pi, thinking_level: ‸ }", "off", 'agent: { type: pi, thinking_level: "off" }'],
    ["agent: { type: pi, thinking_level: 'o‸' }", "off", "agent: { type: pi, thinking_level: 'off' }"],
    [
      "success_criteria:\n  - fi‸",
      "file_exists",
      "success_criteria:\n  - type: file_exists\n    description: $1\n    path: $2",
    ],
    [
      "success_criteria:\n  ‸",
      "file_exists",
      "success_criteria:\n  - type: file_exists\n    description: $1\n    path: $2",
    ],
    [
      "success_criteria:\n  - type: x\n  ‸",
      "run_command",
      "success_criteria:\n  - type: x\n  - type: run_command\n    description: $1\n    command: $2",
    ],
    ["success_criteria: [‸]", "file_exists", "success_criteria: [{ type: file_exists, description: $1, path: $2 }]"],
    [
      "success_criteria:\n- { ‸ }",
      "command_executed",
      "success_criteria:\n- { type: command_executed, description: $1, command_pattern: '$2' }",
    ],
  ])("%j with %s", (fixture, label, expected) => expect(accept(fixture, label)).toBe(expected));

  test.each([RELEASES[0], "0.10.2", RELEASES.at(-1)])(
    "each criterion's snippet has the keys that %s needs",
    (release) => {
      const fixture = "description: d\ninitial_prompt: p\nsuccess_criteria:\n  - ‸";
      const types = complete(...atCursor(fixture, { release }).args).filter(({ kind }) => kind === "snippet");
      expect(types.length).toBeGreaterThan(12);
      for (const { label } of types) {
        const text = `task_id: a\n${accept(fixture, label, { release }).replace(/\$\d/g, "x")}`;
        const rules = lintFixture({ "task.yaml": text }, { release }).map(({ rule }) => rule);
        expect(
          rules.filter((rule) => /-key$|^yaml-syntax$/.test(rule)),
          text,
        ).toEqual([]);
      }
    },
  );

  test("CRLF, a BOM and accents change nothing", () => {
    const text = "\uFEFFtask_id: é😀\r\nrun_limits:\r\n  max_usd: 1\r\n  max‸\r\ntags: []\r\n";
    expect(accept({ "a.yaml": text }, "max_turns")).toContain("max_usd: 1\r\n  max_turns: \r\ntags");
    expect(labels({ "a.yaml": text })).not.toContain("max_usd");
    expect(labels({ "a.yaml": "\uFEFFdesc‸\ntask_id: a" })).toContain("description");
  });
});

describe("row references", () => {
  const ROWS = '\ndataset: { paths: [rows.jsonl] }\n# file: rows.jsonl\n{"id": "a", "word": 1, "list": [], "a b": 1}\n';

  test.each([
    "initial_prompt: Say ${row.‸",
    "initial_prompt: Say ${‸}",
    "initial_prompt: |\n  One\n  ${row.wo‸",
    'success_criteria:\n- { type: file_exists, path: "${row.‸}" }',
    "success_criteria:\n- type: file_contains\n  includes:\n  - ${row.‸",
  ])("%j", (fixture) => expect(labels(fixture + ROWS)).toEqual(["${row.id}", "${row.word}"]));

  test("from inline rows, without doubling the brace", () => {
    const rest = "\ndataset: { rows: [{ id: a, word: b }] }";
    expect(accept(`initial_prompt: Say \${row.w‸} now${rest}`, "${row.word}")).toBe(
      `initial_prompt: Say \${row.word} now${rest}`,
    );
  });

  test("not where coder-eval leaves them as they are", () => {
    expect(labels(`description: \${row.‸${ROWS}`)).toEqual([]);
  });
});

describe("paths", () => {
  const FILES =
    "\n# file: prompts/a.md\n# file: prompts/it's #1.md\n# file: prompts/.hidden\n# file: prompts/old/b.md\n";
  const VARIABLES = "# file: task-lint.yaml\nvariables: { P: prompts }\nruns: [{ cwd: prompts }]";

  test.each([
    ["initial_prompt_file: prompts/‸", ["a.md", "it's #1.md", "old"]],
    ["initial_prompt_file: ./prompts/old/‸", ["b.md"]],
    ["initial_prompt_file: gone/‸", []],
    ["dataset:\n  paths:\n    - prompts/old/‸", ["b.md"]],
    ["sandbox:\n  template_sources:\n  - { type: template_dir, path: $P/‸ }", ["old"]],
    ["sandbox:\n  template_sources:\n  - { type: template_dir, path: $‸ }", ["$P"]],
    ["agent: { plugins: [{ type: local, path: ‸ }] }", ["old"]],
    ["success_criteria:\n- type: run_command\n  command: |\n    cd x\n    sh $TASK_DIR/prompts/‸ -v", ["a.md", "old"]],
    ["success_criteria:\n- type: run_command\n  command: cat prompts/‸", []],
    ["pre_run:\n- command: sh $TASK_DIR/‸", []],
  ])("%j", (fixture, expected) => expect(labels(fixture + FILES + VARIABLES)).toEqual(expected));

  test.each([
    ["prompts/‸x.md", "a.md", "prompts/a.md"],
    ["prompts/‸", "it's #1.md", `"prompts/it's #1.md"`],
    ["'prompts/‸'", "it's #1.md", "'prompts/it''s #1.md'"],
  ])("%s takes %s", (value, label, expected) => {
    expect(accept(`initial_prompt_file: ${value}${FILES}`, label)).toBe(`initial_prompt_file: ${expected}`);
  });
});

describe("ignore comments", () => {
  const POLICY = "\n# file: task-lint.yaml\npolicies: [{ id: ours, message: m, forbid: skip }]";
  offers(
    ["# task-lint: ‸\nskip: true", ["ignore", "ignore-file", "matches", "rejects"]],
    ["# task-lint: matches ‸\nskip: true", [], ["ignore", "matches"]],
    [`skip: true # task-lint: ignore[‸${POLICY}`, ["max-turns-unit", "ours"]],
    [
      "# task-lint: ignore-file[unknown-key, ma‸, foreign-model] x",
      ["max-turns-unit"],
      ["unknown-key", "foreign-model"],
    ],
    ["# task-lint: ignore[unknown-key] because ‸", [], ["max-turns-unit"]],
    ["initial_prompt: |\n  # task-lint: ignore[‸", [], ["max-turns-unit"]],
  );

  test("an id replaces the whole word", () => {
    expect(accept("# task-lint: ignore[max-t‸u] x", "max-turns-unit")).toBe("# task-lint: ignore[max-turns-unit] x");
  });
});

describe("task-lint.yaml", () => {
  const config = (text) => ({ "task-lint.yaml": text, "experiments/a.yaml": EXPERIMENT });
  offers(
    [config("‸"), ["runs", "coder-eval"]],
    [config("rules: { nonsense: loud }\nruns:\n  - ‸"), ["experiment", "harnesses"]],
    [config("coder-eval: ‸"), ["0.12.16", "0.8.2"]],
    [
      config("runs:\n  - harnesses: [codex, ‸]\ncustom-harnesses: { mine: {} }"),
      ["pi", "mine", "as-written"],
      ["codex"],
    ],
    [config("runs:\n  - experiment: experiments/‸"), ["a.yaml"]],
    [config("include: [‸]"), ["experiments"]],
    [config("runs:\n  - set:\n      ‸"), ["run_limits.max_turns", "sandbox.docker.image"], ["task_id"]],
    [config("runs:\n  - set: { sandbox.driver: ‸ }"), ["docker"]],
    [config("rules:\n  unknown-key: off\n  ‸\npolicies: [{ id: ours }]"), ["max-turns-unit", "ours"], ["unknown-key"]],
    [config("overrides:\n  - rules: { unknown-key: ‸ }"), ["off", "error"]],
    [config("custom-harnesses:\n  mine:\n    fields:\n      max_turns: ‸"), ["honored", "silent"]],
  );

  test("off needs no quotes there", () => {
    expect(accept(config("rules:\n  unknown-key: ‸"), "off")).toBe("rules:\n  unknown-key: off");
  });
});

describe("a new file", () => {
  offers(
    [{ "suite/a.yaml": TASK, "suite/new.yaml": "‸" }, ["task_id"]],
    [{ "suite/a.yaml": TASK, "suite/new.yaml": "# New\nta‸" }, ["task_id"]],
    [{ "suite/a.yaml": TASK, "suite/new.yaml": "description: x\nagent:\n  ‸" }, ["model"]],
    [{ "tasks/a/a.yaml": TASK, "tasks/b/new.yaml": "‸" }, ["task_id"]],
    [{ ".coder-eval-version": "0.12.0", "tasks/first.yaml": "‸" }, ["task_id"]],
    [{ "task-lint.yaml": "include: [evals]", "evals/first.yaml": "‸" }, ["task_id"]],
    [{ "x/a.yaml": EXPERIMENT, "x/new.yaml": "‸" }, ["experiment_id"], ["task_id"]],
  );
});

describe("YAML that is not ours gets nothing", () => {
  test.each([
    { "new.yaml": "‸" },
    { "roles/web/tasks/main.yml": "‸", "roles/web/tasks/other.yml": "- name: x" },
    { "tasks/a.yaml": TASK, "k8s/new.yaml": "‸" },
    { "tasks/a.yaml": TASK, "tasks/compose.yaml": "services:\n  web: {}\n‸" },
    { "tasks/a.yaml": TASK, "tasks/list.yaml": "- name: x\n  ‸" },
    { "tasks/a.yaml": TASK, "tasks/notes.txt": "‸" },
    { "ci.yaml": "on: push\n# task-lint: ignore[‸" },
    { "task-lint.yaml": "exclude: [drafts]", "drafts/a.yaml": `${TASK}‸` },
    { "task-lint.yaml": "runs: 3", "a.yaml": `${TASK}‸` },
  ])("%j", (files) => expect(labels(files)).toEqual([]));
});

describe("the config's policies and runs", () => {
  const config = (text) => ({ "task-lint.yaml": text });
  offers(
    [config("‸"), ["own-keys"]],
    [config("runs:\n  - ‸"), ["name", "guessed"]],
    [config("policies:\n  - id: a\n    ‸"), ["on", "exclude"]],
    [config("policies:\n  - on: ‸"), ["task", "experiment"]],
    [config("policies:\n  - forbid: skip && $‸"), ["$task", "$inherited", "$path", "matches"], ["$experiment"]],
    [config('policies:\n  - { on: experiment, require: "‸" }'), ["$experiment"], ["$task"]],
    [config("policies:\n  - forbid: $task.‸"), [], ["$task"]],
  );

  test("a variable replaces the word at the cursor, and each has a doc", () => {
    const fixture = config("policies:\n  - forbid: a == $in‸h.a");
    expect(accept(fixture, "$inherited")).toContain("a == $inherited.a");
    const others = config("policies:\n  - { on: experiment, forbid: ‸ }");
    expect([fixture, others].flatMap((each) => complete(...atCursor(each).args)).filter(({ doc }) => !doc)).toEqual([]);
  });
});
