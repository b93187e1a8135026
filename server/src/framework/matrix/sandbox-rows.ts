import { addedIn, faked, type MatrixRow, NO_AGENT, on, read, real } from "./cells.ts";

export interface DockerData {
  readonly missingFromStockImage: boolean;
}

export interface SimulatorData {
  /** The variable that picks the simulated user's model. */
  readonly swappedBy: string;
}

const LEADS_PATH = { state: "honored", note: "First on the agent's PATH.", evidence: real("start") } as const;
const IN_IMAGE = {
  state: "honored",
  note: "The stock image has this harness.",
  evidence: read("docker/Dockerfile"),
} as const;
const notInImage = [
  { ...IN_IMAGE, state: "partial", missingFromStockImage: true, note: "The stock image lacks this harness." },
] as const;

const docker: MatrixRow<DockerData> = {
  ...on<DockerData>(["claude-code", "codex", "antigravity", "pi"], IN_IMAGE),
  opencode: notInImage,
  delegate: notInImage,
  none: [{ ...NO_AGENT[0], evidence: read("isolation/docker_runner.py") }],
};

const NO_DIALOG = [
  { state: "rejected", note: "There is no agent to talk to.", evidence: faked("models/tasks.py::check_none_agent") },
] as const;

export const sandboxRows = {
  docker,
  mock_path_dirs: {
    ...on(["claude-code", "antigravity", "opencode", "pi", "delegate"], LEADS_PATH),
    codex: [
      { state: "partial", note: "First on PATH, until a login shell reorders it.", evidence: faked("start") },
      { ...LEADS_PATH, since: "0.8.7", evidence: real("_setup_login_shell_home") },
    ],
    none: NO_AGENT,
  } satisfies MatrixRow,
  record_cli: addedIn(
    "0.9.6",
    "models/sandbox.py::SandboxConfig",
    ["claude-code", "codex", "antigravity", "opencode", "pi", "delegate"],
    LEADS_PATH,
  ),
  simulation: {
    ...on(["claude-code", "codex", "antigravity", "opencode", "pi", "delegate"], {
      state: "honored",
      note: "The simulated user is always Claude Code.",
      evidence: real("simulation/user_simulator.py::__init__"),
    }),
    none: NO_DIALOG,
  } satisfies MatrixRow,
  simulator_model: {
    ...on<SimulatorData>(
      ["claude-code", "codex", "antigravity", "opencode", "pi", "delegate"],
      {
        state: "partial",
        swappedBy: "BEDROCK_MODEL",
        note: "Cannot be pinned: the CLI's default, or BEDROCK_MODEL.",
        evidence: faked("simulation/user_simulator.py::__init__"),
      },
      {
        since: "0.10.1",
        state: "honored",
        note: "Set by simulation.model.",
        evidence: real("simulation/user_simulator.py::_resolve_model"),
      },
    ),
    none: NO_DIALOG,
  } as MatrixRow<SimulatorData>,
};
