import { describe, expect, test } from "vitest";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { exampleFiles } from "../support/example.ts";
import { checkRule, lintFixture } from "../support/fixture.ts";

const config = (keys, more = "") =>
  `# file: task-lint.yaml\npolicies:\n  - id: ours\n    message: Not so.\n${keys.map((key) => `    ${key}\n`).join("")}${more}`;
const check = (task, keys, more) => checkRule("ours", `${task}\n${config(keys, more)}`);
const NO_DRAFTS = ["forbid: tags[?@ == 'draft']", "at: tags"];

describe("an expression", () => {
  test.each([
    ["forbid: run_limits.max_turns < `5`", "run_limits: { max_turns: 4 } #! error"],
    ["forbid: run_limits.max_turns < `5`", "tags: [a missing key is not small]"],
    ["forbid: starts_with(task_id, 'a')", "task_id: a-a #! error"],
    ["require: run_limits.max_turns", "tags: [a] #! error"],
    ["require: tags", "tags: [] #! error"],
    ["require: owner", "owner: 0"],
    ["forbid: constructor", "tags: [a]"],
    ["require: task_id == $name && $path == 'task.yaml' && !$folder && !$folders", "task_id: task"],
    ["forbid: description == '$name'", "description: task"],
    ["require: matches(task_id, '^skill-')", "task_id: a-skill-b #! error"],
    ["require: matches(task_id, '(?i)SKILL-\\d\\Z')", "task_id: a-skill-1"],
    ["forbid: matches(agent.model, 'opus')", "tags: [a missing key matches nothing]"],
    ["require: matches(agent.model, '')", "tags: [a] #! error"],
    ["forbid: agent.type", "tags: [a default is not written]"],
  ])("%s on %s", (condition, task) => void check(task, [condition]));

  test("sees the path from the config's folder", () => {
    const { "task.yaml": task } = exampleFiles("");
    const files = {
      "a/task-lint.yaml": "policies: [{ id: ours, message: m, forbid: \"$folders[1] == 'é `x' && $name == 'b.c'\" }]",
      "a/tasks/é `x/deep/b.c.yaml": task,
    };
    expect(lintFixture(files).map(({ rule }) => rule)).toEqual(["ours"]);
  });

  test("does not see experiments, or a task that does not parse", () => {
    check("tags: [a]\n# file: experiment.yaml\nexperiment_id: e\nvariants: [{ variant_id: v }]", ["require: tags"]);
    expect(lintFixture(`tags: [a\n${config(["require: tags"])}`).map(({ rule }) => rule)).toEqual(["yaml-syntax"]);
  });
});

test("matches() gives up on a regex that would hang, and is no function of json_check", () => {
  const [finding] = check(`description: ${"a".repeat(40)} #! error`, ["forbid: matches(description, '(a+)+b')"]);
  expect(finding.message).toContain("too many steps");
  checkRule(
    "jmespath-invalid",
    `success_criteria:
  - type: json_check
    description: d
    path: a.json
    assertions: [{ expression: "matches(a, 'b')", operator: exists }] #! error`,
  );
});

test("$task is the whole task inside each", () => {
  const keys = ["each: pre_run", "forbid: contains($task.tags, 'windows') && command == 'ls'"];
  check("tags: [windows]\npre_run:\n  - command: ls #! error\n  - command: dir", keys);
  check("tags: [linux]\npre_run:\n  - command: ls", keys);
});

test("exclude takes files out again", () => {
  check("tags: [draft]", [...NO_DRAFTS, "files: ['*.yaml']", "exclude: [task.yaml]"]);
  check("tags: [draft] #! error", [...NO_DRAFTS, "exclude: [old]"]);
});

test("on: experiment checks experiments, and no task", () => {
  const experiment =
    "# file: experiment.yaml\nexperiment_id: e\nvariants:\n  - variant_id: e\n  - variant_id: v #! error";
  check(experiment, ["on: experiment", "each: variants", "require: variant_id == $experiment.experiment_id"]);
  check("# file: experiment.yaml\nexperiment_id: e #! error\nvariants: [{ variant_id: v }]", [
    "on: experiment",
    "require: description",
  ]);
});

