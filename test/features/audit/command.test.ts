import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { audit } from "../../../server/src/features/audit/audit.ts";
import { disk } from "../../../server/src/node/disk.ts";
import { taskLint, temporaryFolder } from "../../support/command.ts";
import { openFixture } from "../../support/fixture.ts";
import { auditOf, record, runAudit } from "./records.ts";

const summary = (run, skipped_tasks, more) => ({
  [`runs/${run}/run.json`]: JSON.stringify({ skipped_tasks, task_results: [], ...more }, undefined, 2),
});
const REFUSAL = "ValueError: 1 validation error\nagent.pure\n  Not a key [type=extra_forbidden]";

const COMPARISON = [
  record("claude-code", "rename-settings", { tools: 18, calls: 7 }),
  record("claude-code", "summarize-orders", {
    tools: 12,
    calls: 4,
    fields: { simulation: { simulator_model: "one" } },
  }),
  record("claude-code", "write-tests", {
    token_usage: { total_cost_usd: 2.5 },
    limits: { max_usd: 2 },
    status: "COST_BUDGET_EXCEEDED",
  }),
  record("codex", "rename-settings", { tools: 10, calls: 5, capped: true, status: "MAX_TURNS_EXHAUSTED" }),
  record("codex", "summarize-orders", {
    tools: 10,
    calls: 4,
    capped: true,
    fields: { simulation: { simulator_model: "two" } },
  }),
  record("codex", "write-tests", { agent: { disallowed_tools: ["WebSearch"] }, limits: { max_usd: 2 } }),
  record("plugin", "write-tests", { run: "codex", repeat: 1 }),
  { "runs/claude-code/resume_fingerprint.json": "{}" },
  summary("codex", [
    { path: "tasks/pure.yaml", reason: REFUSAL },
    { path: "tasks/draft.yaml", reason: "skip: true (task_id='draft')" },
  ]),
  { "runs/codex/default/cut/00/task.json": '{"task_id": "cut", "iterations": [' },
];

test.for([
  ["pretty", "txt"],
  ["markdown", "md"],
])("the %s form", async ([format, extension]) => {
  const { status, stdout, stderr } = runAudit(COMPARISON, ["--format", format]);
  expect({ status, stderr }).toEqual({ status: 1, stderr: "" });
  await expect(stdout).toMatchFileSnapshot(`expected/comparison.${extension}`);
});

test("a record's text stays text", () => {
  const task = "a|b<i>*c*\n# d\x1b[2J";
  const files = [record("claude-code", task), record("codex", task, { capped: true })];
  expect(runAudit(files).stdout).toContain("a|b<i>*c*\uFFFD# d\uFFFD[2J");
  expect(runAudit(files, ["--format", "markdown"]).stdout).toContain("| a\\|b\\<i\\>\\*c\\*\uFFFD\\# d\uFFFD\\[2J |");
});

test("a terminal gets the start of a long list, within 100 columns", () => {
  const tasks = Array.from({ length: 23 }, (_, index) => `${"long-name-".repeat(8)}${index}`);
  const files = tasks.flatMap((task) => [record("claude-code", task), record("codex", task, { capped: true })]);
  const { stdout } = runAudit(files);
  expect(stdout).toContain("... and 3 more.");
  expect(stdout.split("\n").filter((line) => line.length > 100)).toEqual([]);
});

describe("finding and reading records", () => {
  test("bad records are named and left out", () => {
    const [[path, good]] = Object.entries(record("codex", "good"));
    const { status, rows, leftOut } = auditOf({
      [path]: `\uFEFF${good}\r\n`,
      "runs/codex/default/cut/00/task.json": good.slice(0, 80),
      "runs/codex/default/null/00/task.json": "null",
      "runs/codex/default/running/00/task.log": "",
      "runs/codex/default/running/00/artifacts/task.json": good,
      "runs/codex/default/task.json": '{"version": "2.0.0"}',
      "runs/codex/run.json": "{",
    });
    expect([status, rows.length]).toEqual([0, 1]);
    expect(leftOut.map(({ file, reason }) => `${file} ${reason}`)).toEqual([
      "runs/codex/default/task.json is not a record of coder-eval (task_id is missing or of another type)",
      "runs/codex/default/cut/00/task.json is cut short, or is not JSON",
      "runs/codex/default/null/00/task.json is not a record of coder-eval",
      "runs/codex/default/running/00/task.json does not exist",
      "runs/codex/run.json is cut short, or is not JSON, so the skipped tasks are unknown",
    ]);
  });

  test("each row is read once, whatever leads to it, and the agent's own files are not", () => {
    const cwd = temporaryFolder({
      ...record("codex", "suite/01", { run: "café run" }),
      "runs/café run/default/suite/01/00/artifacts/task.json": "{}",
    });
    symlinkSync("café run", join(cwd, "runs/latest"));
    symlinkSync("..", join(cwd, "runs/loop"));
    const { stdout } = taskLint(["audit", "--format", "json", "runs/latest", "runs", "runs/café run/"], { cwd });
    expect(JSON.parse(stdout)).toMatchObject({ rows: [{ task: "suite/01" }], leftOut: [] });
  });

  test("a run of skipped tasks alone names its harness", () => {
    const flags = { "runs/a/resume_fingerprint.json": '{"agent_type": "pi"}' };
    const result = auditOf(flags, summary("a", [{ path: "t.yaml", reason: REFUSAL }], { tasks_run: 0 }));
    expect(result).toMatchObject({ status: 0, rows: [], skipped: [{ file: "t.yaml", harnesses: ["pi"] }] });
  });

  test("rows that only the summary counts are pointed out", () => {
    const { leftOut } = auditOf(record("codex", "a"), {
      "runs/codex/run.json": '{"tasks_run": 3, "skipped_tasks": []}',
    });
    expect(leftOut).toEqual([{ file: "runs/codex/run.json", reason: "counts 2 rows that left no task.json" }]);
  });

  test("progress is told row by row, and the summary's rows are not read", async () => {
    const folder = temporaryFolder({ ...record("codex", "a"), ...record("codex", "b"), ...summary("codex", []) });
    const progress = [];
    const result = await audit(openFixture({}).workspace, [folder], {
      files: disk,
      async *stream() {
        yield* ['{"skipped_tasks": [], "task_', 'results": ['];
        throw new Error("Read too far.");
      },
      shown: (path) => path,
      onProgress: (done, all) => progress.push(`${done}/${all}`),
    });
    expect([progress, result.leftOut]).toEqual([["0/2", "1/2"], []]);
  });

  test("--coder-eval names the release of records that do not", () => {
    const files = [
      record("claude-code", "a", { release: "unknown" }),
      record("codex", "a", { release: "unknown", capped: true }),
    ];
    expect(runAudit(files)).toMatchObject({ status: 0, stdout: expect.stringContaining("Name it with --coder-eval") });
    expect(runAudit(files, ["--coder-eval", "0.11.2"]).status).toBe(1);
  });

  test.for([
    [{ other: "" }, "runs does not exist."],
    [{ runs: "" }, "runs is not a folder. Name the folder of a run."],
    [{ "runs/notes.txt": "" }, "There is no run of coder-eval in runs: it has no run.json and no task.json."],
    [{ "runs/00/task.json": "[" }, "There is no row to audit: runs/00/task.json is cut short, or is not JSON."],
  ])("nothing to audit is an error: %j", ([files, message]) => {
    expect(runAudit([files])).toEqual({ status: 2, stdout: "", stderr: `error: ${message}\n` });
  });
});
