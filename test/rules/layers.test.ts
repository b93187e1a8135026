import { describe, expect, test } from "vitest";
import { checkRule } from "../support/fixture.ts";
import { skillWithTools } from "../support/tasks.ts";

const experiment = (text, variants = "[{ variant_id: a }]") =>
  `\n# file: experiment.yaml\nexperiment_id: e\n${text}\nvariants: ${variants}\n`;
const criterion = (fields, level = "") =>
  `success_criteria:\n  - { description: d, ${fields} }${level && ` #! ${level}`}\n`;
const operationsOf = ([finding]) => finding.fixes.flatMap(({ operations }) => operations);

describe("unreachable-turn-timeout", () => {
  const RULE = "unreachable-turn-timeout";

  test("compares with the resolved task_timeout", () => {
    checkRule(RULE, "run_limits: { turn_timeout: 900, task_timeout: 800 } #! warning");
    checkRule(RULE, "run_limits: { turn_timeout: 601 } #! warning");
    checkRule(
      RULE,
      `run_limits: { turn_timeout: 900 }${experiment("defaults: { run_limits: { task_timeout: 900 } }")}`,
    );
    checkRule(RULE, experiment("defaults: { run_limits: { turn_timeout: 900 } } #! warning"));
  });

  test.each([
    "turn_timeout: 60",
    "turn_timeout: 900, task_timeout: null",
    "task_timeout: 300",
    "turn_timeout: 900, task_timeout: soon",
  ])("is silent on %s", (limits) => void checkRule(RULE, `run_limits: { ${limits} }`));

  test("is info where an unknown run may leave room", () => {
    checkRule(
      RULE,
      "run_limits: { turn_timeout: 900 } #! info\n# file: other.yaml\nexperiment_id: e\nvariants: [{ variant_id: a }]",
    );
  });

  test("is info where one run leaves room, and the fix takes none away", () => {
    const runs = "runs: [{}, { set: { run_limits.max_usd: 1 }, experiment: experiment.yaml }]";
    const roomy = experiment("defaults: { run_limits: { task_timeout: 2000 } }");
    const findings = checkRule(
      RULE,
      `run_limits: { turn_timeout: 900 } #! info${roomy}# file: task-lint.yaml\n${runs}`,
    );
    expect(operationsOf(findings)).toMatchObject([{ path: ["run_limits", "task_timeout"], value: 2000 }]);
  });

  test("a task that shortens itself is told at its own line", () => {
    const shared = experiment("defaults: { run_limits: { turn_timeout: 900, task_timeout: 900 } }");
    checkRule(RULE, `run_limits: { task_timeout: 300 } #! info${shared}`);
    const [{ message }] = checkRule(RULE, "run_limits: { task_timeout: 120 } #! info");
    expect(message).toContain("the packaged turn_timeout of 300 s");
  });
});

describe("expected-turns-over-cap", () => {
  const RULE = "expected-turns-over-cap";
  const limits = "run_limits: { max_turns: 10, expected_turns: 30 }";
  const dialog = (turns) => `\nsimulation: { enabled: true, persona: p, goal: g, max_turns: ${turns} }`;

  test("is a warning only where both count tool calls", () => {
    checkRule(RULE, `${limits} #! info`);
    const [finding] = checkRule(RULE, `${limits} #! warning`, { release: "0.11.2", types: ["claude-code", "codex"] });
    expect(finding.message).toContain("codex stops at 10 tool calls");
  });

  test("is silent where the cap is ignored, lifted, packaged or enough", () => {
    checkRule(RULE, limits, { release: "0.9.6", types: ["codex"] });
    for (const cap of ["max_turns: null,", "", "max_turns: 300,"])
      checkRule(RULE, `run_limits: { ${cap} expected_turns: 300 }`);
  });

  test("a dialog multiplies the cap", () => {
    checkRule(RULE, limits + dialog(3));
    checkRule(RULE, `${limits} #! info${dialog(2)}`);
  });
});

