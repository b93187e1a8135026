const task = (id) =>
  `task_id: ${id}\ndescription: d\ninitial_prompt: ${"a".repeat(60)}!\nsuccess_criteria: [{type: file_exists, description: d, path: a}]\n`;

/** A mutation that backtracks for ever on the prompts, and a task whose dataset a test makes a FIFO. */
export const HOSTILE = {
  "a.yaml": task("a"),
  "piped.yaml": `${task("piped")}dataset: {paths: [rows.jsonl]}\n`,
  "task-lint.yaml": "runs: [{experiment: e.yaml}]\n",
  "e.yaml": `experiment_id: e
variants:
  - variant_id: baseline
  - variant_id: mutated
    prompt_mutations: [{type: replace, regex: true, pattern: '(a+)+$', replacement: b}]
`,
};
