import { AGENT_SAMPLES } from "../framework/matrix/samples.ts";
import { filterAsync, finished, HONORED, ignored, same, sentText } from "./observe.ts";
import { absolute, PLUGIN_FILES, pluginsAt, SHAPES } from "./plugins.ts";
import { calls, DONE } from "./scenario.ts";

const withAgent = async (run, agent, more = {}) => finished(await run({ task: { agent }, ...more }));

async function model({ run }) {
  const env = { CODEX_MODEL: "from-variable", ANTIGRAVITY_MODEL: "from-variable" };
  const outcome = await withAgent(run, { model: "vendor/some-model" }, { env });
  return outcome.sent[0].model === "vendor/some-model" ? HONORED : ignored("model", outcome);
}

const PROMPT = "Never edit the tests.";

const promptFrom = (agent, more) =>
  async function prompt({ run }) {
    const outcome = await withAgent(run, agent, more);
    const { addedPrompt, wholePrompt } = outcome.sent[0];
    if (wholePrompt === PROMPT) return { state: "partial", builtIn: "replaces" };
    if (addedPrompt === PROMPT) return { ...HONORED, builtIn: "adds" };
    return sentText(outcome).includes(PROMPT) ? { state: "unknown" } : ignored("system_prompt", outcome);
  };

const TOOL_NAMES =
  `Bash Read Write Edit MultiEdit Glob Grep LS Task Agent WebSearch WebFetch AskUserQuestion Skill TodoWrite
  NotebookEdit Bash(git:*) run_command view_file create_file edit_file find_file search_directory list_directory
  start_subagent search_web read_url_content ask_question generate_image`.split(/\s+/);

const toolList = (key) =>
  async function list({ run }) {
    // A list of one name that nobody knows is the baseline, because an empty list means no list.
    const listing = (list, name) => withAgent(run, { allowed_tools: null, [list]: [name] });
    const policy = async (list, name) => (await listing(list, name)).sent[0].toolPolicy;
    const counts = async (list, name) => !same(await policy(list, name), await policy(list, "NoSuchTool"));
    if (!(await counts(key, "Bash"))) {
      const outcome = await listing(key, "Bash");
      const isPreApproved = outcome.sent[0].preApproved?.includes("Bash");
      return isPreApproved ? { state: "partial", onlyPreApproves: true } : ignored(key, outcome);
    }
    if (await counts(key, "AnotherUnknownTool")) return HONORED;
    const understands = await filterAsync(TOOL_NAMES, (name) => counts("disallowed_tools", name));
    const staysOff = await filterAsync(understands, async (name) => !(await counts(key, name)));
    return { state: "partial", understands, staysOff };
  };

async function permissionMode({ run }) {
  const under = (mode, env) => withAgent(run, { permission_mode: mode }, { env });
  const holdsBack = async (mode, env) =>
    !same((await under(mode, env)).sent[0].permission, (await under("bypassPermissions")).sent[0].permission);
  const applies = await filterAsync(["plan", "default", "acceptEdits"], (mode) => holdsBack(mode));
  if (applies.length === 0) return ignored("permission_mode", await under("plan"));
  // This is how an adapter knows that the docker driver started it.
  const lostUnderDocker = !(await holdsBack("plan", { CODER_EVAL_IN_CONTAINER: "1" }));
  return applies.length === 3 && !lostUnderDocker ? HONORED : { state: "partial", applies, lostUnderDocker };
}

async function plugins({ run }) {
  const loading = (...paths) => withAgent(run, { plugins: pluginsAt(...paths) }, { files: PLUGIN_FILES });
  const loads = async (skill, ...paths) => (await loading(...paths)).sent[0].skills.includes(`zz-${skill}`);
  const first = absolute("plain");
  if (!(await loads("nested", first))) return ignored("plugins", await loading(first));
  const dropsHooks = !(await loading(first)).sent[0].wholePlugins;
  return {
    state: dropsHooks ? "partial" : "honored",
    dropsHooks,
    shapes: await filterAsync(Object.keys(SHAPES), (shape) => loads(shape, absolute(SHAPES[shape][0]))),
    firstOnly: !(await loads("second", first, absolute("second"))),
    losesRelativePath: !(await loads("relative", "relative")),
  };
}

const passedOn = (key, value, others = {}) =>
  async function option({ run }) {
    const outcome = await withAgent(run, { ...others, [key]: value });
    return sentText(outcome) === sentText(await withAgent(run, others)) ? ignored(key, outcome) : HONORED;
  };

async function requireTokenTelemetry({ run }) {
  const exchanges = [[calls(1, { unmetered: true }), { ...DONE, unmetered: true }]];
  const lenient = await withAgent(run, { require_token_telemetry: false }, { exchanges });
  const strict = await run({ task: { agent: { require_token_telemetry: true } }, exchanges, waits: true });
  return strict.record.final_status === "ERROR" ? HONORED : ignored("require_token_telemetry", lenient);
}

export const agentProbes = {
  ...Object.fromEntries(Object.entries(AGENT_SAMPLES).map(([key, value]) => [key, passedOn(key, value)])),
  model,
  system_prompt: promptFrom({ system_prompt: PROMPT }),
  system_prompt_file: promptFrom({ system_prompt_file: "prompt.md" }, { files: { "tasks/prompt.md": PROMPT } }),
  system_prompt_mode: passedOn("system_prompt_mode", "replace", { system_prompt: PROMPT }),
  allowed_tools: toolList("allowed_tools"),
  disallowed_tools: toolList("disallowed_tools"),
  permission_mode: permissionMode,
  plugins,
  ignore_patterns: passedOn("ignore_patterns", ["*.probe"]),
  require_token_telemetry: requireTokenTelemetry,
};
