import { expect, test } from "vitest";
import { checkFix } from "../support/fix.ts";
import { checkRule, lintFixture } from "../support/fixture.ts";
import { task } from "../support/tasks.ts";

const messages = (files, flags) => lintFixture(files, flags).map(({ message }) => message);

test("a Markdown fence is named", () => {
  const found = messages({ "a.yaml": `\`\`\`yaml\n${task("a")}\`\`\`\n` });
  expect([...new Set(found)]).toEqual([expect.stringContaining("a Markdown code fence")]);
});

test.each([
  ['[{"id": "a"}]', "starts an array"],
  ["id,name\na,b", "looks like CSV"],
  ['{\n  "id": "a"\n}', "does not end on this line"],
  ['{"id": "a",}', "trailing comma"],
  ['{"id": "a"},\n{"id": "b"}', "trailing comma"],
  ["{'id': 'a'}", "is not a JSON object."],
])("the dataset %j: %s", (rows, cause) => {
  const files = { "a.yaml": task("a", "dataset: { paths: [rows.jsonl] }"), "rows.jsonl": rows };
  expect(messages(files)).toEqual([expect.stringContaining(cause)]);
});

test("max-turns-unit names only the harnesses of the run", () => {
  const [{ message }] = checkRule("max-turns-unit", "run_limits: { max_turns: 5 } #! warning", {
    release: "0.11.2",
    types: ["codex"],
  });
  expect(message).toMatch(/^max_turns does not count model calls \(coder-eval 0.11.2\): codex counts tool calls/);
});

test("a tool in the wrong case is never reported", () => {
  const check = (more) =>
    `success_criteria: [{ type: command_executed, description: d, command_pattern: ls, ${more} }]`;
  const [{ message, fixes }] = checkRule("tool-never-reported", `${check("tool_name: bash")} #! error`);
  expect(message).toContain("write Bash");
  expect(fixes).toMatchObject([{ operations: [{ value: "Bash" }] }]);
  checkRule("tool-never-reported", `${check("tool_name: bash, min_count: 0, max_count: 0")} #! warning`);
  checkRule("tool-never-reported", check("tool_name: websearch"), { types: ["opencode"] });
});

test.each([
  ["PYTHONPATH=$TASK_DIR/.. python3 -m foo", " #! warning"],
  ['python3 "$(dirname "$TASK_DIR")/x.py"', " #! error"],
  ["PYTHONPATH=$TASK_DIR python3 -m foo", ""],
  ['ls "$(dirname "$TASK_DIR")/output"', ""],
])("the task's parent folder in a container: %s", (command, level) => {
  const check = `success_criteria: [{ type: run_command, description: d, command: ${JSON.stringify(command)} }]`;
  checkRule("path-not-in-container", `sandbox: { driver: docker }\n${check}${level}`);
});

test.each(["*base", "{ <<: *base, model: b }"])(
  "a value that a variant shares through %s is one finding, with one fix",
  (agent) => {
    const variants = (mode) => `
    # file: experiment.yaml
    experiment_id: e
    variants:
      - { variant_id: a, agent: &base { type: codex, model: a${mode} } }
      - { variant_id: b, agent: ${agent} }`;
    const findings = lintFixture(variants(", permission_mode: plan"), { release: "0.12.16" });
    expect(findings.filter(({ rule }) => rule === "permission-mode-ignored")).toHaveLength(1);
    checkFix("permission-mode-ignored", variants(", permission_mode: plan"), variants(""));
  },
);

test("two keys that one block lacks are two findings", () => {
  const findings = lintFixture("success_criteria: [{ type: file_exists }]");
  expect(findings.map(({ key }) => key)).toEqual(["success_criteria[0].description", "success_criteria[0].path"]);
});
