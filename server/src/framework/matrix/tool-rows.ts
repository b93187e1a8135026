import { type History, type MatrixRow, NO_AGENT, ran, read } from "./cells.ts";

// The names under which criteria see tool calls. `silent` means that no tool of the harness is reported so.

export interface ToolData {
  /** The name under which the same work is reported instead. */
  readonly reportedAs: string;
}

export const TODO_TOOLS = ["TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet"];

type Tool = History<ToolData>;

const SEAMS = {
  "claude-code": "on_assistant_message",
  codex: "_tool_name",
  antigravity: "_handle_tool_call",
  opencode: "on_tool_use",
  pi: "on_tool_execution_start",
  delegate: "_handle_tool_call",
} as const;

type Agent = keyof typeof SEAMS;

const reported = (agent: Agent) =>
  ({ state: "honored", note: "Reported under this name.", evidence: ran(SEAMS[agent]) }) as const;

function never(agent: Agent, reportedAs?: string): Tool {
  return [
    {
      state: "silent",
      reportedAs,
      note: reportedAs ? `Reported as ${reportedAs}.` : "No such tool.",
      evidence: ran(SEAMS[agent]),
    },
  ];
}

const offOnPi: Tool = [
  { state: "unknown", note: "The adapter maps it, but pi does not offer it by default.", evidence: read(SEAMS.pi) },
];

/** `reporters` report the work under the row's own name. */
function tool(reporters: readonly Agent[], others: MatrixRow<ToolData> = {}): MatrixRow<ToolData> {
  return {
    ...Object.fromEntries(reporters.map((agent) => [agent, [reported(agent)]])),
    delegate: [{ state: "unknown", note: "The host's own names pass through.", evidence: read(SEAMS.delegate) }],
    none: NO_AGENT,
    ...others,
  };
}

const search = tool(["claude-code", "opencode"], {
  codex: never("codex", "Bash"),
  antigravity: [
    reported("antigravity"),
    { since: "0.12.7", state: "unknown", note: "Off by the SDK's default.", evidence: read("start") },
    { since: "0.12.10", state: "honored", note: "On if allowed_tools lists it.", evidence: ran("_tool_capabilities") },
    {
      since: "0.12.11",
      state: "silent",
      reportedAs: "Bash",
      note: "Off even when listed; the shell does the work.",
      evidence: ran("_tool_capabilities"),
    },
  ],
  pi: offOnPi,
});

const eitherName: Tool = [
  { state: "unknown", note: "Agent or Task, whichever the CLI emits.", evidence: read(SEAMS["claude-code"]) },
];

export const toolRows = {
  Bash: tool(["claude-code", "codex", "antigravity", "opencode", "pi"]),
  Read: tool(["claude-code", "antigravity", "opencode", "pi"], { codex: never("codex", "Bash") }),
  Write: tool(["claude-code", "codex", "antigravity", "opencode", "pi"]),
  Edit: tool(["claude-code", "antigravity", "opencode", "pi"], { codex: never("codex", "Write") }),
  Glob: search,
  Grep: search,
  Skill: tool(["claude-code", "opencode"], {
    codex: never("codex"),
    antigravity: never("antigravity"),
    pi: never("pi"),
    delegate: [never("delegate", "LoadSkill")[0], { ...reported("delegate"), since: "0.12.12" }],
  }),
  WebFetch: tool(["claude-code", "opencode"], {
    codex: never("codex"),
    antigravity: never("antigravity", "read_url_content"),
    pi: offOnPi,
  }),
  WebSearch: tool(["claude-code", "codex", "antigravity"], {
    opencode: never("opencode", "websearch"),
    pi: never("pi"),
  }),
  Agent: tool(["codex", "opencode"], {
    "claude-code": eitherName,
    antigravity: never("antigravity", "Task"),
    pi: offOnPi,
  }),
  Task: tool(["antigravity"], {
    "claude-code": eitherName,
    codex: never("codex", "Agent"),
    opencode: never("opencode", "Agent"),
    pi: offOnPi,
  }),
  AskUserQuestion: tool(["claude-code"], {
    codex: never("codex"),
    antigravity: [
      never("antigravity", "AskUser")[0],
      { since: "0.12.11", state: "silent", note: "Off even when listed.", evidence: ran("_tool_capabilities") },
    ],
    opencode: never("opencode"),
    pi: never("pi"),
  }),
  TodoWrite: tool(["claude-code", "opencode"], {
    codex: never("codex"),
    antigravity: never("antigravity"),
    pi: offOnPi,
  }),
};
