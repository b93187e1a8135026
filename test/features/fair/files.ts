// The texts of a suite, from data. Each task gets an id of its own.
const CRITERIA = [{ type: "file_exists", description: "Made.", path: "out.txt" }];
let serial = 0;
export const task = (more = {}) =>
  JSON.stringify({
    task_id: `task-${serial++}`,
    description: "A task.",
    initial_prompt: "Make out.txt.",
    success_criteria: CRITERIA,
    ...more,
  });
export const experiment = (defaults = {}, variants = [{ variant_id: "base" }]) =>
  JSON.stringify({ experiment_id: "e", defaults, variants });
export const config = (...runs) => `runs: ${JSON.stringify(runs)}`;