describe("$inherited", () => {
  const SAME = ["forbid: run_limits.max_turns == $inherited.run_limits.max_turns", "at: run_limits.max_turns"];
  const experiment = (name, turns, variant = "") =>
    `\n# file: ${name}.yaml\nexperiment_id: ${name}\ndefaults: { run_limits: { max_turns: ${turns} } }\nvariants: [{ variant_id: v${variant} }]`;
  const BOTH = "runs: [{ experiment: a.yaml }, { experiment: b.yaml }]";

  test("reports only what holds in every run", () => {
    check(`run_limits: { max_turns: 50 } #! error${experiment("a", 50)}${experiment("b", 50)}`, SAME, BOTH);
    check(`run_limits: { max_turns: 50 }${experiment("a", 50)}${experiment("b", 60)}`, SAME, BOTH);
  });

  test("leaves out variants and flags, which lie above the task", () => {
    const above = experiment("a", 50, ", run_limits: { max_turns: 7 }");
    const runs = "runs: [{ experiment: a.yaml, set: { run_limits.max_turns: 8 } }]";
    check(`run_limits: { max_turns: 50 } #! error${above}`, SAME, runs);
    for (const turns of [7, 8]) check(`run_limits: { max_turns: ${turns} }${above}`, SAME, runs);
  });

  test("has the packaged values and the fields' defaults", () => {
    check("run_limits: { max_turns: 100 } #! error", SAME);
    check("sandbox: { driver: tempdir } #! error", ["forbid: sandbox.driver == $inherited.sandbox.driver"]);
  });

  test("proves little where no run says which experiment applies, and nothing where that one is broken", () => {
    check(`run_limits: { max_turns: 100 } #! info${experiment("a", 50)}`, SAME);
    check(
      `run_limits: { max_turns: 50 }${experiment("a", "many")}`,
      ["require: $inherited"],
      "runs: [{ experiment: a.yaml }]",
    );
  });
});

describe("a name that no release has", () => {
  const warnings = (keys, more) =>
    lintFixture(config(keys, more), { release: "0.12.16" }).filter(({ rule }) => rule === "policy-unknown-name");

  test.each([
    [["forbid: sandbox.drivr == 'tempdir'"], "4:21", 'key "drivr" here, so this is always null. Did you mean driver?'],
    [["forbid: sandbox.driver == 'tmpdir'"], "4:31", "Did you mean tempdir?"],
    [["forbid: sandbox.driver == tempdir"], "4:31", "own-keys"],
    [["forbid: success_criteria[?type == 'llm_jugde']"], "4:39", "Did you mean llm_judge?"],
    [["forbid: contains(success_criteria[].type, 'judge')"], "4:47", '"judge"'],
    [["each: success_criteria", "forbid: contains(['llm_judge', 'agent_jugde'], type)"], "5:36", "agent_judge?"],
    [["each: success_criteria", "forbid: wieght > `1`", "at: wieght"], "5:13", "weight?"],
    [["forbid: success_criteria.type"], "4:30", "write [] before the dot"],
    [["forbid: tags[?name == 'a']"], "4:19", "single value"],
    [["forbid: sort_by(pre_run || `[]`, &timout)"], "4:39", "timeout?"],
    [["forbid: $inherited.run_limits.max_turn"], "4:35", "max_turns?"],
    [["forbid: agent.type == 'claude'"], "4:27", "claude-code?"],
    [["forbid: type", "each: agent.plugin"], "5:5", "plugins?"],
    [["on: experiment", "forbid: variants[?agent.modl]"], "5:29", "model?"],
  ])("%j is a warning at %s", (keys, place, words) => {
    const found = warnings(keys).map(({ start, severity, message }) => [
      `${start.line}:${start.column}`,
      severity,
      message,
    ]);
    expect(found).toEqual([[place, "warning", expect.stringContaining(words)]]);
  });

  test.each([
    ["reference.file || reference.directory || max_iterations"],
    ["success_criteria[?type == 'command_not_executed' || ends_with(type, '_judge') || contains(type, 'file')]"],
    ["agent.sdk_options.anything.below || dataset.rows[0].any || sandbox.*.any"],
    ["(sandbox.template_sources || `[]`)[?type == 'template_dir'].path | [0]"],
    ["agent.additional_ignore_patterns || merge(agent, run_limits).max_turns || {a: tags}.a"],
    ["contains('tempdir docker', sandbox.driver)"],
    ["owner.name", "own-keys: [owner]"],
    ["agent.type == 'ours' && agent.region", "custom-harnesses: { ours: {} }"],
  ])("is not seen in %s", (expression, more) => {
    expect(warnings([`forbid: ${JSON.stringify(expression)}`], more)).toEqual([]);
  });
});

describe("the place of a finding", () => {
  test("a missing key is reported at the mapping that lacks it", () => {
    const [finding] = check("tags: [a]\nrun_limits: #! error\n  max_turns: 40", [
      "require: run_limits.max_usd",
      "at: run_limits.max_usd",
    ]);
    expect(finding).toMatchObject({ key: "run_limits.max_usd", message: "Not so." });
  });

  test("each item is reported on its own, and a missing list has none", () => {
    check("tags:\n  - aa #! error\n  - b\n  - cc #! error", ["each: tags", "require: length(@) == `1`"]);
    check("description: No tags.", ["each: tags", "require: length(@) == `1`"]);
  });
});

