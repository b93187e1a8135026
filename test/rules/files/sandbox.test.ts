import { describe, expect, test } from "vitest";
import { checkRule } from "../../support/fixture.ts";

describe("hook-script-not-staged", () => {
  const RULE = "hook-script-not-staged";
  const STAGED = "sandbox: { template_sources: [{ type: template_dir, path: setup, mount_point: setup }] }";
  const hooks = (key, ...commands) =>
    `${STAGED}\n${key}:\n${commands.map((command) => `  - command: ${command}\n`).join("")}# file: setup/clean.py\n# file: setup/dist/built.py\n# file: beside.py`;

  test.each([
    ["python3 setup/claen.py", "Nothing stages setup/claen.py, so the hook fails. Did you mean clean.py?"],
    ["mkdir out && A=1 bash ./seed.sh", "Stage it with a template_dir."],
    ["cd setup && sh -e ./seed.sh", "setup/seed.sh"],
    ["python beside.py", "It lies beside the task"],
    ["python3 setup/dist/built.py", "under an ignored name"],
  ])("%s", (command, text) => {
    expect(checkRule(RULE, hooks("pre_run", `${command} #! error`))[0].message).toContain(text);
  });

  test("after another program or the agent, only what looks like the author's is a warning", () => {
    checkRule(
      RULE,
      hooks("pre_run", "python3 setup/clean.py", "python3 setup/seed.py #! warning", "python3 manage.py"),
    );
    checkRule(
      RULE,
      hooks("post_run", "python3 setup/gone.py #! warning", "python3 beside.py #! warning", "node main.js"),
    );
  });

  test.each([
    ["python3 setup/clean.py"],
    ["cp -r $ROOT/setup .", "python3 setup/seed.py"],
    ["echo 'print(1)' > seed.py && python3 seed.py"],
    ["test -f seed.py && python3 seed.py"],
    ["if [ -d extra ]; then python3 extra/seed.py; fi"],
    ["python3 seed.py || true"],
    ["python3 /opt/seed.py", "python3 $ROOT/seed.py", "python3 ../seed.py", "python3 -m seed"],
    ["cd $ROOT && python3 seed.py"],
    ["python3 .venv/bin/tool.py"],
  ])("is silent on %s", (...commands) => {
    checkRule(RULE, hooks("pre_run", ...commands));
  });

  test.each([
    "template_sources: [{ type: starter_files, files: [{ path: ./repo/seed.py, content: x }] }]",
    "template_sources: [{ type: repo, url: u }]",
    "template_sources: [{ type: template_dir, path: $OTHER }]",
    "driver: docker, docker: { working_dir: /app }",
  ])("is silent with %s", (sandbox) => {
    checkRule(RULE, `sandbox: { ${sandbox} }\npre_run: [{ command: python3 repo/seed.py }]`);
  });

  test("an experiment may stage it, and its own hook needs it of each task", () => {
    const experiment = (defaults) =>
      `# file: experiment.yaml\nexperiment_id: e\nvariants: [{ variant_id: a }]\ndefaults:\n  ${defaults}`;
    const hook = "pre_run: [{ command: python3 seed.py }]";
    checkRule(RULE, `${hook}\n# file: s/seed.py\n${experiment("template_sources: [{ type: template_dir, path: s }]")}`);
    checkRule(RULE, experiment(`${hook} #! error`));
  });
});

