import { describe, expect, test } from "vitest";
import { taskLint } from "../support/command.ts";
import { MODELS, runTask } from "./driver.ts";
import { batch, dialog, serial } from "./scenarios.ts";

async function auditOf(release, harnesses, scenario) {
  const outcomes = await Promise.all(harnesses.map((harness) => runTask(release, harness, scenario)));
  const { status, stdout } = taskLint(["audit", "--format", "json", ...outcomes.map(({ runFolder }) => runFolder)]);
  const result = JSON.parse(stdout);
  return { ...result, status, outcomes, byHarness: Object.fromEntries(result.rows.map((row) => [row.harness, row])) };
}

describe.concurrent("audit, on the real programs' records", () => {
  test("calls the twelve calls confounded at 0.11.2, where only codex is cut", async () => {
    expect(await auditOf("0.11.2", ["claude-code", "codex"], batch)).toMatchObject({
      status: 1,
      byHarness: {
        "claude-code": { capped: false, flaggedAsCapped: true, toolCalls: 12, modelCalls: 2 },
        codex: { capped: true, flaggedAsCapped: true },
      },
      confounded: [{ task: "probe" }],
      equalBudgets: [{ harness: "codex", maxTurns: 13 }],
    });
  });

  test("knows a real cut, and counts the model call that went past the cap", async () => {
    const { status, byHarness, outcomes } = await auditOf("0.12.16", Object.keys(MODELS), serial);
    const cut = (modelCalls) => ({ capped: true, flaggedAsCapped: true, modelCalls });
    expect({ status, byHarness }).toMatchObject({
      status: 0,
      byHarness: { "claude-code": cut(2), codex: cut(2), antigravity: cut(3), opencode: cut(3), pi: cut(3) },
    });
    // A program races with its cap, so it may get further than its record. Pi reports a call just before it makes it.
    for (const { record, requests } of outcomes.filter(({ record }) => record.agent_type !== "pi"))
      expect(requests.length, record.agent_type).toBeGreaterThanOrEqual(byHarness[record.agent_type].modelCalls);
  });

  test("counts a false flag as a cut where it ends a dialog", async () => {
    const task = { ...dialog.task, run_limits: { max_turns: 2 } };
    const { rows, outcomes } = await auditOf("0.12.16", ["claude-code"], { task, replies: batch.replies });
    expect(outcomes[0].record.iterations).toMatchObject([{ result_summary: { subtype: "success" } }]);
    expect(rows).toMatchObject([{ capped: true }]);
  });
});