describe("its id", () => {
  test("takes a level from severity, then rules, then overrides", () => {
    check("tags: [draft] #! info", [...NO_DRAFTS, "severity: info"]);
    check("tags: [draft] #! warning", [...NO_DRAFTS, "severity: info"], "rules: { ours: warning }");
    check("tags: [draft]", NO_DRAFTS, "rules: { ours: off }");
    check(
      "tags: [draft] #! info",
      NO_DRAFTS,
      "rules: { ours: off }\noverrides: [{ files: [task.yaml], rules: { ours: info } }]",
    );
    check("tags: [draft] #! info\nskip: true", NO_DRAFTS);
  });

  test("is known to ignore comments", () => {
    const rules = (task) => lintFixture(`${task}\n${config(NO_DRAFTS)}`).map(({ rule }) => rule);
    expect(rules("tags: [draft] # task-lint: ignore[ours] for now")).toEqual([]);
    expect(rules("tags: [done] # task-lint: ignore[ours] for now")).toEqual(["unused-ignore"]);
  });

  test("is known to explain", () => {
    const cwd = temporaryFolder(exampleFiles(config(["each: tags", "forbid: \"@ == '\\e[2J'\"", "files: [tasks]"])));
    const { status, stdout } = taskLint(["explain", "ours"], { cwd });
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^# ours\n.*Level: error.*Not so\..*Forbids\s+@ == '\uFFFD\[2J'.*item of\s+tags.*Only in\s+tasks\n$/s,
    );
    expect(taskLint(["explain"], { cwd }).stdout).toMatch(/\nPolicies\n {2}ours +error +Not so\.\n\n/);
    expect(taskLint(["explain", "our"], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("Did you mean ours?"),
    });
    expect(taskLint(["explain", "ours", "--config", `${cwd}/task-lint.yaml`]).stdout).toBe(stdout);
  });
});

describe("a policy that fails on a task", () => {
  test.each(["forbid", "require"])("is a finding under %s", (key) => {
    const [finding] = check("description: No tags. #! error", [`${key}: contains(tags, 'a')`]);
    expect(finding.message).toMatch(
      /cannot be checked here: contains\(\) takes array or string, and is given null\. Give/,
    );
    expect(finding.related).toMatchObject([{ key: `policies[0].${key}` }]);
  });

  test("still checks the other items", () => {
    const findings = check("owners:\n  - 7 #! error\n  - bob #! error\n  - ann", [
      "each: owners",
      "require: starts_with(@, 'a')",
    ]);
    expect(findings.map(({ message }) => message)).toEqual([expect.stringContaining("given number"), "Not so."]);
  });

  test("says so where each meets no list", () => {
    expect(check("owners: ann #! error", ["each: owners", "require: '@'"])[0].message).toContain("owners is no list");
  });
});

test.each([
  [["forbid: run_limits.max_turns > 5"], "4:36: forbid is not valid JMESPath: 5 cannot stand here."],
  [
    ["require: |", "  tags &&", "  lenght(tags)"],
    "6:7: require is not valid JMESPath: there is no function lenght() (did you mean length?).",
  ],
  [["require: contains(tags)"], "4:14: require is not valid JMESPath: contains() takes 2 arguments, and is given 1."],
  [
    ["require: $dir"],
    "4:14: require is not valid JMESPath: there is no variable $dir, only $path, $name, $folder, $folders, $task and $inherited.",
  ],
  [["forbid: skip == true"], "4:21: JMESPath reads this as the name of a key. For the value, write `true`."],
  [["require: matches(task_id, '(')"], "4:31: This is no valid regex: this ( is never closed."],
  [
    ["require: $inherited", "on: experiment"],
    "4:14: require is not valid JMESPath: there is no variable $inherited, only $path, $name, $folder, $folders and $experiment.",
  ],
  [
    ["require: a", "on: experiment", "each: varaints"],
    "6:5: An experiment has no key varaints. Did you mean variants?",
  ],
  [["require: ''"], "4:14: require is not valid JMESPath: it is empty."],
  [["require: a", "forbid: b"], "4:5: forbid and require exclude each other. Keep one."],
  [["require: a", "each: tags[*]"], "5:5: each takes a key path, such as agent.plugins, and no other expression."],
  [["require: a", "each: sucess_criteria"], "5:5: A task has no key sucess_criteria. Did you mean success_criteria?"],
  [["require: a", "each: sandbox"], "5:5: each takes a list, and sandbox is none."],
])("%j is a config error", (keys, message) => {
  const cwd = temporaryFolder(exampleFiles(config(keys)));
  expect(taskLint([], { cwd })).toMatchObject({ status: 2, stderr: `error: task-lint.yaml:${message}\n` });
});

test("SARIF explains a policy as explain does", () => {
  const cwd = temporaryFolder(
    exampleFiles("# file: task-lint.yaml\npolicies: [{ id: ours, message: No., forbid: task_id }]"),
  );
  const [{ help }] = JSON.parse(taskLint(["--format", "sarif"], { cwd }).stdout).runs[0].tool.driver.rules;
  expect(help.markdown).toBe(taskLint(["explain", "ours"], { cwd }).stdout);
});
