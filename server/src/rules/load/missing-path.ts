import { defineLoadRule } from "./load-rule.ts";
import { respell } from "./spelling.ts";

export const missingPath = defineLoadRule({
  id: "missing-path",
  summary: "A file or folder that the YAML names does not exist.",
  docs: {
    why: "Prompt files, datasets, Dockerfiles, templates and references are looked up from the YAML file that names them. A path under a variable is checked only if `variables` in task-lint.yaml declares it.",
    fix: "Unsafe: writes the nearest path that exists, where one name in it is misspelt. Only the editor offers one with another number in it.",
    bad: `
      initial_prompt_file: promt.md
      # file: prompt.md
      Write out.txt.`,
    good: `
      initial_prompt_file: prompt.md
      # file: prompt.md
      Write out.txt.`,
  },
  fixes: ({ refusal }) => respell(refusal),
});
