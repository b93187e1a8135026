/** A task that loads and has no findings, with `extra` after its keys. */
export const task = (id, extra = "") =>
  `task_id: ${id}\ndescription: d\ninitial_prompt: p\nsuccess_criteria: [{type: file_exists, description: d, path: a}]\n${extra}`;

export const experiment = (extra = "") => `experiment_id: e\nvariants: [{ variant_id: v }]\n${extra}`;

/** The end of a fixture: a plugin at `$ROOT`, whose one skill has `allowed-tools`. */
export const skillWithTools = (name) => `
# file: skills/${name}/SKILL.md
---
name: ${name}
description: A skill.
allowed-tools: Bash
---
# file: task-lint.yaml
variables: { ROOT: . }`;
