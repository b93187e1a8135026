import { defineLoadRule } from "./load-rule.ts";

export const misplacedKey = defineLoadRule({
  id: "misplaced-key",
  summary: "The key exists, but in another block.",
  docs: {
    why: "At the top of a task the key is ignored, so the run goes ahead with an inherited value. Anywhere else the file is refused.",
    bad: "turn_timeout: 500",
    good: `
      run_limits:
        turn_timeout: 500`,
  },
});