describe("skill-tool-dropped", () => {
  const RULE = "skill-tool-dropped";
  const shared = (tools = "Skill, Bash") =>
    experiment(`defaults: { agent: { allowed_tools: [${tools}], plugins: [{ type: local, path: $ROOT }] } }`) +
    skillWithTools("pdf");
  const watch = (expected) => criterion(`type: skill_triggered, skill_name: pdf, expected_skill: ${expected}`);

  test("is a warning where a criterion expects a skill", () => {
    checkRule(RULE, `agent: { allowed_tools: [Bash] } #! info\n${watch("other")}${shared()}`);
    checkRule(RULE, `agent: { allowed_tools: [Bash] } #! warning\n${watch("pdf")}${shared()}`);
    checkRule(
      RULE,
      `agent: { allowed_tools: [] } #! warning\n${criterion("type: command_executed, tool_name: Skill")}${shared()}`,
    );
  });

  test.each([
    "allowed_tools: [Skill(pdf)]",
    "allowed_tools: [Bash], plugins: []",
    "allowed_tools: [Bash], disallowed_tools: [Skill]",
    "allowed_tools: [Bash], permission_mode: bypassPermissions",
    "allowed_tools: [Bash], type: codex",
    "allowed_tools: null",
  ])("is silent on %s", (agent) => void checkRule(RULE, `agent: { ${agent} }${shared()}`));

  test("is silent on a plain skill, which loads anyway", () => {
    checkRule(RULE, `agent: { allowed_tools: [Bash] }\n${watch("pdf")}${shared().replace("allowed-tools", "license")}`);
  });

  test("is silent where the replaced list lacked it too", () => {
    checkRule(RULE, `agent: { allowed_tools: [Read] }${shared("Bash")}`);
  });
});

