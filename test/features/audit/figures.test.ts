import { describe, expect, test } from "vitest";
import { auditOf, exchange, record } from "./records.ts";

const CAPPED = { capped: true, tools: 10, calls: 4 };
const tasksOf = ({ confounded }) => confounded.map(({ task }) => task);

describe("rows", () => {
  test("pass rates are given apart, and leave out what was not graded", () => {
    const [group] = auditOf(
      record("codex", "a", CAPPED),
      record("codex", "b", { ...CAPPED, status: "MAX_TURNS_EXHAUSTED" }),
      record("codex", "c", { tools: 2 }),
      record("codex", "d", { tools: 8, status: "NOT_GRADED" }),
    ).groups;
    expect(group).toMatchObject({
      rows: 4,
      unit: "tool calls",
      capped: { rows: 2, passRate: 0.5 },
      uncapped: { rows: 2, passRate: 1 },
      toolCallsPerModelCall: { median: 2.5, lowerQuartile: 2.125, upperQuartile: 2.875 },
    });
  });

  test("a cap in a dialog's last exchange counts", () => {
    const fields = { iterations: [exchange(), exchange(CAPPED)] };
    expect(auditOf(record("codex", "a", { fields })).rows).toMatchObject([
      { capped: true, toolCalls: 11, modelCalls: 6 },
    ]);
  });

  test("a flag on an exchange that claude-code finished is not a cut", () => {
    const ending = (subtype) => ({ ...CAPPED, result_summary: { subtype } });
    const { rows, groups, status } = auditOf(
      record("claude-code", "finished", ending("success")),
      record("claude-code", "cut", ending("error_max_turns")),
      record("claude-code", "stopped", CAPPED),
      record("codex", "finished", ending("success")),
    );
    expect(rows.map(({ task, capped, flaggedAsCapped }) => [task, capped, flaggedAsCapped])).toEqual([
      ["cut", true, true],
      ["finished", false, true],
      ["stopped", true, true],
      ["finished", true, true],
    ]);
    expect([groups[0].falselyFlagged, status]).toEqual([1, 1]);
  });

  const DEAD = { status: "ERROR", fields: { iterations: [], environment_info: {}, task_config: null } };

  test("dead containers count against their run's harness", () => {
    const { groups } = auditOf(
      ...["a", "b", "c"].map((task) => record("codex", task)),
      record("codex", "d", { status: "FAILURE" }),
      ...["e", "f", "g"].map((task) => record("unknown", task, { ...DEAD, run: "codex" })),
    );
    expect(groups).toMatchObject([{ harness: "codex", release: "0.11.2", rows: 7, uncapped: { passRate: 3 / 7 } }]);
  });

  test("a dead container's harness is that of its variant or its repeats, and else stays unknown", () => {
    const inRun = (harness, task, variant, more) => record(harness, task, { run: "one", variant, ...more });
    const { rows } = auditOf(
      inRun("codex", "a", "x"),
      inRun("pi", "a", "mixed"),
      inRun("codex", "b", "mixed"),
      inRun("unknown", "b", "x", DEAD),
      inRun("unknown", "a", "mixed", { ...DEAD, repeat: 1 }),
      inRun("unknown", "c", "mixed", DEAD),
      inRun("unknown", "a", "z", DEAD),
    );
    expect(rows.slice(3).map(({ harness }) => harness)).toEqual(["pi", "unknown", "codex", "unknown"]);
  });

  test("model calls come from the field that means them on each harness", () => {
    const message = (message_id, parent_tool_use_id = null) => ({ role: "assistant", message_id, parent_tool_use_id });
    const messages = [message("a"), message("a"), message("sub", "call"), { role: "user" }, message("b")];
    const options = { release: "0.12.16", capped: true, messages, num_turns: 8, assistant_turn_count: 5 };
    const { rows } = auditOf(
      ...["antigravity", "claude-code", "codex", "delegate", "pi"].map((harness) => record(harness, "a", options)),
    );
    expect(rows.map(({ modelCalls }) => modelCalls)).toEqual([5, 2, 2, 8, 8]);
  });

  test("what a record cannot give is null", () => {
    const { rows, groups } = auditOf(
      record("claude-code", "a", { messages: [{ role: "assistant", message_id: null }] }),
      record("codex", "a", { status: "ERROR", fields: { iterations: [] } }),
      record("delegate", "a", { release: "0.12.12" }),
      record("plugin", "a"),
    );
    expect(rows).toMatchObject([
      { capped: false, toolCalls: 1, modelCalls: null },
      { capped: null, toolCalls: null, modelCalls: null },
      { toolCalls: 1, modelCalls: null },
      { modelCalls: null, unit: null },
    ]);
    expect(groups.map((group) => group.toolCallsPerModelCall)).toEqual([null, null, null, null]);
  });
});

