import { didYouMean } from "../../base/words.ts";
import { defineRule } from "../rule.ts";

export const invalidIgnore = defineRule({
  id: "invalid-ignore",
  severity: "warning",
  summary: "An ignore comment is malformed, or names no rule.",
  docs: {
    why: "Such a comment suppresses nothing. The forms are `# task-lint: ignore[rule-a, rule-b] reason`, above a node or at the end of its first line, and `# task-lint: ignore-file[rule] reason`.",
    bad: "owner: qa # task-lint: ignore unknown-key",
    good: "owner: qa # task-lint: ignore[unknown-key] our dashboard reads it",
  },
  on: {
    ignore({ comment: { at, rules, covers }, knownRules }, { report }) {
      const unknown = rules.find((rule) => !knownRules.includes(rule));
      if (rules.length === 0)
        report({
          at,
          message:
            "Write this as # task-lint: ignore[rule-id] reason, or with ignore-file. Above a pattern, matches TEXT and rejects TEXT work too.",
        });
      else if (unknown) report({ at, message: `There is no rule ${unknown}.${didYouMean(unknown, knownRules)}` });
      else if (!covers) report({ at, message: "No node follows this comment. Put it above one, or use ignore-file." });
    },
  },
});
