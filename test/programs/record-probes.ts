// Probes of the sandbox, the simulated user, the harnesses' traits and the tools' names.
import { toolRows } from "../../server/src/framework/matrix/tool-rows.ts";
import { HONORED, ignored } from "../probes/observe.ts";
import { callFor, wasSent } from "./observe.ts";
import * as scenarios from "./scenarios.ts";

const { INSTRUCTIONS, SIMULATOR_MODEL } = scenarios;

const leadsPath = (key, command) =>
  async function path({ run }) {
    const outcome = await run(scenarios.work);
    return outcome.left(`${command}.txt`).startsWith(outcome.folder) ? HONORED : ignored(key, outcome);
  };

const simulatorOf = ({ asides }) => asides.find(({ isSimulator }) => isSimulator);

async function simulation({ run }) {
  const outcome = await run(scenarios.dialog);
  const isDialog = outcome.record.iterations.length === 2 && simulatorOf(outcome)?.harness === "claude-code";
  return isDialog ? HONORED : ignored("simulation", outcome);
}

async function simulatorModel({ run }) {
  return simulatorOf(await run(scenarios.dialog)).body.model === SIMULATOR_MODEL ? HONORED : { state: "unknown" };
}

async function shellCommands({ run }) {
  const { command } = callFor(await run(scenarios.work), "Bash").parameters;
  return command.startsWith("echo") ? HONORED : { state: "partial", wrapper: command.split(" 'echo")[0] };
}

async function failedCommands({ run }) {
  return callFor(await run(scenarios.work), "Bash").result_status === "error" ? HONORED : { state: "silent" };
}

async function instructionFiles({ run }) {
  const filesSentIn = async (scenario) => {
    const outcome = await run(scenario);
    return Object.keys(INSTRUCTIONS).filter((file) => wasSent(outcome, INSTRUCTIONS[file]));
  };
  const [ofBoth, ...ofOne] = await Promise.all([scenarios.work, scenarios.batch, scenarios.serial].map(filesSentIn));
  if (ofBoth.length > 1) throw new Error("It reads both files at once, which a cell cannot say.");
  const reads = [...new Set([...ofBoth, ...ofOne.flat()])];
  return { state: ["silent", "partial", "honored"][reads.length], reads };
}

function reportedIn(outcome, name) {
  const call = callFor(outcome, name === "Task" ? "Agent" : name);
  // Reading a skill's file is not a call of a tool for skills under another name.
  if (call?.tool_name !== name) return { state: "silent", reportedAs: name === "Skill" ? undefined : call?.tool_name };
  const parameters = ["Read", "Write", "Edit", "Skill"].includes(name) && Object.keys(call.parameters);
  return { ...HONORED, parameters, namesPlugin: call.parameters.skill?.includes(":") };
}

const reported = (name) =>
  async function tool({ run, harness }) {
    // Searching changed in releases in which antigravity waits minutes for the sub-agent of the other scenario.
    const isSearch = name === "Glob" || name === "Grep";
    const usual = reportedIn(await run(isSearch ? scenarios.searching : scenarios.work), name);
    if (usual.state !== "honored") return usual;
    if (isSearch)
      return { ...usual, onlyIfListed: callFor(await run(scenarios.allowList), "Glob")?.tool_name !== "Glob" };
    // The others are tied to one vendor's models, or offer every model the same tools.
    const takesAnyModel = harness === "opencode" && ["Read", "Write", "Edit"].includes(name);
    const patched = takesAnyModel && reportedIn(await run(scenarios.underGpt), name);
    return { ...usual, withPatchTool: patched && JSON.stringify(patched) !== JSON.stringify(usual) && patched };
  };

export const recordProbes = {
  mock_path_dirs: leadsPath("mock_path_dirs", "uname"),
  record_cli: leadsPath("record_cli", "whoami"),
  simulation,
  simulator_model: simulatorModel,
  "shell commands": shellCommands,
  "failed commands": failedCommands,
  "instruction files": instructionFiles,
  ...Object.fromEntries(Object.keys(toolRows).map((name) => [name, reported(name)])),
};
