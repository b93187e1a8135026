import { strip } from "../../base/python.ts";
import { closest, didYouMean, withArticle } from "../../base/words.ts";
import { NULL } from "../../yaml/scalars.ts";
import type { Checker } from "../schema/checker.ts";
import {
  anything,
  defaulted,
  dictionary,
  either,
  type FieldTable,
  list,
  type ModelOptions,
  model,
  optional,
  required,
  union,
  type ValuesOf,
} from "../schema/describe.ts";
import { boolean, oneOf, text } from "../schema/scalars.ts";
import type { Infer, ModelShape, ScalarShape, Type, UnionShape } from "../schema/shapes.ts";
import type { Setting } from "../setting.ts";
import { ignorePatterns, positive, texts } from "./common.ts";

/** The options of claude-agent-sdk 0.2.205 that coder-eval passes on. The installed SDK decides, not the release. */
// biome-ignore format: a table
export const CLAUDE_SDK_OPTIONS = [
  "ask_when_auto_mode_cannot_check", "betas", "client_app", "effort", "enable_file_checkpointing", "fallback_model",
  "forward_subagent_text", "include_hook_events", "load_timeout_ms", "max_buffer_size", "max_thinking_tokens",
  "output_format", "resume_drops_turn", "resume_session_at", "strict_mcp_config", "thinking", "user",
  "verbatim_prompts", "wait_for_background_agents",
];

const blankIsNull: Type<string, ScalarShape> = {
  ...text,
  normalize: (value: string) => (strip(value) === "" ? NULL : { type: "string", value }),
};
const SYSTEM_PROMPT_DOC = "Standing instructions for the agent, apart from the task's prompt.";

const plugin = model("a plugin", {
  type: required(oneOf("local"), "Where the plugin comes from. Only a folder is supported."),
  path: required(text, "The plugin's folder. `$VAR` expands; a relative path starts where coder-eval is started.", {
    role: "folder",
  }),
});

const shared = {
  model: optional(
    text,
    "The model that the harness is asked for. It is sent unchanged; `null` leaves the choice to the harness.",
  ),
  permission_mode: defaulted(
    oneOf("default", "acceptEdits", "plan", "bypassPermissions"),
    "acceptEdits",
    "How much the agent may do without asking.",
  ),
  allowed_tools: optional(
    texts,
    "Tools to allow. The list replaces an inherited one. On claude-code it only pre-approves them and hides nothing.",
    { role: "tool" },
  ),
  disallowed_tools: optional(texts, "Tools to take away from the agent. The list replaces an inherited one.", {
    role: "tool",
  }),
  plugins: optional(list(plugin), "Folders of skills to load. The list replaces an inherited one."),
  system_prompt: [
    optional(text, SYSTEM_PROMPT_DOC, { until: "0.9.6" }),
    optional(blankIsNull, SYSTEM_PROMPT_DOC, { since: "0.10.1" }),
  ],
  system_prompt_file: optional(text, "A file that holds the system prompt, relative to the YAML file that names it.", {
    role: "file",
  }),
  context_window: optional(positive, "The context size, in tokens, at which the harness compacts its history.", {
    since: "0.12.13",
  }),
  ignore_patterns: ignorePatterns(
    "Names to leave out of the copy that an agent_judge sees. Nothing reads it on a task's own agent.",
  ),
};

type Shared = ValuesOf<typeof shared> & { type: string | null };

interface HarnessOptions<T> extends ModelOptions<T> {
  readonly contextWindow?: readonly [number, number];
}

function harness<F extends FieldTable>(
  name: string,
  own: F,
  { contextWindow, check, ...options }: HarnessOptions<ValuesOf<typeof shared & F>>,
): Type<ValuesOf<typeof shared & F>, ModelShape> {
  return model(
    `${withArticle(name)} agent`,
    { ...shared, ...own },
    {
      ...options,
      exclusive: ["system_prompt", "system_prompt_file"],
      check(agent, checker) {
        const common = agent as Setting<unknown> as Setting<Shared>;
        checkPrompts(common, checker);
        checkContextWindow(common.get("context_window"), name, contextWindow, checker);
        check?.(agent, checker);
      },
    },
  );
}

function checkPrompts(agent: Setting<ValuesOf<typeof shared>>, checker: Checker): void {
  checker.atMostOne(agent.get("system_prompt"), agent.get("system_prompt_file"));
}

function checkContextWindow(
  window: Setting<number | null>,
  name: string,
  range: readonly [number, number] | undefined,
  checker: Checker,
): void {
  const { value, origin } = window;
  if (!value || (range && range[0] <= value && value <= range[1])) return;
  const size = range && (range[1] === Infinity ? `at least ${range[0]}` : `${range[0]} to ${range[1]}`);
  const message = size ? `cannot take a context_window of ${value}, only ${size}.` : "cannot take a context_window.";
  checker.report({ kind: "harness-rejects-field", at: origin, harness: name, message });
}

