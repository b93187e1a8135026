import {
  type Cell,
  faked,
  type History,
  isIgnored,
  type MatrixRow,
  NO_AGENT,
  on,
  onlyOn,
  REFUSED,
  real,
} from "./cells.ts";
import { plugins } from "./plugin-row.ts";

const VENDORS = {
  anthropic: /claude|anthropic|^(?:sonnet|opus|haiku)\b/i,
  openai: /gpt-|codex|openai|^o\d/i,
  google: /gemini/i,
};

export type Vendor = keyof typeof VENDORS;

export function vendorOf(model: string): Vendor | undefined {
  return (Object.keys(VENDORS) as Vendor[]).find((vendor) => VENDORS[vendor].test(model));
}

export interface ModelData {
  /** The only vendor whose models the harness can run. */
  readonly vendor: Vendor;
  /** It documents `provider/model`, so the packaged bare id does not fit. */
  readonly needsProvider: boolean;
}

const model: MatrixRow<ModelData> = {
  "claude-code": [
    { state: "honored", vendor: "anthropic", note: "Sent as --model.", evidence: real("_resolve_effective_model") },
  ],
  codex: [
    {
      state: "honored",
      vendor: "openai",
      note: "Sent unchanged; it beats CODEX_MODEL.",
      evidence: real("_effective_model"),
    },
  ],
  antigravity: [
    {
      state: "honored",
      vendor: "google",
      note: "Sent unchanged; it beats ANTIGRAVITY_MODEL.",
      evidence: real("_effective_model"),
    },
  ],
  opencode: [
    {
      state: "honored",
      needsProvider: true,
      note: "Sent as -m, which expects provider/model.",
      evidence: real("_build_argv"),
    },
  ],
  pi: [
    { state: "honored", note: "Sent as --model; pi finds the provider of a bare id.", evidence: real("_build_argv") },
  ],
  delegate: [{ state: "honored", note: "Sent unchanged to the backend.", evidence: faked("_build_init_options") }],
  none: NO_AGENT,
};

export interface PromptData {
  /** What it does to the harness's built-in prompt. */
  readonly builtIn: "adds" | "replaces";
}

const LOGGED_ONLY = [
  { state: "warned", note: "Dropped, with a warning in the log.", evidence: real("start") },
] as const;
const NEVER_READ = [{ state: "silent", note: "Never read.", evidence: real("start") }] as const;

const systemPrompt: MatrixRow<PromptData> = {
  "claude-code": [
    {
      state: "partial",
      builtIn: "replaces",
      note: "Replaces the built-in prompt, which is left out even without it.",
      evidence: real("_build_claude_query"),
    },
    {
      since: "0.10.1",
      state: "honored",
      builtIn: "adds",
      note: "Added to the built-in prompt.",
      evidence: real("_resolve_system_prompt"),
    },
  ],
  codex: [
    { state: "silent", note: "Never read.", evidence: real("_build_thread_options") },
    {
      since: "0.10.1",
      state: "honored",
      builtIn: "adds",
      note: "Sent as developer instructions.",
      evidence: real("_build_thread_options"),
    },
  ],
  antigravity: [{ state: "honored", builtIn: "adds", note: "Sent as system instructions.", evidence: real("start") }],
  opencode: LOGGED_ONLY,
  pi: [{ state: "honored", builtIn: "adds", note: "Added to the built-in prompt.", evidence: real("_build_argv") }],
  delegate: LOGGED_ONLY,
  none: NO_AGENT,
};

export interface ToolListData {
  /** The only names that it recognizes. */
  readonly understands: readonly string[];
  /** Those of them whose tool is off even when it is allowed. */
  readonly staysOff: readonly string[];
  /** The list approves tools in advance and takes none away. */
  readonly onlyPreApproves: boolean;
  /** By permission mode, the tools that run though the list leaves them out. Bash then runs some commands only. */
  readonly runsUnlisted: Readonly<Record<string, readonly string[]>>;
  /** A skill whose front matter has `allowed-tools` loads only if `Skill` is listed. Any other loads anyway. */
  readonly asksForSkillsWithTools: boolean;
  /** A call of a denied tool is in the record, and so trips a guard. */
  readonly recordsRefusedCalls: boolean;
}

// biome-ignore format: a table
const ANTIGRAVITY_NAMES = [
  "Bash", "Read", "Write", "Edit", "MultiEdit", "Glob", "Grep", "LS", "Task", "WebSearch", "WebFetch",
  "AskUserQuestion", "run_command", "view_file", "create_file", "edit_file", "find_file", "search_directory",
  "list_directory", "start_subagent", "search_web", "read_url_content", "ask_question", "generate_image",
];

const KNOWN_NAMES_ONLY = {
  state: "partial",
  understands: ANTIGRAVITY_NAMES,
  note: "Enforced for the names that it knows; others are dropped.",
  evidence: real("_tool_capabilities"),
} as const;
const antigravityList: History<ToolListData> = [NEVER_READ[0], { ...KNOWN_NAMES_ONLY, since: "0.12.10" }];

