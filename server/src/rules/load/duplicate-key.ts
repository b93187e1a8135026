import { defineLoadRule } from "./load-rule.ts";

export const duplicateKey = defineLoadRule({
  id: "duplicate-key",
  summary: "A mapping has the same key twice.",
  docs: {
    why: "PyYAML keeps the last value and says nothing. Two blocks are not merged, so everything in the first is lost.",
    bad: `
      run_limits: { task_timeout: 900 }
      run_limits: { turn_timeout: 600 }`,
    good: "run_limits: { task_timeout: 900, turn_timeout: 600 }",
  },
});
