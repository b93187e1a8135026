import { readdirSync, readFileSync } from "node:fs";
import { filterAsync, HONORED, ignored } from "../probes/observe.ts";
import { FLAWS, HOOK_OUTPUT, SHAPES } from "../probes/plugins.ts";
import { MODELS } from "./driver.ts";
import { callFor, wasSent } from "./observe.ts";
import * as scenarios from "./scenarios.ts";

const { INSTRUCTIONS, SYSTEM_PROMPT } = scenarios;

async function model({ run, harness }) {
  const outcome = await run(scenarios.work);
  const [{ body, path }] = outcome.requests;
  return (body.model ?? path).includes(MODELS[harness].split("/").at(-1)) ? HONORED : ignored("model", outcome);
}

/** Each program's own instructions are far longer than this. */
const BUILT_IN_LENGTH = 1500;

function promptIn(outcome) {
  if (!wasSent(outcome, SYSTEM_PROMPT)) return ignored("system_prompt", outcome);
  const { system, systemInstruction, messages, input } = outcome.requests[0].body;
  const whole = system ?? systemInstruction ?? (messages ?? input).filter(({ role }) => role !== "user");
  const isAdded = JSON.stringify(whole).length > BUILT_IN_LENGTH;
  return isAdded ? { ...HONORED, builtIn: "adds" } : { state: "partial", builtIn: "replaces" };
}

const MODES = ["default", "acceptEdits", "bypassPermissions"];

async function allowedTools({ run }) {
  const outcome = await run(scenarios.allowList);
  if (outcome.has("unapproved.txt")) return ignored("allowed_tools", outcome);
  if (!outcome.has("new.txt")) return outcome.has("touched.txt") ? HONORED : { state: "partial" };
  const runs = await Promise.all(MODES.map((mode) => run(scenarios.unlisted(mode))));
  const toolsThatRan = (each) =>
    ["Bash", "Read", "Write", "Edit", "Skill", "Agent"].filter(
      (work) => callFor(each, work).result_status === "success",
    );
  return {
    state: "partial",
    onlyPreApproves: true,
    runsUnlisted: Object.fromEntries(MODES.map((mode, index) => [mode, toolsThatRan(runs[index])])),
    asksForSkillsWithTools: runs[1].calls.at(-1).result_status !== "success",
  };
}

async function disallowedTools({ run }) {
  const outcome = await run(scenarios.denyList);
  if (outcome.has("new.txt")) return ignored("disallowed_tools", outcome);
  return {
    state: outcome.has("touched.txt") ? "partial" : "honored",
    recordsRefusedCalls: outcome.calls.some(({ tool_name }) => tool_name !== "Bash"),
  };
}

async function permissionMode({ run }) {
  const plan = await run(scenarios.writing("plan"));
  const ran = {
    plan: plan.has("new.txt"),
    default: (await run(scenarios.stopping)).has("new.txt"),
    acceptEdits: (await run(scenarios.dialog)).has("unapproved.txt"),
  };
  const applies = Object.keys(ran).filter((mode) => !ran[mode]);
  if (applies.length === 0) return ignored("permission_mode", plan);
  const yields = async (mode) => mode !== "acceptEdits" && (await run(scenarios.writing(mode))).has("new.txt");
  const yieldsToAllowList = await filterAsync(applies, yields);
  const seen = { yieldsToAllowList, bypassAsRootNeeds: await neededByRoot(run) };
  return applies.length === 3 ? { ...HONORED, ...seen } : { state: "partial", applies, ...seen };
}

async function neededByRoot(run) {
  const writes = async (env) => (await run(scenarios.bypassingAsRoot(env), ["SUCCESS", "ERROR"])).has("new.txt");
  const [plain, sandboxed] = await Promise.all([{}, { IS_SANDBOX: "1" }].map(writes));
  return !plain && (sandboxed ? "IS_SANDBOX" : "something else");
}

async function plugins({ run }) {
  const outcome = await run(scenarios.work);
  const lists = (name) => wasSent(outcome, `zz-${name}`);
  const dropsHooks = !wasSent(outcome, HOOK_OUTPUT);
  return {
    state: dropsHooks ? "partial" : "honored",
    dropsHooks,
    shapes: Object.keys(SHAPES).filter(lists),
    skips: Object.keys(FLAWS).filter((flaw) => !lists(FLAWS[flaw][0])),
    hidesManualSkills: !lists("manual"),
    firstOnly: !lists("second"),
    losesRelativePath: !lists("relative"),
  };
}

async function ignorePatterns({ run }) {
  const outcome = await run(scenarios.work);
  return outcome.left("seed.txt") === "grown\n" ? ignored("ignore_patterns", outcome) : HONORED;
}

/** For a key that one scenario sets: it is honored if `shows` finds its effect. */
const effectOf = (key, shows, scenario = scenarios.work) =>
  async function option({ run }) {
    const outcome = await run(scenario);
    return (await shows(outcome, run)) ? HONORED : ignored(key, outcome);
  };

const inEnvironment = (pattern) => (outcome) => pattern.test(outcome.left("env.txt"));
const inRequest = (pattern) => (outcome) => pattern.test(outcome.requests[0].text);

/** Claude Code is handed the size in a variable. Codex notes in its session the 95% of it that it will use. */
function hasWindow(outcome) {
  const sessions = `${outcome.folder}/home/.codex`;
  const logs = readdirSync(sessions, { recursive: true }).filter((path) => path.endsWith(".jsonl"));
  const isNoted = (log) => readFileSync(`${sessions}/${log}`, "utf8").includes('"model_context_window":190000');
  return inEnvironment(/WINDOW=200000$/m)(outcome) || logs.some(isNoted);
}

const PURE = /^OPENCODE_PURE=1$/m;

async function requireTokenTelemetry({ run }) {
  const [lenient] = await Promise.all([run(scenarios.unmetered(false)), run(scenarios.unmetered(true), ["ERROR"])]);
  return lenient.record.final_status === "SUCCESS" ? HONORED : { state: "unknown" };
}

export const agentProbes = {
  model,
  system_prompt: async ({ run }) => promptIn(await run(scenarios.batch)),
  system_prompt_file: async ({ run }) => promptIn(await run(scenarios.serial)),
  allowed_tools: allowedTools,
  disallowed_tools: disallowedTools,
  permission_mode: permissionMode,
  plugins,
  ignore_patterns: ignorePatterns,
  system_prompt_mode: effectOf(
    "system_prompt_mode",
    (each) => promptIn(each).builtIn === "replaces",
    scenarios.stripped,
  ),
  setting_sources: effectOf("setting_sources", (each) => !wasSent(each, INSTRUCTIONS["CLAUDE.md"]), scenarios.stripped),
  claude_settings: effectOf("claude_settings", inEnvironment(/^FROM_SETTINGS=yes$/m)),
  sdk_options: effectOf("sdk_options", inRequest(/"effort":"low"/)),
  context_window: effectOf("context_window", hasWindow),
  thinking_level: effectOf("thinking_level", inRequest(/"(?:thinkingLevel|reasoning_effort)":"low"/i)),
  variant: effectOf("variant", inRequest(/"budget_tokens":2345/)),
  pure: effectOf("pure", async (impure, run) => {
    const pure = await run(scenarios.searching);
    return inEnvironment(PURE)(pure) && !inEnvironment(PURE)(impure);
  }),
  require_token_telemetry: requireTokenTelemetry,
};
