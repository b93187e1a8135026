import { defineLoadRule } from "./load-rule.ts";
import { respell, valueReadingsOf } from "./spelling.ts";

export const invalidValue = defineLoadRule({
  id: "invalid-value",
  summary: "The value has the wrong type, or is out of range.",
  docs: {
    why: "coder-eval turns text into numbers and booleans, but nothing into text. YAML 1.1 reads a bare `yes`, `off`, `3.13` or `2026-01-02` as something other than text, so those need quotes.",
    fix: "Quotes a value that has to be text, or corrects a misspelt choice. A correction is safe for a slip of one letter. Only the editor offers what has two readings: to quote a part of `[1,000]` or the `no` of `system_prompt: no`, or to pick among values that are as near.",
    bad: "run_limits: { task_timeout: 10 }",
    good: "run_limits: { task_timeout: 600 }",
  },
  fixes: ({ refusal }, { subject }) =>
    respell(refusal, (written, meant) => valueReadingsOf(written, meant, refusal.at, subject.framework)),
});
