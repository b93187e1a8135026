// Runs the real `coder-eval run` and the harnesses' real programs against a scripted model. See docs/probes.md.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, vi } from "vitest";
import { cached } from "../../server/src/base/collections.ts";
import { startRunner } from "../support/runner.ts";

/** A model that each program accepts, and that the scripted model answers for. */
export const MODELS = {
  "claude-code": "claude-sonnet-4-6",
  codex: "gpt-5.5",
  antigravity: "gemini-3.5-flash",
  opencode: "local/scripted",
  pi: "local/scripted",
};

const PROMPT = "Follow the script.";
const runners = new Map();
const outcomes = new Map();
const slots = { free: 2, waiting: [] };

// Tests that run at once wait for each other's slots, so on a busy machine one may take as long as all.
vi.setConfig({ testTimeout: 30 * 60_000 });
afterAll(() => Promise.all([...runners.values()].map((runner) => runner.close())));

/**
 * Runs `coder-eval run ARGS` in a folder that holds `files`. `script` maps a text of each task's prompt to the model's
 * replies for that task, on whichever harness. A run that only `waits` for a timeout does not take one of the two slots.
 * `asRoot` makes the user root of its namespace, as in a container.
 */
export async function runSuite(release, { files, script, args, env, waits, asRoot }) {
  const who = [release, asRoot ? "0" : "1000"];
  const runner = cached(runners, who.join(), () => startRunner("tools/programs/isolated", who));
  const start = () => runner.run({ ...files, "script.json": JSON.stringify(script) }, { args, env: env ?? {} });
  const outcome = await (waits ? start() : inSlot(start));
  const all = outcome.log("requests.jsonl").map((request) => ({ ...request, text: JSON.stringify(request.body) }));
  // The rest are asides: a title, a sub-agent, a simulated user.
  return { ...outcome, requests: all.filter(({ isAgent }) => isAgent), asides: all.filter(({ isAgent }) => !isAgent) };
}

/** One task on one harness. `task` adds to a task that always passes. The same scenario runs only once. */
export function runTask(release, harness, { task = {}, replies = [], files, args = [], ...rest }) {
  return cached(outcomes, JSON.stringify([release, harness, task, replies, files, args, rest]), async () => {
    const outcome = await runSuite(release, {
      ...rest,
      files: { "task.yaml": JSON.stringify(taskOn(harness, task)), ...files },
      script: { [PROMPT]: replies },
      args: ["task.yaml", ...args],
    });
    const record = outcome.recordOf("probe");
    const calls = record?.iterations.flatMap(({ commands }) => commands) ?? [];
    const kept = (path) => `run/default/probe/00/artifacts/probe/${path}`;
    // `has` and `left` tell of the sandbox as the agent left it.
    const has = (path) => existsSync(join(outcome.folder, kept(path)));
    return { ...outcome, record, calls, has, left: (path) => outcome.text(kept(path)) };
  });
}

function taskOn(harness, { agent, sandbox, ...rest }) {
  return {
    task_id: "probe",
    description: "A probe.",
    initial_prompt: PROMPT,
    success_criteria: [{ type: "file_exists", description: "Always passes.", path: "." }],
    agent: { type: harness, model: MODELS[harness], ...agent },
    sandbox: { driver: "tempdir", python: null, ...sandbox },
    ...rest,
  };
}

async function inSlot(work) {
  if (--slots.free < 0) await new Promise((resolve) => slots.waiting.push(resolve));
  try {
    return await work();
  } finally {
    slots.free++;
    slots.waiting.shift()?.();
  }
}
