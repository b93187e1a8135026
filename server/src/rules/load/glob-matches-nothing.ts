import { quoted } from "../../base/words.ts";
import { defineRule } from "../rule.ts";

export const globMatchesNothing = defineRule({
  id: "glob-matches-nothing",
  severity: "warning",
  summary: "An entry of `include`, of a run's `tasks` or of a policy's `files` matches no YAML file.",
  docs: {
    why: "After a typo or a rename, the files that were meant go unchecked, or are checked without their run or policy. It is reported when the config, or the whole folder that holds it, is checked.",
    bad: `
      # file: task-lint.yaml
      include: [task.yaml, taks]`,
    good: `
      # file: task-lint.yaml
      include: [task.yaml]`,
  },
  on: {
    suite({ unmatchedGlobs }, { report }) {
      for (const { at, text } of unmatchedGlobs)
        report({ at, message: `No YAML file matches ${quoted(text)}. Correct it, or remove it.` });
    },
  },
});
