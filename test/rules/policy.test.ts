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
    expect(taskLint(["explain"], { cwd }).stdout).toMatch(/\nPolicies\n {2}ours +error +Not so\.\n$/);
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
    "4:14: require is not valid JMESPath: there is no variable $dir, only $path, $name, $folder and $folders.",
  ],
  [["forbid: skip == true"], "4:21: JMESPath reads this as the name of a key. For the value, write `true`."],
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