function checkSdkOptions(
  options: Setting<Record<string, unknown>>,
  name: string,
  known: readonly string[],
  checker: Checker,
): void {
  for (const [key, { origin }] of options.entries()) {
    if (known.includes(key)) continue;
    const message = `${name} does not let sdk_options set ${key}.${didYouMean(key, known)}`;
    checker.report({ kind: "unknown-key", at: origin, message, suggestion: closest(key, known), isUnknownName: true });
  }
}

const freeMapping = dictionary(anything);

const claudeCode = harness(
  "claude-code",
  {
    system_prompt_mode: defaulted(
      oneOf("append", "replace"),
      "append",
      "Whether the system prompt is added to Claude Code's own or takes its place.",
      { since: "0.10.1" },
    ),
    claude_settings: optional(
      either(freeMapping, text),
      "Claude Code settings, as a mapping or as the path of a settings file.",
    ),
    sdk_options: defaulted(
      freeMapping,
      {},
      "Options handed to the Claude Agent SDK, other than those that coder-eval sets itself.",
    ),
    setting_sources: optional(
      list(oneOf("user", "project", "local")),
      "Which Claude Code settings files are read. Unset means `project`.",
    ),
  },
  {
    doc: "Anthropic's Claude Code.",
    contextWindow: [100_000, 1_000_000],
    check(agent, checker) {
      checkSdkOptions(agent.get("sdk_options"), "claude-code", CLAUDE_SDK_OPTIONS, checker);
      const mode = agent.get("system_prompt_mode");
      if (
        mode.value === "replace" &&
        agent.get("system_prompt").value === null &&
        agent.get("system_prompt_file").value === null
      ) {
        checker.conflict(
          mode,
          "system_prompt_mode: replace needs a system prompt that is not empty, in the same agent block.",
        );
      }
      const compaction = agent.get("claude_settings").child("autoCompactWindow");
      if (agent.get("context_window").isSet && compaction.origin.node) {
        checker.conflict(
          agent.get("context_window"),
          "context_window and autoCompactWindow set the same thing. Keep one.",
          compaction,
        );
      }
    },
  },
);

const delegate = harness(
  "delegate",
  {
    effort: optional(text, "How hard the model reasons.", {
      until: "0.12.11",
      successor: "Write it as sdk_options.effort.",
    }),
    sdk_options: defaulted(freeMapping, {}, "Options for the delegate host. It takes only `effort`.", {
      since: "0.12.12",
    }),
    project_id: optional(text, "The delegate project to work in."),
    session_id: optional(text, "A delegate session to continue."),
    enable_computer_use: defaulted(boolean, false, "Lets the agent operate a desktop."),
  },
  {
    doc: "UiPath's Delegate agent.",
    range: { since: "0.12.5" },
    check(agent, checker) {
      checkSdkOptions(agent.get("sdk_options"), "delegate", ["effort"], checker);
      const effort = agent.get("sdk_options").children?.get("effort");
      if (effort?.value !== undefined && effort.datum?.type !== "string")
        checker.invalid(effort, "effort must be text.");
    },
  },
);

const THINKING_DOC = "How much the model reasons before it answers.";

const harnesses = {
  "claude-code": claudeCode,
  codex: harness("codex", {}, { doc: "OpenAI's Codex.", contextWindow: [32_768, Infinity] }),
  antigravity: harness(
    "antigravity",
    { thinking_level: defaulted(oneOf("minimal", "low", "medium", "high"), "medium", THINKING_DOC) },
    { doc: "Google's Antigravity." },
  ),
  opencode: harness(
    "opencode",
    {
      variant: optional(text, "The provider's variant of the model, such as a reasoning effort."),
      pure: defaulted(boolean, true, "Starts OpenCode without the host's own plugins."),
      require_token_telemetry: defaulted(boolean, true, "Fails a turn that reports no token counts."),
    },
    { doc: "The OpenCode command line.", range: { since: "0.11.5" } },
  ),
  pi: harness(
    "pi",
    {
      thinking_level: defaulted(
        oneOf("off", "minimal", "low", "medium", "high", "xhigh", "max"),
        "medium",
        THINKING_DOC,
      ),
    },
    { doc: "The pi command line.", range: { since: "0.12.0" } },
  ),
  delegate,
  none: harness("none", {}, { doc: "No agent: only hooks and criteria run." }),
};

export type BuiltInHarness = keyof typeof harnesses;

/** An agent_judge's agent: `type` is required, and plugins add none. */
export const builtInAgent = union("harness", harnesses, {
  template: model("agent", shared, { check: checkPrompts }),
});

export const untypedAgent = model(
  "an agent without a type",
  { type: optional(text, "The harness that runs the task. `--type` overrides it."), ...shared },
  { check: checkPrompts },
);

export type Agent = Infer<typeof builtInAgent> | Shared;

export const agent: Type<Agent, UnionShape> = { ...builtInAgent, untagged: untypedAgent };
