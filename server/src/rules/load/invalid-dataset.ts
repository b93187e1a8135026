import { defineLoadRule } from "./load-rule.ts";

export const invalidDataset = defineLoadRule({
  id: "invalid-dataset",
  summary: "A dataset's rows cannot be turned into tasks.",
  docs: {
    why: "Each row is a JSON object with its own id, and has a plain value for every `${row.x}` in the prompt and the criteria. `coder-eval plan` never reads the rows, and one missing key ends the real run in a traceback.",
    bad: `
      initial_prompt: Translate \${row.txt}.
      dataset:
        rows: [{ id: a, text: Hallo }]`,
    good: `
      initial_prompt: Translate \${row.text}.
      dataset:
        rows: [{ id: a, text: Hallo }]`,
  },
});
