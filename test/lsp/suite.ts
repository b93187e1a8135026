import { temporaryFolder } from "../support/command.ts";
import { startServer } from "../support/lsp.ts";

export const task = (id, more = "") => `task_id: ${id}
description: A task.
initial_prompt: Write out.txt.
success_criteria: [{ type: file_exists, description: It is there., path: out.txt }]
${more}`;

export const experiment = (more = "") => `experiment_id: nightly\nvariants: [{ variant_id: base }]\n${more}`;

export const config = (harness) =>
  `runs:\n  - experiment: nightly.yaml\n    harnesses: [${harness}]\n    model-from-cli: true\n`;

export const DENY_BASH = "agent:\n  disallowed_tools: [Bash]\n";
export const SYSTEM_PROMPT = "defaults:\n  agent:\n    system_prompt: Be brief.\n";

/** A server on a clean suite that runs on codex at 0.12.0, with these files added or replaced. */
export function startSuite(files = {}, params = {}) {
  const suite = {
    ".coder-eval-version": "0.12.0\n",
    "task-lint.yaml": config("codex"),
    "nightly.yaml": experiment(),
    "tasks/a.yaml": task("a"),
  };
  return startServer(temporaryFolder({ ...suite, ...files }), params);
}