const allowedTools: MatrixRow<ToolListData> = {
  "claude-code": [
    {
      state: "partial",
      onlyPreApproves: true,
      runsUnlisted: {
        default: ["Bash", "Read", "Skill", "Agent"],
        acceptEdits: ["Bash", "Read", "Write", "Edit", "Skill", "Agent"],
        bypassPermissions: ["Bash", "Read", "Write", "Edit", "Skill", "Agent"],
      },
      asksForSkillsWithTools: true,
      note: "Pre-approves these tools. Reads, skills, sub-agents, simple commands and, under acceptEdits, writes need no approval.",
      evidence: real("_build_claude_query"),
    },
  ],
  codex: [
    {
      state: "silent",
      note: "Sent under a config key that Codex does not have.",
      evidence: real("_build_thread_options"),
    },
  ],
  antigravity: [
    ...antigravityList,
    {
      ...KNOWN_NAMES_ONLY,
      since: "0.12.11",
      staysOff: "Glob Grep LS AskUserQuestion find_file search_directory list_directory ask_question".split(" "),
      note: "Enforced for the names that it knows. Glob, Grep, LS and AskUserQuestion stay off even when listed.",
    },
  ],
  opencode: LOGGED_ONLY,
  pi: LOGGED_ONLY,
  delegate: LOGGED_ONLY,
  none: NO_AGENT,
};

const disallowedTools: MatrixRow<ToolListData> = {
  ...allowedTools,
  antigravity: antigravityList,
  "claude-code": [
    {
      state: "honored",
      recordsRefusedCalls: true,
      note: "Enforced; ToolSearch is always added. A refused call is recorded.",
      evidence: real("_build_claude_query"),
    },
  ],
  codex: [
    {
      state: "warned",
      note: "Sent under a config key that Codex does not have.",
      evidence: real("_build_thread_options"),
    },
  ],
};

export interface PermissionData {
  /** The modes that make a difference. Under any other the agent has full access. */
  readonly applies: readonly string[];
  readonly lostUnderDocker: boolean;
  /** The modes that hold back only the tools that `allowed_tools` leaves out. */
  readonly yieldsToAllowList: readonly string[];
  /** The program refuses `bypassPermissions` to root, unless this variable is 1. */
  readonly bypassAsRootNeeds: string;
}

/** Whether the agent gets the access that this mode asks for. */
export function appliesMode(cell: Cell<PermissionData>, mode: string, isDocker: boolean): boolean {
  if (mode === "bypassPermissions") return true;
  return !isIgnored(cell) && !(isDocker && cell.lostUnderDocker) && (cell.applies?.includes(mode) ?? true);
}

const permissionMode: MatrixRow<PermissionData> = {
  "claude-code": [
    {
      state: "honored",
      yieldsToAllowList: ["default"],
      bypassAsRootNeeds: "IS_SANDBOX",
      note: "All four modes apply. default lets every tool of allowed_tools run.",
      evidence: real("_build_claude_query"),
    },
  ],
  codex: [
    {
      state: "partial",
      applies: ["plan", "default", "acceptEdits"],
      lostUnderDocker: true,
      note: "Picks the OS sandbox; under docker access is always full.",
      evidence: faked("_build_thread_options"),
    },
    { since: "0.8.7", state: "warned", note: "Full access in every mode.", evidence: real("_log_config_enforcement") },
  ],
  antigravity: NEVER_READ,
  opencode: [
    {
      state: "silent",
      note: "Full access to the sandbox in every mode. plan only refuses writes outside it.",
      evidence: real("_build_argv"),
    },
  ],
  pi: LOGGED_ONLY,
  delegate: NEVER_READ,
  none: NO_AGENT,
};

const passedOn = (where: string) => [{ state: "honored", note: "Passed on.", evidence: real(where) }] as const;
const claudeOption = passedOn("_build_claude_query");
const cliOption = passedOn("_build_argv");
const delegateOption = passedOn("_build_init_options");

export const agentRows = {
  model,
  system_prompt: systemPrompt,
  // The loader inlines the file, so an adapter cannot tell the two apart.
  system_prompt_file: systemPrompt,
  allowed_tools: allowedTools,
  disallowed_tools: disallowedTools,
  permission_mode: permissionMode,
  plugins,
  ignore_patterns: {
    ...on(["claude-code", "codex", "antigravity", "opencode", "pi", "delegate"], {
      state: "silent",
      note: "Only an agent_judge's own agent reads it.",
      evidence: real("criteria/agent_judge.py"),
    }),
    none: NO_AGENT,
  },
  system_prompt_mode: onlyOn({
    "claude-code": [REFUSED, { ...passedOn("_resolve_system_prompt")[0], since: "0.10.1" }],
  }),
  claude_settings: onlyOn({ "claude-code": claudeOption }),
  setting_sources: onlyOn({ "claude-code": claudeOption }),
  sdk_options: onlyOn({
    "claude-code": claudeOption,
    delegate: [REFUSED, { ...delegateOption[0], since: "0.12.12", note: "Takes effort only." }],
  }),
  context_window: onlyOn({
    "claude-code": [REFUSED, { ...claudeOption[0], since: "0.12.13", note: "100000 to 1000000 tokens." }],
    codex: [REFUSED, { ...passedOn("_build_thread_options")[0], since: "0.12.13", note: "At least 32768 tokens." }],
  }),
  thinking_level: onlyOn({ antigravity: passedOn("start"), pi: cliOption }),
  variant: onlyOn({ opencode: cliOption }),
  pure: onlyOn({ opencode: cliOption }),
  require_token_telemetry: onlyOn({
    opencode: [{ state: "honored", note: "Fails a turn without token counts.", evidence: real("communicate") }],
  }),
  effort: onlyOn({ delegate: [delegateOption[0], { ...REFUSED, since: "0.12.12" }] }),
  project_id: onlyOn({ delegate: delegateOption }),
  session_id: onlyOn({ delegate: delegateOption }),
  enable_computer_use: onlyOn({ delegate: delegateOption }),
};
