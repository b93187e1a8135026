import { defineRule } from "../rule.ts";

export const taskInNoRun = defineRule({
  id: "task-in-no-run",
  severity: "warning",
  summary: "None of the runs in task-lint.yaml takes a task.",
  docs: {
    why: "A misspelt tag or a new folder leaves a task out of every run, and nothing says so. Such a task is checked over the packaged default only. The rule is silent where no runs are declared, and on a task with `skip: true`.",
    bad: `
      tags: [smok]
      # file: task-lint.yaml
      runs: [{ tags: [smoke] }]`,
    good: `
      tags: [smoke]
      # file: task-lint.yaml
      runs: [{ tags: [smoke] }]`,
  },
  on: {
    task({ task: { view }, runs, project }, { report }) {
      const declared = project.config.get("runs");
      if (declared.items().length === 0 || runs.some(({ isDeclared }) => isDeclared)) return;
      if (view.get("skip").value !== false || view.get("tags").value === undefined) return;
      report({
        at: view.get("task_id"),
        message:
          "No run takes this task: its tags and its path match none of them. Change its tags or the runs, or set skip: true.",
        related: [{ at: declared, message: "the runs" }],
      });
    },
  },
});
