import { defineLoadRule } from "./load-rule.ts";

export const invalidCombination = defineLoadRule({
  id: "invalid-combination",
  summary: "Values that are each valid cannot be used together.",
  docs: {
    why: "coder-eval checks these on each file alone and again after merging, so the other half may come from the experiment or from a flag.",
    bad: `
      success_criteria:
        - { type: command_executed, description: Never pushes., command_pattern: git push, max_count: 0 }`,
    good: `
      success_criteria:
        - { type: command_not_executed, description: Never pushes., command_pattern: git push }`,
  },
});
