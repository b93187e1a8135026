import { defineLoadRule } from "./load-rule.ts";

export const removedKey = defineLoadRule({
  id: "removed-key",
  summary: "The key or type is gone from this release, or not in it yet.",
  docs: {
    why: "coder-eval changes its schema often and keeps no old spellings. The message names the releases that have the key. A leftover at the top of a task is ignored, and only a warning.",
    bad: "simulation: { enabled: true, persona: A clerk., goal: Get a report., parallel_trials: true }",
    good: "simulation: { enabled: true, persona: A clerk., goal: Get a report. }",
    flags: { release: "0.9.0" },
  },
  levelOf: ({ effect }) => (effect === "ignored" ? "warning" : undefined),
});
