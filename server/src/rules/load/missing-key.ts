import { defineLoadRule } from "./load-rule.ts";

export const missingKey = defineLoadRule({
  id: "missing-key",
  summary: "A required key is not there.",
  docs: {
    why: "coder-eval refuses the file. Where a misspelt key beside it explains the gap, only that key is reported.",
    bad: `
      success_criteria:
        - { type: file_exists, path: out.txt }`,
    good: `
      success_criteria:
        - { type: file_exists, description: The report exists., path: out.txt }`,
  },
});
