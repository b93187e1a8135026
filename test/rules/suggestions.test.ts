import { expect, test } from "vitest";
import { closest } from "../../server/src/base/words.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { lintFixture } from "../support/fixture.ts";
import { task } from "../support/tasks.ts";

const check = (keys) => ({
  "a.yaml": task("a").replace("type: file_exists, description: d, path: a", `description: d, ${keys}`),
});
const top = (extra) => ({ "a.yaml": task("a", extra) });
const variant = (keys) => ({ "e.yaml": `experiment_id: e\nvariants: [{ ${keys} }]` });

test.each([
  ["file_not_exists", "file_exists"],
  ["file_not_contains", "file_contains"],
  ["must_not_match", "must_match"],
  ["unallowed_tools", "allowed_tools"],
  ["min_turns", "max_turns"],
  ["skill_not_triggered", "skill_triggered"],
  ["cli_not_called", "cli_called"],
  ["expected_stderr", "expected_stdout"],
  ["c", "a"],
])("%s is no slip for %s", (word, other) => expect(closest(word, [other])).toBeUndefined());

test("a slip inside a negation is still one", () => {
  expect(closest("nt_equals", ["equals", "not_equals"])).toBe("not_equals");
});

// biome-ignore format: one case a line
test.each([
  ["mean claude-code?", top("agent: { type: claude }"), ["Change to claude-code"]],
  ["mean command_pattern?", check("type: command_executed, pattern: ls"), ["Rename to command_pattern"]],
  ["mean path?", check("type: file_exists, file: a"), ["Rename to path"]],
  ["mean includes?", check("type: file_contains, path: a, contains: [b]"), ["Rename to includes"]],
  ["mean command, which", check("type: run_command, script: make"), ["Rename to command"]],
  ["mean initial_prompt, which", { "a.yaml": task("a").replace("initial_prompt", "prompt") }, ["Rename to initial_prompt"]],
  ["mean variant_id, which", variant("name: a"), ["Rename to variant_id"]],
  ["mean task_timeout?", top("run_limits: { timeout: 900 }"), ["Rename to task_timeout"]],
  ["mean max_total_tokens?", top("run_limits: { max_tokens: 9 }"), ["Rename to max_total_tokens"]],
  ["mean max_usd?", top("run_limits: { max_cost: 9 }"), ["Rename to max_usd"]],
  ["mean run_limits.task_timeout?", top("timeout: 900"), []],
  ["mean run_limits.task_timeout?", top("sandbox: { timeout: 900 }"), []],
  ["mean agent.allowed_tools?", top("tools: [Bash]"), []],
  ["There is must_match", check("type: file_matches_regex, path: a, pattern: b, must_not_match: true"), []],
  ["Write driver in its place", variant("variant_id: a, sandbox: { driver: docker }"), []],
  ["Write task_id, description", { "a.yaml": `task:\n  ${task("a").replaceAll("\n", "\n  ")}` }, []],
])("one finding says %j, and no fix is safe", (text, files, titles) => {
  const fixes = titles.map((title) => ({ title, safe: false }));
  expect(lintFixture(files, { release: "0.12.16" })).toMatchObject([{ message: expect.stringContaining(text), fixes }]);
});

test.each([
  [{ "a.yaml": task("a").replace("description", "owner") }],
  [check("type: file_contains, path: a, not_contains: [b]")],
  [check("type: file_exists, retries: 3")],
])("a stray key that is something else is not taken for the missing one: %j", (files) => {
  expect(
    lintFixture(files)
      .map(({ rule }) => rule)
      .sort(),
  ).toEqual(["missing-key", "unknown-key"]);
});

test("places are named", () => {
  expect(lintFixture(top("agent: { run_limits: { max_usd: 1 } }"))[0].message).toContain("at the top level");
  expect(lintFixture({ "a.yaml": task("a"), "b.yaml": task("a") })[0].message).toMatch(/^a\.yaml, a task/);
});

test.each([[["-e", "nope.yaml"]], [["-D", "x"]]])("%j prints its error alone", (args) => {
  expect(taskLint(args, { cwd: temporaryFolder(top("")) })).toMatchObject({ status: 2, stdout: "" });
});
