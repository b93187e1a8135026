import { taskLint, temporaryFolder } from "../../support/command.ts";

export function exchange({ tools = 1, calls = 2, capped = false, ...more } = {}) {
  return {
    commands: Array(tools).fill({ tool_name: "Bash" }),
    messages: Array.from({ length: calls }, (_, index) => ({ role: "assistant", message_id: `m${index}` })),
    num_turns: calls,
    assistant_turn_count: calls,
    max_turns_exhausted: capped,
    ...more,
  };
}

/** A task.json by its path, in a run named after the harness. What is not named here describes its one exchange. */
export function record(harness, task, options = {}) {
  const { release = "0.11.2", variant = "default", status = "SUCCESS", repeat = 0, run = harness, ...rest } = options;
  const { agent, limits, lineage, fields, ...figures } = rest;
  const json = {
    task_id: task,
    variant_id: variant,
    agent_type: harness,
    final_status: status,
    max_turns_exhausted: false,
    iterations: [exchange(figures)],
    environment_info: { coder_eval: release },
    task_config: { resolved: { agent, run_limits: { max_turns: 10, ...limits } }, lineage },
    ...fields,
  };
  return { [`runs/${run}/${variant}/${task.replace(/[^\w/-]/g, "_")}/0${repeat}/task.json`]: JSON.stringify(json) };
}

export function runAudit(files, args = []) {
  return taskLint(["audit", "runs", ...args], { cwd: temporaryFolder(Object.assign({}, ...files)) });
}

export function auditOf(...files) {
  const { status, stdout } = runAudit(files, ["--format", "json"]);
  return { status, ...JSON.parse(stdout) };
}
