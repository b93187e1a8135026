import { basename } from "node:path";
import { expect, test } from "vitest";
import { resolveTask } from "../../server/src/features/resolve.ts";
import { renderResolution } from "../../server/src/features/resolve-text.ts";
import { nodeAt, toPlain } from "../../server/src/yaml/nodes.ts";
import { parseYaml } from "../../server/src/yaml/parse.ts";
import { taskLint, temporaryFolder } from "../support/command.ts";
import { openFixture } from "../support/fixture.ts";

const TASK = `task_id: a
description: d
initial_prompt: Write out.txt
success_criteria: [{type: file_exists, description: d, path: out.txt}]
`;
const EXPERIMENT = `experiment_id: e
defaults:
  run_limits: {task_timeout: 900}
variants:
  - variant_id: plain
  - variant_id: polite
    prompt_mutations: [{type: prefix, content: Please.}]
`;
const ROWS = "dataset: {rows: [{id: x}, {id: y}]}\n";

const resolved = (files, flags) =>
  resolveTask(openFixture(files, { release: "0.12.16", ...flags }).workspace, "task.yaml");
const command = (files, args, env) => taskLint(["resolve", "task.yaml", ...args], { cwd: temporaryFolder(files), env });

test("there is a run for each harness, row and variant", () => {
  const { runs } = resolved(
    { "task.yaml": TASK + ROWS, "e.yaml": EXPERIMENT },
    { experiment: "e.yaml", types: ["codex", "pi"] },
  );
  expect(runs.map(({ harness, row, variant }) => `${harness} ${row} ${variant}`)).toEqual(
    ["codex", "pi"].flatMap((harness) =>
      ["x plain", "x polite", "y plain", "y polite"].map((rest) => `${harness} ${rest}`),
    ),
  );
  expect(runs[3].config).toMatchObject({ task_id: "a/y", suite_id: "a", initial_prompt: "Please.\n\nWrite out.txt" });
});

test("each written value has its layer, file and line, and a default has none", () => {
  const files = { "task.yaml": `${TASK}run_limits: {max_turns: 5}\n`, "e.yaml": EXPERIMENT };
  const { origin } = resolved(files, { experiment: "e.yaml", model: "m" }).runs[1];
  expect(origin).toMatchObject({
    "run_limits.turn_timeout": { layer: "default", file: "<packaged default>", line: null },
    "run_limits.task_timeout": { layer: "experiment-defaults", file: "/suite/e.yaml", line: 3 },
    "run_limits.max_turns": { layer: "task", file: "/suite/task.yaml", line: 5 },
    "agent.model": { layer: "cli", file: "<command line>" },
    initial_prompt: { layer: "mutation", line: 7 },
  });
  expect(origin.skip).toBeUndefined();
});

test("a launch that is refused leaves the others, and takes all its variants with it", () => {
  const experiment = EXPERIMENT.replace("plain", "plain\n    agent: {setting_sources: []}");
  const { runs, refusals } = resolved(
    { "task.yaml": TASK, "e.yaml": experiment },
    { experiment: "e.yaml", types: ["claude-code", "codex"] },
  );
  expect(runs.map(({ harness }) => harness)).toEqual(["claude-code", "claude-code"]);
  expect(refusals).toMatchObject([
    { message: expect.stringMatching(/^codex cannot take setting_sources/), start: { line: 6 } },
  ]);
});

