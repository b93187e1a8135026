import { defineRule } from "../rule.ts";

export const unknownHarness = defineRule({
  id: "unknown-harness",
  severity: "warning",
  summary: "The harness is neither built in nor declared.",
  docs: {
    why: "It may be a typo, which makes coder-eval skip the task, or a plugin's harness. Nothing is known of what it honors until `custom-harnesses` in task-lint.yaml says so.",
    bad: "agent: { type: my-codex }",
    good: `
      agent: { type: my-codex }
      # file: task-lint.yaml
      custom-harnesses:
        my-codex: { extends: codex }`,
  },
  on: {
    refusal({ refusal: { kind, at, message } }, { report }) {
      if (kind === "unknown-harness")
        report({ at, message: `${message} If a plugin adds it, declare it under custom-harnesses.` });
    },
  },
});