describe("already-passes", () => {
  const RULE = "already-passes";
  const task = (criteria, mark = "", more = "") =>
    [
      `sandbox: { template_sources: [{ type: template_dir, path: start }] }\n${more}`,
      `success_criteria: ${mark}`,
      ...criteria.map((criterion) => `  - { description: d, ${criterion} }`),
      '# file: start/out.txt\nhello\r\nworld\n# file: start/a.json\n{"n": 1}\n# file: start/dist/x.js',
    ].join("\n");
  const EXISTS = "type: file_exists, path: out.txt";

  test.each([
    EXISTS,
    'type: file_contains, path: ./out.txt, includes: ["hello\\nworld"], excludes: [TODO]',
    "type: file_matches_regex, path: out.txt, pattern: HELLO, flags: 2",
    "type: file_check, path: out.txt, patterns: [{ pattern: bye, must_match: false }]",
    "type: json_check, path: a.json, assertions: [{ expression: n, operator: equals, expected: 1 }]",
  ])("%s", (criterion) => {
    checkRule(RULE, task([criterion, "type: run_command, command: make, weight: 0"], "#! warning"));
  });

  test.each([
    "type: file_exists, path: new.txt",
    "type: file_exists, path: dist/x.js",
    "type: file_contains, path: out.txt, includes: [hello, done]",
    "type: file_contains, path: out.txt, includes: [hello], excludes: [world]",
    "type: json_check, path: a.json, assertions: [{ expression: n, operator: equals, expected: 2 }]",
    "type: json_check, path: out.txt",
    "type: run_command, command: make",
    "type: command_not_executed, command_pattern: rm",
  ])("is silent beside %s", (criterion) => {
    checkRule(RULE, task([EXISTS, criterion]));
  });

  test.each(["pre_run: [{ command: rm out.txt }]", "agent: { type: none }"])("is silent with %s", (more) => {
    checkRule(RULE, task([EXISTS], "", more));
  });

  test("a later source overwrites an earlier one", () => {
    const later = "}, { type: starter_files, files: [{ path: out.txt, content: bye }] }] }";
    checkRule(RULE, task(["type: file_contains, path: out.txt, includes: [hello]"]).replace("}] }", later));
  });
});

describe("skill-unavailable", () => {
  const RULE = "skill-unavailable";
  const skill = (name, more = "") => `# file: skills/${name}/SKILL.md\n---\nname: ${name}\ndescription: d\n${more}---`;
  const task = (name, expected, mark = "", more = "", path = "$ROOT") =>
    [
      `agent: { plugins: [{ type: local, path: ${path} }] }\n${more}`,
      `success_criteria: [{ type: skill_triggered, description: d, skill_name: "${name}", expected_skill: "${expected}" }] ${mark}`,
      skill("greet"),
      skill("deploy", "disable-model-invocation: true\n"),
      "# file: task-lint.yaml\nvariables: { ROOT: . }",
    ].join("\n");

  test("a skill that no plugin has", () => {
    expect(checkRule(RULE, task("greeet", "greeet", "#! warning"))[0].message).toContain("Did you mean greet?");
    checkRule(RULE, task("welcome", "", "#! info"));
    checkRule(RULE, task("greet", "greet"));
  });

  test("each name that rows give is one finding", () => {
    const rows = "dataset: { rows: [{ id: a, s: greet }, { id: b, s: wave }, { id: c, s: wave }] }";
    expect(checkRule(RULE, task("${row.s}", "${row.s}", "#! warning", rows))[0].message).toMatch(/^In row b: .*"wave"/);
  });

  test.each([
    ["a plugin that we cannot see", "", "$OTHER"],
    ["a plugin that gives nothing, which is another fault", "", "$ROOT/none"],
    [
      "skills in the sandbox",
      "sandbox: { template_sources: [{ type: starter_files, files: [{ path: .claude/skills/w/SKILL.md, content: x }] }] }",
    ],
  ])("is silent with %s", (_, more, path) => {
    checkRule(RULE, task("welcome", "welcome", "", more, path));
  });

  test("a skill that the model may not invoke, on the harnesses that hide it", () => {
    const types = ["claude-code", "codex"];
    expect(checkRule(RULE, task("deploy", "deploy", "#! warning"), { types })[0].harnesses).toEqual(["claude-code"]);
    checkRule(RULE, task("deploy", ""), { types });
    checkRule(RULE, task("deploy", "deploy", "", "initial_prompt: /deploy now"), { types });
  });
});