test.each([
  "no",
  "1.0",
  "a: b",
  "a #b",
  " a",
  "- a",
  "a\nb",
  "a\n\n",
  "\ta\nb\n",
  "a\n  b \n",
  "a\r\nb",
  "a\u2028b",
  "\x1b[2J",
  "\x7f\x85",
  "é",
  "",
])("the form for people is YAML in which %j reads back", (text) => {
  const escaped = JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028]/g,
    (rare) => `\\u${rare.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const task = `${TASK}pre_run: [{command: ${escaped}}]\nagent: {allowed_tools: [${escaped}]}\n`;
  const { root, problems } = parseYaml(renderResolution(resolved({ "task.yaml": task }), String).text);
  expect(problems).toEqual([]);
  expect(toPlain(nodeAt(root, ["pre_run", 0, "command"]))).toBe(text);
  expect(toPlain(nodeAt(root, ["agent", "allowed_tools"]))).toEqual([text]);
});

test("people see one row, the first", () => {
  const { status, stdout } = command({ "task.yaml": TASK + ROWS }, []);
  expect(status).toBe(0);
  expect(stdout.match(/^---.*/gm)).toEqual([
    "--- # no experiment, variant default, on claude-code, row x (2 rows in all)",
  ]);
});

test("the text names each file once, and gives an origin only where that is not the task", () => {
  const config = "runs:\n  - { name: nightly, experiment: e.yaml, harnesses: [codex], model-from-cli: true }";
  const files = {
    "task.yaml": TASK,
    "e.yaml": EXPERIMENT.replace(/ {2}- variant_id: plain\n/, ""),
    "task-lint.yaml": config,
  };
  const { text, links } = renderResolution(resolved(files), basename);
  expect(text.match(/[\w-]+\.yaml/g)).toEqual(["task.yaml", "task-lint.yaml", "e.yaml"]);
  expect(text.split("\n").map((line) => line.trim().replace(/ +/g, " "))).toEqual(
    expect.arrayContaining([
      "--- # run nightly: e.yaml, variant polite, on codex",
      "description: d",
      "skip: false # default",
      "model: (not known) # from --model",
      "permission_mode: acceptEdits # packaged default",
    ]),
  );
  expect(links.slice(3).map(({ start, end, file, line }) => [text.slice(start, end), basename(file), line])).toEqual([
    ["prompt mutation, line 6", "e.yaml", 6],
    ["experiment, line 3", "e.yaml", 3],
    ["run, line 2", "task-lint.yaml", 2],
  ]);
});

test("a model that the flag gives is shown", () => {
  expect(command({ "task.yaml": TASK }, ["--model", "big"]).stdout).toMatch(/model: big +# from --model$/m);
});

test("JSON keeps a large integer exact, and has null for infinity", () => {
  const { stdout } = command({ "task.yaml": `${TASK}run_limits: {max_turns: 9007199254740993, max_usd: .inf}` }, [
    "--format",
    "json",
  ]);
  expect(stdout).toContain('"max_turns": 9007199254740993,');
  expect(JSON.parse(stdout).runs[0]).toMatchObject({ experiment: null, config: { run_limits: { max_usd: null } } });
});

test("it reads the environment, and shows its values only as JSON", () => {
  const files = { "task.yaml": `${TASK}sandbox: {template_sources: [{type: template_dir, path: $FIXTURES/a}]}` };
  expect(command(files, [], { FIXTURES: "/data" }).stdout).toContain("path: $FIXTURES/a\n");
  expect(command(files, ["--format", "json"], { FIXTURES: "/data" }).stdout).toContain('"path": "/data/a"');
  expect(command(files, [])).toMatchObject({ status: 1, stderr: expect.stringContaining("$FIXTURES") });
});

test.each([
  ["a bad value", `${TASK}skip: perhaps`, [], "task.yaml:5:1: skip must be true or false"],
  ["an undeclared harness", TASK, ["--type", "mine"], '"mine" is no known harness'],
  ["a path that -D cannot set", TASK, ["-D", "agent.modle=m"], "Did you mean model?"],
  ["a file of another kind", "name: build", [], "task_id is required"],
])("it exits 1 on %s, and says why", (_, task, args, reason) => {
  expect(command({ "task.yaml": task }, args)).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining(reason),
  });
});

test.each([
  [{}, "does not exist"],
  [{ "task.yaml": EXPERIMENT }, "is an experiment"],
])("it exits 2 where there is no task", (files, reason) => {
  expect(command(files, [])).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
});
