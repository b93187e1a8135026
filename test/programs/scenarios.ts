// The runs that the probes read. A run takes seconds, so each carries as many settings as can be told apart in it.
import { during } from "../../server/src/base/release.ts";
import { absolute, PLUGIN_FILES, pluginsAt, skillText } from "../probes/plugins.ts";
import { DONE, edit, insisting, oneByOne, PERSONA, read, shell, skill, starting, together, write } from "./script.ts";

export const SYSTEM_PROMPT = "Never edit the tests.";
export const INSTRUCTIONS = { "CLAUDE.md": "Words for Claude.", "AGENTS.md": "Words for agents." };
export const SIMULATOR_MODEL = "claude-haiku-4-5";
export const PLUGINS = ["plain", "second", "manifested", "bare", "zz-single"];

const SEED = { "seed.txt": "seed\n" };
const only = (file) => starting({ [file]: INSTRUCTIONS[file] });

/** No permission mode approves this command by itself. */
const UNAPPROVED = shell("sh -c 'echo ran > unapproved.txt'");

/** A step for each kind of work. Codex ends its turn at a search, so that comes last. */
const WORK = [
  shell("echo failing; exit 3"),
  read("seed.txt"),
  write("new.txt"),
  edit("seed.txt", "seed", "grown"),
  skill("plain", "zz-nested", absolute("plain/skills/zz-nested/SKILL.md")),
  shell("env > env.txt; command -v uname > uname.txt; command -v whoami > whoami.txt"),
  ...["Glob", "Grep", "WebFetch", "TodoWrite", "AskUserQuestion", "Agent", "WebSearch"].map((work) => ({ work })),
];

/** The keys that only some harnesses have. */
function ownOptions(harness, release) {
  const window = during(release, { since: "0.12.13" }) && { context_window: 200_000 };
  return {
    "claude-code": {
      // Without the first, WebFetch would ask its vendor about the scripted model's address.
      claude_settings: { skipWebFetchPreflight: true, env: { FROM_SETTINGS: "yes" } },
      sdk_options: { effort: "low" },
      ...window,
    },
    codex: window,
    antigravity: { thinking_level: "low" },
    opencode: { variant: "thorough", pure: false },
    pi: { thinking_level: "low" },
  }[harness];
}

/** Every tool, plugins of every shape, both instruction files, stand-in commands and the harness's own keys. */
export const work = (harness, release) => ({
  task: {
    agent: {
      allowed_tools: ["Task", ...WORK.map((step) => step.work)],
      plugins: pluginsAt(...PLUGINS.map(absolute), "relative"),
      ignore_patterns: ["seed.txt"],
      ...ownOptions(harness, release),
    },
    sandbox: {
      ...starting({ ...SEED, ...INSTRUCTIONS, "mocks/uname": "#!/bin/sh\n" }),
      mock_path_dirs: ["mocks"],
      ...(during(release, { since: "0.9.6" }) && { record_cli: [{ tool: "whoami" }] }),
    },
  },
  files: PLUGIN_FILES,
  env: { CODEX_MODEL: "from-variable", ANTIGRAVITY_MODEL: "from-variable" },
  replies: [...oneByOne(...WORK), DONE],
});

export const underGpt = {
  task: { agent: { model: "compatible/gpt-5.5" }, sandbox: starting(SEED) },
  replies: [...oneByOne(...WORK.slice(1, 4)), DONE],
};

const echoes = (count) => Array.from({ length: count }, (_, index) => shell(`echo ${index}`));

/** Twelve calls in one reply under a cap of 2. */
export const batch = {
  task: {
    agent: { system_prompt: SYSTEM_PROMPT },
    run_limits: { max_turns: 2, expected_turns: 11 },
    sandbox: only("CLAUDE.md"),
  },
  replies: [together(...echoes(12)), DONE],
};

/** One call in each of five replies under a cap of 2. */
export const serial = {
  task: { agent: { system_prompt_file: "prompt.md" }, run_limits: { max_turns: 2 }, sandbox: only("AGENTS.md") },
  files: { "prompt.md": SYSTEM_PROMPT },
  replies: [...oneByOne(...echoes(5)), DONE],
};

const UNPRICED = { "claude-code": "claude-unlisted", codex: "gpt-unlisted", antigravity: "gemini-unlisted" };

