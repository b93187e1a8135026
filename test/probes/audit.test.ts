import { expect, test } from "vitest";
import { Matrix } from "../../server/src/framework/matrix/matrix.ts";
import { taskLint } from "../support/command.ts";
import { withRelease } from "./bench.ts";
import { BATCH, calls, DIALOG, DONE, oneByOne, SERIAL } from "./scenario.ts";

const THREE = ["claude-code", "codex", "antigravity"];

function auditOf(outcomes) {
  const { status, stdout, stderr } = taskLint(["audit", "--format", "json", ...outcomes.map((each) => each.runFolder)]);
  expect(stderr).toBe("");
  const result = JSON.parse(stdout);
  expect(result.leftOut).toEqual([]);
  const figures = result.rows.map((row) => [row.harness, [row.status, row.capped, row.toolCalls, row.modelCalls]]);
  return { ...result, status, figures: Object.fromEntries(figures) };
}

/** Gives `use` the audit of a scenario on several harnesses, and the means to run one. */
const onRelease = (release, use) =>
  withRelease(release, (run) =>
    use(async (scenario, harnesses = THREE) => auditOf(await Promise.all(harnesses.map((h) => run(h, scenario)))), run),
  );

const UNCAPPED_BATCH = ["SUCCESS", false, 12, 2];
const each = (harnesses, figures) => Object.fromEntries(harnesses.map((harness) => [harness, figures]));

async function expectLastExchangeCapped(run, harnesses) {
  const scenario = { task: { ...BATCH.task, simulation: DIALOG }, exchanges: [[DONE], oneByOne(5)] };
  const outcomes = await Promise.all(harnesses.map((harness) => run(harness, scenario)));
  // The trap: the record's own flag says that it was not.
  expect(outcomes.map(({ record }) => record.max_turns_exhausted)).toEqual(harnesses.map(() => false));
  expect(auditOf(outcomes).rows.map(({ capped }) => capped)).toEqual(harnesses.map(() => true));
}

test.concurrent("0.9.6 caps claude-code alone", () =>
  onRelease("0.9.6", async (audit, run) => {
    expect(await audit(BATCH)).toMatchObject({ status: 0, figures: each(THREE, UNCAPPED_BATCH), confounded: [] });

    const serial = await audit(SERIAL);
    expect(serial).toMatchObject({
      status: 1,
      figures: { "claude-code": ["SUCCESS", true, 2, 2], ...each(THREE.slice(1), ["SUCCESS", false, 5, 6]) },
      equalBudgets: [{ harness: "claude-code", flag: "-D run_limits.max_turns=null" }],
    });
    expect(serial.dropped.map(({ harness, setting }) => `${harness} ${setting}`)).toEqual([
      "codex run_limits.max_turns",
      "antigravity run_limits.max_turns",
    ]);
    expect((await audit({ ...SERIAL, args: serial.equalBudgets[0].flag.split(" ") })).status).toBe(0);

    await expectLastExchangeCapped(run, ["claude-code"]);
    const { simulators } = await audit({ task: { simulation: DIALOG } });
    expect(simulators).toMatchObject([{ differs: null, uses: THREE.map(() => ({ model: null })) }]);
  }));

test.concurrent("0.11.2 caps a batch on codex and antigravity, though it passes", () =>
  onRelease("0.11.2", async (audit, run) => {
    const batch = await audit(BATCH);
    expect(batch).toMatchObject({
      status: 1,
      figures: { "claude-code": UNCAPPED_BATCH, ...each(THREE.slice(1), ["SUCCESS", true, 2, 1]) },
      confounded: [{ task: "probe", verdictDiffers: false }],
      equalBudgets: THREE.slice(1).map((harness) => ({ harness, maxTurns: 13 })),
      dropped: [],
    });
    const again = batch.equalBudgets.map(({ harness, flag }) => run(harness, { ...BATCH, args: flag.split(" ") }));
    expect(auditOf(await Promise.all([run("claude-code", BATCH), ...again]))).toMatchObject({
      status: 0,
      figures: each(THREE, UNCAPPED_BATCH),
    });

    await expectLastExchangeCapped(run, THREE);
  }));

test.concurrent("0.12.16 counts alike on every harness", () =>
  onRelease("0.12.16", async (audit, run) => {
    const { agents } = new Matrix("0.12.16");
    expect(await audit(BATCH, agents)).toMatchObject({ status: 0, figures: each(agents, UNCAPPED_BATCH) });
    expect(await audit(SERIAL, agents)).toMatchObject({
      status: 0,
      // All but claude-code and codex are stopped once their third model call has begun.
      figures: {
        ...each(agents, ["SUCCESS", true, 2, 3]),
        ...each(["claude-code", "codex"], ["SUCCESS", true, 2, 2]),
        antigravity: ["SUCCESS", true, 3, 2],
      },
    });
    await expectLastExchangeCapped(run, agents);

    const troubled = {
      task: { agent: { system_prompt: "Be brief." }, run_limits: { max_output_tokens: 15 } },
      exchanges: [[calls(1), DONE]],
      beside: { "claude-only": { agent: { type: "claude-code", setting_sources: ["user"] } } },
    };
    expect(await audit(troubled, ["opencode"])).toMatchObject({
      skipped: [{ file: "tasks/claude-only.yaml", harnesses: ["opencode"], isDeliberate: false }],
      overspent: [{ budget: "max_output_tokens", limit: 15, spent: 20, status: "TOKEN_BUDGET_EXCEEDED" }],
      dropped: [{ harness: "opencode", setting: "agent.system_prompt", rows: 1 }],
    });

    const models = ["claude-haiku-4-5", "claude-opus-4-6"];
    const dialogs = models.map((model) => run("codex", { task: { simulation: { ...DIALOG, model } } }));
    expect(auditOf(await Promise.all(dialogs)).simulators).toMatchObject([
      { differs: true, uses: models.map((model) => ({ model })) },
    ]);
  }));

test.concurrent("the row of a container that died goes to its run's harness", () =>
  withRelease("0.12.16", async (run) => {
    const { runFolder, record } = await run("codex", {
      task: { sandbox: { driver: "docker", docker: { image: "ours:1" } } },
      beside: { alive: {} },
      // Asked about the image, it names the release. Asked to run it, it dies.
      files: { "stand-ins/docker": '#!/bin/sh\n[ "$1" != run ] || exit 137\necho 0.12.16\n' },
      env: { PATH: "stand-ins" },
    });
    expect(record).toMatchObject({ agent_type: "unknown", final_status: "ERROR" });
    expect(auditOf([{ runFolder }]).groups).toMatchObject([
      { harness: "codex", release: "0.12.16", rows: 2, uncapped: { passRate: 0.5 } },
    ]);
  }));