describe("confounded tasks", () => {
  test("are those capped unevenly under different units, with differing verdicts first", () => {
    const result = auditOf(
      ...["same", "turned", "free"].map((task) => record("claude-code", task)),
      record("claude-code", "both", CAPPED),
      record("codex", "both", CAPPED),
      record("codex", "free"),
      record("codex", "same", CAPPED),
      record("codex", "turned", { ...CAPPED, status: "MAX_TURNS_EXHAUSTED" }),
      record("codex", "alone", CAPPED),
    );
    expect(result).toMatchObject({
      status: 1,
      confounded: [
        { task: "turned", verdictDiffers: true },
        { task: "same", verdictDiffers: false },
      ],
      // 10 model calls of codex's own 2.5 tool calls each, and one for the boundary.
      equalBudgets: [{ harness: "codex", flag: "-D run_limits.max_turns=26", basis: { measuredOn: ["codex"] } }],
    });
  });

  test.for([
    ["the same unit", "antigravity", {}],
    ["an unknown unit", "plugin", {}],
    ["no agent", "none", {}],
    ["a row that never started", "claude-code", { fields: { iterations: [] } }],
  ])("need more than %s on the other side", ([, harness, options]) => {
    expect(auditOf(record("codex", "a", CAPPED), record(harness, "a", options))).toMatchObject({
      status: 0,
      confounded: [],
    });
  });

  test("are found across variants only where the variants pick the harness", () => {
    const crossed = ["claude-code", "codex"].flatMap((harness) => [
      record(harness, "a", { variant: "bare", ...CAPPED }),
      record(harness, "a", { variant: "skill" }),
    ]);
    const picked = [record("claude-code", "b", { variant: "x" }), record("codex", "b", { variant: "y", ...CAPPED })];
    expect(tasksOf(auditOf(...crossed, ...picked))).toEqual(["b"]);
  });

  test("compare the capped share of repeats", () => {
    const repeats = (harness, task, capped) =>
      capped.map((is, repeat) => record(harness, task, { repeat, capped: is }));
    const result = auditOf(
      ...repeats("claude-code", "even", [true, false]),
      ...repeats("codex", "even", [false, true, true, false]),
      ...repeats("claude-code", "uneven", [true, false]),
      ...repeats("codex", "uneven", [true, true]),
    );
    expect(tasksOf(result)).toEqual(["uneven"]);
  });

  test("include one harness in two releases", () => {
    const result = auditOf(record("codex", "a", CAPPED), record("codex", "a", { run: "later", release: "0.12.16" }));
    expect(result.equalBudgets).toMatchObject([{ harness: "codex", release: "0.11.2", maxTurns: 26 }]);
  });

  test("get a budget for each cap, and no number where there is no cap to match", () => {
    const tasks = Object.entries({ a: 2, b: 4, c: null }).flatMap(([task, max_turns]) => [
      record("claude-code", task, { limits: { max_turns } }),
      record("codex", task, CAPPED),
    ]);
    expect(auditOf(...tasks).equalBudgets.map(({ maxTurns }) => maxTurns)).toEqual([6, 11, null]);
  });

  test("use what the config says of a custom harness", () => {
    const config = { "task-lint.yaml": "custom-harnesses: { mine: { extends: codex } }" };
    const result = auditOf(config, record("claude-code", "a"), record("mine", "a", CAPPED));
    expect(result.equalBudgets).toMatchObject([{ harness: "mine", maxTurns: 26 }]);
  });
});

test("spending is added up as coder-eval does", () => {
  const token_usage = { uncached_input_tokens: 100, cache_read_input_tokens: 900, output_tokens: 10 };
  const { overspent } = auditOf(
    record("codex", "a", { token_usage, limits: { max_input_tokens: 100, max_total_tokens: 109, max_usd: 1 } }),
    record("codex", "b", { token_usage, limits: { max_input_tokens: 100, count_cached_input: true } }),
  );
  expect(overspent.map(({ task, budget, spent }) => [task, budget, spent])).toEqual([
    ["a", "max_usd", null],
    ["a", "max_total_tokens", 110],
    ["b", "max_input_tokens", 1000],
  ]);
});

test("dropped settings are those that somebody wrote", () => {
  const allowed_tools = ["Bash", "Read", "Write", "Edit", "Glob", "Grep", "Skill"];
  const from = (source) => ({ "agent.allowed_tools": { source } });
  const { dropped } = auditOf(
    record("antigravity", "a", { release: "0.12.16", agent: { disallowed_tools: ["Bash"], permission_mode: "plan" } }),
    record("antigravity", "b", { release: "0.12.16", agent: { disallowed_tools: ["Bash(git:*)"] } }),
    record("codex", "a", {
      agent: { allowed_tools, permission_mode: "acceptEdits" },
      lineage: from("experiment-defaults"),
    }),
    record("codex", "b", { agent: { allowed_tools, permission_mode: "bypassPermissions" }, lineage: from("task") }),
    record("codex", "c", {
      agent: { allowed_tools: ["Read"], disallowed_tools: [] },
      lineage: from("experiment-defaults"),
    }),
  );
  expect(dropped.map(({ harness, setting, rows }) => [harness, setting, rows])).toEqual([
    ["antigravity", "agent.permission_mode", 1],
    ["antigravity", "agent.disallowed_tools", 1],
    ["codex", "agent.allowed_tools", 2],
  ]);
});

test("a simulator's model is compared task by task", () => {
  const dialog = (harness, task, simulator_model) =>
    record(harness, task, { fields: { simulation: { simulator_model } } });
  const onBedrock = (harness, bedrock_model) =>
    record(harness, "old", { fields: { simulation: {}, environment_info: { coder_eval: "0.9.6", bedrock_model } } });
  const { simulators } = auditOf(
    ...[dialog("codex", "a", "one"), dialog("pi", "a", "one"), dialog("codex", "b", "two"), dialog("pi", "b", "three")],
    ...[onBedrock("antigravity", "four"), onBedrock("codex", "five")],
  );
  expect(simulators.map(({ tasks, differs, uses }) => [tasks, differs, uses.map(({ model }) => model)])).toEqual([
    [["old"], true, ["four", "five"]],
    [["b"], true, ["two", "three"]],
  ]);
});
