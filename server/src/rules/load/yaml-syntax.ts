import { defineLoadRule } from "./load-rule.ts";

export const yamlSyntax = defineLoadRule({
  id: "yaml-syntax",
  summary: "The file is not YAML that coder-eval can read.",
  docs: {
    why: "coder-eval reads UTF-8 with PyYAML, and skips a task that fails to parse while still exiting 0. The rest of the file is checked as far as it can be read.",
    bad: "description: Verify: the report is written",
    good: 'description: "Verify: the report is written"',
  },
});
