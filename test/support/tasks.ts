/** A task that loads and has no findings, with `extra` after its keys. */
export const task = (id, extra = "") =>
  `task_id: ${id}\ndescription: d\ninitial_prompt: p\nsuccess_criteria: [{type: file_exists, description: d, path: a}]\n${extra}`;

export const experiment = (extra = "") => `experiment_id: e\nvariants: [{ variant_id: v }]\n${extra}`;
