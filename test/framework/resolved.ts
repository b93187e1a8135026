import { resolveTask } from "../../server/src/features/resolve.ts";
import { openFixture } from "../support/fixture.ts";

const TASK = {
  task_id: "a",
  description: "d",
  initial_prompt: "Write out.txt",
  success_criteria: "[{type: file_exists, description: d, path: out.txt}]",
};

/** Resolves a small task with these keys changed, each given as YAML. `defaults` and `variant` make an experiment. */
export function resolved(changes, { defaults, variant, files, ...flags } = {}) {
  const lines = Object.entries({ ...TASK, ...changes }).flatMap(([key, yaml]) => (yaml ? `${key}: ${yaml}\n` : []));
  const experiment = `experiment_id: e\ndefaults: {${defaults ?? ""}}\nvariants: [{variant_id: v, ${variant ?? ""}}]\n`;
  const { workspace } = openFixture(
    { "task.yaml": lines.join(""), ...((defaults ?? variant) && { "e.yaml": experiment }), ...files },
    { release: "0.12.16", experiment: (defaults ?? variant) && "e.yaml", ...flags },
  );
  const { runs, refusals } = resolveTask(workspace, "task.yaml");
  return { ...runs[0], runs, refusals };
}
