// How the harnesses differ in what no key of a task sets.
import { type MatrixRow, NO_AGENT, on, real } from "./cells.ts";

export interface ShellData {
  /** The command is recorded as one quoted argument after these words. */
  readonly wrapper: string;
}

export const INSTRUCTION_FILES = ["CLAUDE.md", "AGENTS.md"] as const;
export type InstructionFile = (typeof INSTRUCTION_FILES)[number];

export interface InstructionData {
  /** The first of these that the sandbox has reaches the model. */
  readonly reads: readonly InstructionFile[];
}

const shellCommands: MatrixRow<ShellData> = {
  ...on<ShellData>(["claude-code", "antigravity", "opencode", "pi"], {
    state: "honored",
    note: "Recorded as the model wrote them.",
    evidence: real("criteria/command_executed.py"),
  }),
  codex: [
    {
      state: "partial",
      wrapper: "/bin/bash -lc",
      note: "Recorded in quotes, after /bin/bash -lc.",
      evidence: real("_tool_parameters"),
    },
  ],
  none: NO_AGENT,
};

const failedCommands: MatrixRow = {
  ...on(["claude-code", "codex", "antigravity", "pi"], {
    state: "honored",
    note: "Recorded as an error, which require_success leaves out.",
    evidence: real("criteria/command_executed.py"),
  }),
  opencode: [
    { state: "silent", note: "Recorded as a success, whatever the exit status.", evidence: real("on_tool_use") },
  ],
  none: NO_AGENT,
};

const instructionFiles: MatrixRow<InstructionData> = {
  "claude-code": [
    {
      state: "honored",
      reads: ["CLAUDE.md", "AGENTS.md"],
      note: "Reads CLAUDE.md, or else AGENTS.md, unless setting_sources leaves out project.",
      evidence: real("_build_claude_query"),
    },
  ],
  codex: [{ state: "partial", reads: ["AGENTS.md"], note: "Reads AGENTS.md only.", evidence: real("start") }],
  antigravity: [{ state: "silent", note: "Reads neither CLAUDE.md nor AGENTS.md.", evidence: real("start") }],
  opencode: [
    {
      state: "honored",
      reads: ["AGENTS.md", "CLAUDE.md"],
      note: "Reads AGENTS.md, or else CLAUDE.md.",
      evidence: real("_build_argv"),
    },
  ],
  pi: [{ state: "silent", note: "Reads neither CLAUDE.md nor AGENTS.md.", evidence: real("_build_argv") }],
  none: NO_AGENT,
};

export const traitRows = {
  "shell commands": shellCommands,
  "failed commands": failedCommands,
  "instruction files": instructionFiles,
};