describe("variant-equals-baseline", () => {
  const RULE = "variant-equals-baseline";
  const alone = (text) => text.replace("experiment.yaml", "alone.yaml");
  const pair = (second, level = "", defaults = "") =>
    experiment(defaults, `\n  - { variant_id: a }\n  - { variant_id: b, ${second} }${level && ` #! ${level}`}`);

  test.each([
    "description: Another.",
    "agent: { model: claude-sonnet-4-6 }",
    "driver: tempdir, repeats: 1",
    "initial_prompt: Write out.txt.",
    "prompt_mutations: [{ type: replace, pattern: '^Make', replacement: Do, regex: true }]",
    "prompt_mutations: [{ type: template, variables: { name: x } }]",
  ])("reports %s", (second) => void checkRule(RULE, pair(second, "warning")));

  test.each([
    "agent: { model: claude-opus-4 }",
    "agent: { type: codex }",
    "repeats: 3",
    "run_limits: { max_usd: 1 }",
    "template_sources: [{ type: starter_files, files: [{ path: a, content: b }] }]",
    "prompt_mutations: [{ type: replace, pattern: Write, replacement: Make }]",
    "initial_prompt_file: gone.md",
    "agent: { modle: x }",
  ])("is silent on %s", (second) => void checkRule(RULE, pair(second)));

  test("flags can take the difference away", () => {
    checkRule(RULE, pair("agent: { model: claude-opus-4 }", "warning"), { model: "m" });
    checkRule(RULE, pair("run_limits: { max_usd: 1 }", "warning"), { defines: ["run_limits.max_usd=2"] });
    checkRule(RULE, pair("agent: { type: codex }"), { types: ["codex"] });
  });

  test("is info where a task's own value makes them alike", () => {
    checkRule(RULE, `run_limits: { max_turns: 7 }${pair("run_limits: { max_turns: 7 }", "info")}`);
  });

  test("a mutation may match what a row puts into the prompt", () => {
    const task = "initial_prompt: ${row.ask}\ndataset: { rows: [{ id: a, ask: Sort it. }] }";
    checkRule(RULE, task + pair("prompt_mutations: [{ type: replace, pattern: Sort, replacement: Order }]"));
  });

  test("with no task, mutations are compared as written", () => {
    checkRule(RULE, alone(pair("prompt_mutations: [{ type: replace, pattern: x, replacement: y }]")));
    checkRule(RULE, alone(pair("description: Another.", "warning")));
  });

  test("a variant may take away what tasks set", () => {
    for (const second of ["agent: { plugins: null }", "agent: { system_prompt: null }", "driver: tempdir"])
      checkRule(RULE, alone(pair(second)));
    checkRule(RULE, alone(pair("driver: docker", "warning", "defaults: { driver: docker }")));
    const [{ related }] = checkRule(RULE, pair("agent: { plugins: null }", "info"));
    expect(related.at(-1)).toMatchObject({ key: "task_id" });
  });
});

test("variant-overrides-task is one finding for all tasks whose limit changes", () => {
  const variants =
    "\n  - variant_id: a\n    run_limits:\n      max_turns: 5 #! info\n      max_usd: 1\n      task_timeout: 900";
  const other = "# file: other.yaml\ntask_id: b\nrun_limits: { max_turns: 9 }";
  const [finding] = checkRule(
    "variant-overrides-task",
    `run_limits: { max_turns: 8, max_usd: 1 }${experiment("", variants)}${other}`,
  );
  expect(finding.related).toHaveLength(2);
});

describe("task-in-no-run", () => {
  const runs = "\n# file: task-lint.yaml\nruns: [{ tags: [smoke] }, { tasks: [nightly] }]";

  test("reports a task that no declared run takes", () => {
    checkRule("task-in-no-run", `task_id: a #! warning\ntags: [slow]${runs}`);
  });

  test("is silent on one that is taken or skipped, with no runs, and under -e", () => {
    for (const fixture of [`tags: [smoke]${runs}`, `skip: true${runs}`, "# file: task-lint.yaml\nvariables: {}"])
      checkRule("task-in-no-run", fixture);
    checkRule("task-in-no-run", experiment("") + runs, { experiment: "experiment.yaml" });
  });
});

describe("answer-staged", () => {
  const staged = (path, level = "") =>
    `sandbox: { template_sources: [{ type: template_dir, path: ${path} }] }${level && ` #! ${level}`}\n`;

  test("reports the task file and the reference", () => {
    checkRule("answer-staged", staged(".", "warning"));
    checkRule(
      "answer-staged",
      `${staged("app", "warning")}reference: { directory: app/solution }\n# file: app/solution/a`,
    );
    checkRule("answer-staged", `${staged("app", "warning")}reference: { file: app/a.py }\n# file: app/a.py`, {
      release: "0.10.2",
    });
    checkRule(
      "answer-staged",
      experiment("defaults: { template_sources: [{ type: template_dir, path: . }] } #! warning"),
    );
  });

  test("is silent on ignored names, on a neighbour and on a fixture that is compared", () => {
    checkRule("answer-staged", `${staged("app")}reference: { directory: app/build }\n# file: app/build/a`);
    checkRule(
      "answer-staged",
      "sandbox: { ignore_patterns: ['*.yaml'], template_sources: [{ type: template_dir, path: . }] }",
    );
    checkRule("answer-staged", `${staged("app")}reference: { directory: app-done }\n# file: app/a\n# file: app-done/a`);
    const compared = criterion("type: run_command, command: cmp a.py $TASK_DIR/app/a.py");
    checkRule("answer-staged", `${staged("app")}${compared}reference: { file: app/a.py }\n# file: app/a.py`, {
      release: "0.10.2",
    });
  });
});

describe("schema-not-in-sandbox", () => {
  const RULE = "schema-not-in-sandbox";
  const schema = (value, level) => criterion(`type: json_check, path: out.json, json_schema: ${value}`, level);
  const BESIDE = "# file: schema.json\n";

  test.each([
    `'{"type": "object"}'`,
    "$TASK_DIR/schema.json",
    "'${TASK_DIR}/schema.json'",
    "'https://example.org/s.json'",
  ])("%s is an error, and of this rule alone", (value) => {
    checkRule(RULE, schema(value, "error"));
    checkRule("path-unusable", schema(value));
  });

  test("one beside the task has to be staged", () => {
    checkRule(RULE, schema("schema.json", "warning") + BESIDE);
    const mounted =
      "sandbox: { template_sources: [{ type: template_dir, path: s, mount_point: in }] }\n# file: s/schema.json\n";
    checkRule(RULE, schema("schema.json", "warning") + mounted + BESIDE);
    checkRule(RULE, schema("schema.json"));
  });

  test.each([
    "pre_run: [{ command: cp $ROOT/schema.json . }]",
    "pre_run: [{ command: python3 /opt/seed.py }]",
    "sandbox: { driver: docker, docker: { image: ours, working_dir: /app } }",
    "initial_prompt: Write schema.json and out.json.",
    "sandbox: { template_sources: [{ type: starter_files, files: [{ path: ./schema.json, content: '{}' }] }] }",
    "sandbox: { template_sources: [{ type: template_dir, path: $UNKNOWN }] }",
  ])("is silent with %s", (line) => void checkRule(RULE, `${schema("schema.json")}${line}\n${BESIDE}`));
});

describe("path-unusable", () => {
  const RULE = "path-unusable";
  const exists = (path, level) => criterion(`type: file_exists, path: '${path}'`, level);
  const judge = (path, level) => criterion(`type: llm_judge, prompt: p, files: ['${path}']`, level);

  test.each([
    "/tmp/a",
    "../a",
    "a/../../b",
    "$TASK_DIR/a",
    "out/${NAME}.txt",
    "~/a",
    "%TEMP%/a",
    "**/*.dll",
    "src/{a,b}.py",
  ])("reports %s", (path) => void checkRule(RULE, exists(path, "error")));

  test.each([
    "a/../b",
    "a..b",
    "app/[id].tsx",
    "routes/$id.tsx",
    "A$B.class",
    "~$a.docx",
    "dist/*.js",
    "bin/a.dll",
    "**/*.json",
  ])("is silent on %s", (path) => void checkRule(RULE, exists(path)));

  test("depends on the release", () => {
    checkRule(RULE, exists("/tmp/a"), { release: "0.11.7" });
    checkRule(RULE, exists("/tmp/*.txt", "error"), { release: "0.11.7" });
    checkRule(RULE, exists("*.txt", "error"), { release: "0.9.5" });
    checkRule(RULE, exists("[id].tsx"), { release: "0.9.5" });
  });

  test("depends on the merged config", () => {
    checkRule(RULE, exists("*.dll") + experiment("defaults: { sandbox: { ignore_patterns: ['!*.dll'] } }"));
    checkRule(RULE, `${exists("*.log", "error")}sandbox: { ignore_patterns: ['*.log'] }`);
    const docker = (folder) => `sandbox: { driver: docker, docker: { working_dir: ${folder} } }`;
    checkRule(RULE, exists("/app/a") + docker("/app/"));
    checkRule(RULE, exists("/app/a") + docker("auto"));
    checkRule(RULE, exists("/opt/a", "error") + docker("/app"));
    checkRule(RULE, exists("src\\a.py", "warning"));
    checkRule(RULE, exists("src\\a.py", "error") + docker("auto"));
    checkRule(RULE, `${exists("src\\a.py")}# file: task-lint.yaml\nruns: [{ os: windows }]`);
  });

  test("checks each row's path", () => {
    checkRule(RULE, `${exists("${row.path}")}dataset: { rows: [{ id: a, path: a.txt }] }`);
    checkRule(
      RULE,
      `${exists("${row.path}", "error")}dataset: { rows: [{ id: a, path: a.txt }, { id: b, path: /b }] }`,
    );
  });

  test("a judge has two variables, in one spelling and without globs", () => {
    checkRule(RULE, judge("$TASK_DIR/../rubric.md"));
    for (const path of ["${TASK_DIR}/a.md", "$TASK_DIR/*.md", "$HOME/a.md"]) checkRule(RULE, judge(path, "error"));
  });
});

describe("cli-unmatchable", () => {
  const RULE = "cli-unmatchable";
  const RECORDED = "sandbox: { record_cli: [{ tool: gh }] }\n";
  const called = (fields, level) => criterion(`type: cli_called, ${fields}`, level);

  test("a missing recorder is one finding", () => {
    checkRule(RULE, `${called("verb: pr", "error")}  - { type: cli_called, description: d, verb: repo }`);
  });

  test.each([
    "tool: git-hub",
    "verb: gh pr",
    "tool: gh, verb_any_of: [pr, gh repo]",
    "flags: { --title: a }",
    "flags: { title: { equals: a, aliases: [-t] } }",
  ])("reports %s", (fields) => void checkRule(RULE, RECORDED + called(fields, "error")));

  test("is silent on a log of the task's own, and on a recorder from the experiment", () => {
    checkRule(RULE, called("log: calls.jsonl, tool: gh, verb: gh pr"));
    checkRule(RULE, `${called("tool: gh")}sandbox: { mock_path_dirs: [mocks] }`);
    checkRule(RULE, called("tool: gh, verb: pr, flags: { dry-run: a }") + experiment(`defaults:\n  ${RECORDED}`));
    checkRule(RULE, `${called("verb: tsc")}sandbox: { record_cli: [{ tool: npx }, { tool: tsc }] }`);
  });

  test("says whether a check cannot pass or a guard cannot fail", () => {
    expect(checkRule(RULE, RECORDED + called("verb: gh pr", "error"))[0].message).toContain("cannot pass");
    expect(checkRule(RULE, RECORDED + called("verb: gh pr, min_count: 0, max_count: 0", "error"))[0].message).toContain(
      "cannot fail",
    );
  });

  test("drops the dashes, unless that name is taken", () => {
    const fix = (flags) => operationsOf(checkRule(RULE, RECORDED + called(`flags: { ${flags} }`, "error")));
    expect(fix("--title: a")).toMatchObject([{ op: "rename", key: "title" }]);
    expect(fix("--output: a")).toEqual([]);
  });
});

test("criterion-timeout", () => {
  const timed = (seconds, level) => criterion(`type: run_command, command: pytest, timeout: ${seconds}`, level);
  const limit = "run_limits: { task_timeout: 30, turn_timeout: 30 }";
  const fixtures = [timed(0, "error"), timed(-1, "error"), timed(30, "info") + limit, timed(29) + limit];
  for (const fixture of [...fixtures, criterion("type: run_command, command: pytest") + limit, timed(900)])
    checkRule("criterion-timeout", fixture);
});
