import { cached } from "../../server/src/base/collections.ts";
import { startRunner } from "../support/runner.ts";
import { filesOf } from "./scenario.ts";

/** Gives `use` a function that runs a scenario on a harness's fake with this version's own `coder-eval run`. */
export async function withRelease(version, use) {
  const runner = startRunner("tools/oracle/with-release", [version, "tools/probes/run.py"]);
  const outcomes = new Map();

  async function start(harness, scenario) {
    const { env = {}, waits = false, beside = {} } = scenario;
    const tasks = ["task", ...Object.keys(beside)].map((name) => `tasks/${name}.yaml`);
    const args = [...tasks, "--type", harness, ...(scenario.args ?? [])];
    const outcome = await runner.run(filesOf(harness, scenario), { args, env, waits });
    // `sent` has one entry for each exchange.
    const [sent, simulator] = [outcome.log("sent.jsonl"), outcome.log("simulator.jsonl")];
    return { ...outcome, record: outcome.recordOf("probe"), sent, simulator };
  }

  try {
    return await use((harness, scenario = {}) =>
      cached(outcomes, JSON.stringify([harness, scenario]), () => start(harness, scenario)),
    );
  } finally {
    await runner.close();
  }
}
