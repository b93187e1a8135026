// The names under which criteria see tool calls. `silent` means that no tool of the harness is reported so.
import { type Cell, faked, type History, type MatrixRow, NO_AGENT, read, real } from "./cells.ts";

export interface ToolData {
  /** The name under which the same work is reported instead. */
  readonly reportedAs: string;
  /** What a call is recorded with, for the tools that work on a file or a skill. */
  readonly parameters: readonly string[];
  /** A skill is recorded as `plugin:name`. */
  readonly namesPlugin: boolean;
  /** The tool is offered only if `allowed_tools` lists it, or the shell is denied. */
  readonly onlyIfListed: boolean;
  /** What takes the cell's place under a model that is given a patch tool in place of the file tools. */
  readonly withPatchTool: Pick<Cell<Omit<ToolData, "withPatchTool">>, "state" | "note" | "reportedAs" | "parameters">;
}

export const PATCH_TOOL_MODELS = /\bgpt-[5-9]/;

export const TODO_TOOLS = ["TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskList", "TaskGet"];

/** Claude Code's further tools, which no other harness has under any name. */
// biome-ignore format: a table
export const CLAUDE_CODE_TOOLS = [
  "CronCreate", "CronDelete", "CronList", "EnterWorktree", "ExitWorktree", "ListAgents", "Monitor", "NotebookEdit",
  "ReportFindings", "ScheduleWakeup", "SendMessage", "TaskStop", "Workflow",
];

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

function reported(agent: Agent, more?: Partial<Omit<Cell<ToolData>, "since">>): Tool {
  const note = `Reported under this name${more?.parameters ? `, with ${more.parameters.join(", ")}` : ""}.`;
  return [{ state: "honored", evidence: real(SEAMS[agent]), ...more, note: `${note} ${more?.note ?? ""}`.trim() }];
}

function never(agent: Agent, reportedAs?: string, grade = real): Tool {
  const note = reportedAs ? `Reported as ${reportedAs}.` : "No such tool.";
  return [{ state: "silent", reportedAs, note, evidence: grade(SEAMS[agent]) }];
}

/** `reporters` report the work under the row's own name. */
function tool(reporters: readonly Agent[], others: MatrixRow<ToolData> = {}): MatrixRow<ToolData> {
  return {
    ...Object.fromEntries(reporters.map((agent) => [agent, reported(agent)])),
    delegate: [{ state: "unknown", note: "The host's own names pass through.", evidence: read(SEAMS.delegate) }],
    none: NO_AGENT,
    ...others,
  };
}

const IN_THE_SHELL = { ...never("antigravity", "Bash")[0], note: "Off even when listed; the shell does the work." };

const search = tool(["opencode"], {
  "claude-code": reported("claude-code", {
    onlyIfListed: true,
    note: "Offered only if allowed_tools lists it, or Bash is denied.",
  }),
  codex: never("codex", "Bash"),
  antigravity: [
    reported("antigravity")[0],
    { ...IN_THE_SHELL, since: "0.12.7" },
    {
      ...reported("antigravity", { onlyIfListed: true, note: "Offered only if allowed_tools lists it." })[0],
      since: "0.12.10",
    },
    { ...IN_THE_SHELL, since: "0.12.11", evidence: real("_tool_capabilities") },
  ],
  pi: never("pi", "Bash"),
});

export const toolRows = {
  Bash: tool(["claude-code", "codex", "antigravity", "opencode", "pi"]),
  Read: tool([], {
    "claude-code": reported("claude-code", { parameters: ["file_path"] }),
    codex: never("codex", "Bash"),
    antigravity: reported("antigravity", { parameters: ["file_path", "start_line", "end_line"] }),
    opencode: reported("opencode", { parameters: ["file_path"] }),
    pi: reported("pi", { parameters: ["file_path"] }),
  }),
  Write: tool([], {
    "claude-code": reported("claude-code", { parameters: ["file_path", "content"] }),
    codex: reported("codex", { parameters: ["paths"] }),
    antigravity: never("antigravity", "Edit"),
    opencode: reported("opencode", {
      parameters: ["file_path", "content"],
      note: "Under a GPT model, with patchText.",
      withPatchTool: { state: "honored", parameters: ["patchText"], note: "Reported with patchText." },
    }),
    pi: reported("pi", { parameters: ["file_path", "content"] }),
  }),
  Edit: tool([], {
    "claude-code": reported("claude-code", { parameters: ["file_path", "old_string", "new_string", "replace_all"] }),
    codex: never("codex", "Write"),
    antigravity: reported("antigravity", { parameters: ["file_path"] }),
    opencode: reported("opencode", {
      parameters: ["file_path", "old_string", "new_string"],
      note: "Under a GPT model, as Write.",
      withPatchTool: { state: "silent", reportedAs: "Write", note: "Reported as Write under a GPT model." },
    }),
    pi: reported("pi", { parameters: ["file_path", "edits"] }),
  }),
  Glob: search,
  Grep: search,
  Skill: tool([], {
    "claude-code": reported("claude-code", { parameters: ["skill"], namesPlugin: true, note: "That is plugin:name." }),
    codex: never("codex"),
    antigravity: never("antigravity"),
    opencode: reported("opencode", { parameters: ["skill"] }),
    pi: never("pi"),
    delegate: [never("delegate", "LoadSkill")[0], { ...reported("delegate")[0], since: "0.12.12" }],
  }),
  WebFetch: tool(["claude-code", "opencode"], {
    codex: never("codex"),
    antigravity: never("antigravity", "read_url_content"),
    pi: never("pi"),
  }),
  WebSearch: tool(["claude-code", "codex", "antigravity"], {
    // OpenCode offers it with its own provider only, which the scripted model cannot stand in for.
    opencode: never("opencode", "websearch", faked),
    pi: never("pi"),
  }),
  Agent: tool(["claude-code", "codex", "opencode"], { antigravity: never("antigravity", "Task"), pi: never("pi") }),
  Task: tool(["antigravity"], {
    "claude-code": never("claude-code", "Agent"),
    codex: never("codex", "Agent"),
    opencode: never("opencode", "Agent"),
    pi: never("pi"),
  }),
  AskUserQuestion: tool([], {
    "claude-code": [{ ...never("claude-code")[0], note: "Not offered, even when listed." }],
    codex: never("codex"),
    antigravity: [
      never("antigravity", "AskUser", faked)[0],
      { since: "0.12.11", state: "silent", note: "Off even when listed.", evidence: real("_tool_capabilities") },
    ],
    opencode: never("opencode"),
    pi: never("pi"),
  }),
  TodoWrite: tool(["opencode"], {
    "claude-code": never("claude-code", "TaskCreate"),
    codex: never("codex"),
    antigravity: never("antigravity"),
    pi: never("pi"),
  }),
};
