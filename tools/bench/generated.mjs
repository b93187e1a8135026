import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export function writeFiles(root, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const criteria = (index) => `  - type: command_executed
    description: The agent runs step ${index}.
    command_pattern: 'tool\\s+step-${index}\\b.*--output[\\s=]+json'
  - type: run_command
    description: Step ${index} leaves its mark.
    command: test -f out/${index}.json && grep -q 'done.*true' out/${index}.json
  - type: json_check
    description: Step ${index} reports its count.
    path: out/${index}.json
    assertions: [{ expression: "length(items[?step == \`${index}\`])", expected: 1 }]
`;

/** A task of about 500 bytes a step. */
export function taskWithSteps(id, steps) {
  return `task_id: ${id}\ndescription: Runs some steps.\nowner: qa\nrun_limits:\n  max_turns: 10\ninitial_prompt: Run the steps.\nsuccess_criteria:\n${times(steps, criteria).join("")}`;
}

export function datasetSuite(rows) {
  return {
    "task.yaml": `task_id: rows
description: One task a row.
dataset: { paths: [rows.jsonl] }
initial_prompt: Answer \${row.question} in out.txt.
success_criteria:
  - { type: file_matches_regex, description: Right., path: out.txt, pattern: 'answer\\s+\${row.answer}' }
`,
    "rows.jsonl": times(
      rows,
      (index) => `${JSON.stringify({ id: `r${index}`, question: `question ${index}`, answer: index })}\n`,
    ).join(""),
  };
}

/** Twenty tasks under experiments of five variants each. */
export function experimentSuite(count) {
  const variants = times(5, (index) => `  - { variant_id: v${index}, agent: { model: claude-${index} } }\n`).join("");
  return Object.fromEntries([
    [
      "task-lint.yaml",
      `runs:\n${times(count, (index) => `  - { experiment: e${index}.yaml, harnesses: [as-written, codex] }\n`).join("")}`,
    ],
    ...times(count, (index) => [`e${index}.yaml`, `experiment_id: e${index}\nvariants:\n${variants}`]),
    ...times(20, (index) => [`tasks/t${index}.yaml`, taskWithSteps(`t${index}`, 2)]),
  ]);
}

/** Two finished runs, each row with some 10 kB of transcript. */
export function runRecords(rows) {
  const exchange = {
    commands: times(20, () => ({ tool_name: "Bash", parameters: { command: "x".repeat(450) } })),
    messages: times(8, (index) => ({ role: "assistant", message_id: `m${index}` })),
    max_turns_exhausted: false,
  };
  return Object.fromEntries(
    times(rows, (index) => {
      const [harness, task] = [index % 2 ? "codex" : "claude-code", `t${index >> 1}`];
      const record = {
        task_id: task,
        variant_id: "default",
        agent_type: harness,
        final_status: "SUCCESS",
        iterations: [exchange],
        environment_info: { coder_eval: "0.11.2" },
        task_config: { resolved: { run_limits: { max_turns: 30 } } },
      };
      return [`${harness}/default/${task}/00/task.json`, JSON.stringify(record)];
    }),
  );
}

/** The fifty lines that a Python repository gathers. */
export const GITIGNORE = `
  __pycache__/ *.py[cod] *.so *.egg *.egg-info/ .eggs/ build/ dist/ sdist/ wheels/ lib/ lib64/ var/ downloads/ MANIFEST
  .venv/ venv/ env/ .env .env.* !.env.example .tox/ .nox/ .cache/ .coverage .coverage.* coverage.xml htmlcov/
  .pytest_cache/ .mypy_cache/ .ruff_cache/ .hypothesis/ .ipynb_checkpoints/ node_modules/ /site /docs/_build/
  /runs/ /reports/**/*.html tmp/ *.log *.tmp *.bak *.sw[op] *~ .DS_Store Thumbs.db .idea/ .vscode/* !.vscode/settings.json
  *.local.yaml`
  .trim()
  .replace(/\s+/g, "\n");
