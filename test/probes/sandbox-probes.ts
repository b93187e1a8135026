import { during } from "../../server/src/base/release.ts";
import { finished, HONORED, ignored } from "./observe.ts";
import { DIALOG } from "./scenario.ts";

const leadsPath = (key, sandbox, files) =>
  async function path({ run }) {
    const outcome = finished(await run({ task: { sandbox }, files }));
    const { commands, loginShellCommands = commands } = outcome.sent[0];
    if (!commands.includes("mocked")) return ignored(key, outcome);
    return loginShellCommands.includes("mocked") ? HONORED : { state: "partial" };
  };

async function simulation({ run }) {
  const outcome = finished(await run({ task: { simulation: DIALOG } }));
  return outcome.sent.length === 2 && outcome.simulator.length > 0 ? HONORED : ignored("simulation", outcome);
}

const BEDROCK = {
  API_BACKEND: "bedrock",
  AWS_BEARER_TOKEN_BEDROCK: "not-a-token",
  AWS_REGION: "us-east-1",
  BEDROCK_MODEL: "anthropic.claude-from-variable",
};

async function simulatorModel({ run, release }) {
  const pin = during(release, { since: "0.10.1" }) && { model: "anthropic.claude-from-task" };
  const [{ model }] = finished(await run({ task: { simulation: { ...DIALOG, ...pin } }, env: BEDROCK })).simulator;
  if (model.includes("from-variable")) return { state: "partial", swappedBy: "BEDROCK_MODEL" };
  return model.includes("from-task") ? HONORED : { state: "unknown" };
}

export const sandboxProbes = {
  mock_path_dirs: leadsPath(
    "mock_path_dirs",
    { template_sources: [{ type: "template_dir", path: "template" }], mock_path_dirs: ["mocks"] },
    { "tasks/template/mocks/mocked": "" },
  ),
  record_cli: leadsPath("record_cli", { record_cli: [{ tool: "mocked" }] }),
  simulation,
  simulator_model: simulatorModel,
};
