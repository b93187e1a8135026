import { doubtsAbout } from "../assumptions.ts";
import { defineRule } from "../rule.ts";
import { respell } from "./spelling.ts";

export const unknownHarness = defineRule({
  id: "unknown-harness",
  severity: "warning",
  summary: "The harness is neither built in nor declared.",
  docs: {
    why: "It may be a typo, which makes coder-eval skip the task, or a plugin's harness. `task-lint learn` finds that harness and its keys. Nothing is known of what it honors until `custom-harnesses` in task-lint.yaml says so.",
    fix: "Unsafe: writes the built-in name that it resembles.",
    bad: "agent: { type: my-codex }",
    good: `
      agent: { type: my-codex }
      # file: task-lint.yaml
      custom-harnesses:
        my-codex: { extends: codex }`,
  },
  on: {
    refusal({ refusal }, { report, subject }) {
      const { kind, at, message } = refusal;
      if (kind === "unknown-harness")
        report({
          at,
          message: `${message} If a plugin adds it, run task-lint learn or declare it under custom-harnesses.`,
          assumes: doubtsAbout(refusal, subject.framework),
          fixes: respell(refusal),
        });
    },
  },
});
