// A scenario is `{ task, exchanges, files, beside, env, args, waits }`, all optional. See docs/probes.md.

/** What each model call uses, as in tools/probes/fakes/script.py. */
export const TOKENS = { input: 100, output: 10 };

export const DONE = { text: "Done." };
export const calls = (count, more = {}) => ({ tools: Array(count).fill("Bash"), ...more });
export const oneByOne = (count, more = {}) => [...Array(count).fill(calls(1, more)), DONE];

/** Twelve calls in one reply under a cap of 2, so that no two units can give the same count. */
export const BATCH = { task: { run_limits: { max_turns: 2 } }, exchanges: [[calls(12), DONE]] };
export const SERIAL = { ...BATCH, exchanges: [oneByOne(5)] };

export const DIALOG = { enabled: true, persona: "A user.", goal: "Get it done.", max_turns: 2 };
export const PASSES = { type: "file_exists", description: "Always passes.", path: "." };

export function filesOf(harness, { task = {}, exchanges = [[calls(1), DONE]], files = {}, beside = {} }) {
  const yamlOf = (id, { agent, sandbox, ...rest }) =>
    JSON.stringify({
      task_id: id,
      description: "A probe.",
      ...(harness !== "none" && { initial_prompt: "Go." }),
      success_criteria: [PASSES],
      agent: { type: harness, ...agent },
      sandbox: { driver: "tempdir", python: null, ...sandbox },
      ...rest,
    });
  return {
    "tasks/task.yaml": yamlOf("probe", task),
    ...Object.fromEntries(Object.entries(beside).map(([id, other]) => [`tasks/${id}.yaml`, yamlOf(id, other)])),
    "script.json": JSON.stringify(exchanges),
    ...files,
  };
}