/** As many calls as the cap, by a model that is not on coder-eval's rate card. */
export const exactly = (harness) => ({
  task: {
    agent: harness in UNPRICED ? { model: UNPRICED[harness] } : {},
    run_limits: { max_turns: 2, max_usd: 0.000001 },
  },
  replies: [together(...echoes(2)), DONE],
});

const SCOPED = "Bash(touch:*)";

export const allowList = {
  task: {
    agent: { allowed_tools: ["WebFetch", SCOPED] },
    run_limits: { max_input_tokens: 1, count_cached_input: true, count_cache_creation: true },
  },
  replies: [...oneByOne(UNAPPROVED, shell("touch touched.txt"), write("new.txt"), { work: "Glob" }), DONE],
};

/** What runs in a mode though the list leaves it out. */
export const unlisted = (mode) => ({
  task: {
    agent: { permission_mode: mode, allowed_tools: ["WebFetch"], plugins: pluginsAt(absolute("kit")) },
    sandbox: starting(SEED),
  },
  files: {
    "kit/skills/zz-plain/SKILL.md": skillText("plain"),
    "kit/skills/zz-tooled/SKILL.md": skillText("tooled", "allowed-tools: Bash\n"),
  },
  replies: [
    ...oneByOne(shell("echo hi"), ...WORK.slice(1, 4), skill("kit", "zz-plain"), { work: "Agent" }),
    together(skill("kit", "zz-tooled")),
    DONE,
  ],
});

export const denyList = {
  task: { agent: { disallowed_tools: ["Write", SCOPED] }, run_limits: { max_total_tokens: 1 } },
  replies: [...oneByOne(shell("touch touched.txt"), insisting(write("new.txt"))), DONE],
};

/** A write in a mode, with the inherited allow list. */
export const writing = (mode) => ({
  task: { agent: { permission_mode: mode }, run_limits: { max_usd: 0.000001 } },
  replies: [together(write("new.txt")), DONE],
});

/** A write under `bypassPermissions` by root. coder-eval waits between its attempts at a program that refuses to start. */
export const bypassingAsRoot = (env) => ({
  task: { agent: { permission_mode: "bypassPermissions" } },
  replies: [together(write("new.txt")), DONE],
  env,
  asRoot: true,
  waits: true,
});

const STOPS = { type: "command_executed", description: "Armed.", tool_name: "Bash", stop_early: { on_pass: "stop" } };

/** A write under `default` with no allow list. The command after it passes one armed criterion and fails the other. */
export const stopping = {
  task: {
    agent: { permission_mode: "default", allowed_tools: null },
    run_limits: { stop_early_gate_threshold: 0.4 },
    success_criteria: [STOPS, { ...STOPS, min_count: 0, max_count: 0 }],
  },
  replies: [...oneByOne(write("new.txt"), ...echoes(5)), DONE],
};

/** Two exchanges under `acceptEdits` with no allow list. */
export const dialog = {
  task: {
    agent: { allowed_tools: null },
    simulation: { enabled: true, persona: PERSONA, goal: "Get it done.", max_turns: 2, model: SIMULATOR_MODEL },
  },
  env: { BEDROCK_MODEL: "from-variable" },
  replies: [together(UNAPPROVED), DONE, DONE],
};

/** The search tools, which the inherited list allows, and the environment as it is without the harness's own keys. */
export const searching = {
  task: { run_limits: { max_output_tokens: 1 }, sandbox: starting(SEED) },
  replies: [...oneByOne(shell("env > env.txt"), { work: "Glob" }, { work: "Grep" }), DONE],
};

export const stripped = {
  task: {
    agent: { system_prompt: SYSTEM_PROMPT, system_prompt_mode: "replace", setting_sources: [] },
    sandbox: only("CLAUDE.md"),
  },
};

export const unmetered = (isRequired) => ({
  task: { agent: { model: "compatible/gpt-5.5", require_token_telemetry: isRequired } },
  replies: Array(5).fill({ ...DONE, unmetered: true }),
  waits: isRequired,
});

export const hanging = (limits) => ({
  task: { run_limits: limits },
  replies: [{ ...DONE, seconds: 600 }],
  waits: true,
});
