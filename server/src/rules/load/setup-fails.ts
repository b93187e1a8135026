import { defineLoadRule } from "./load-rule.ts";

export const setupFails = defineLoadRule({
  id: "setup-fails",
  summary: "The task loads, but its sandbox or its judges cannot be set up.",
  docs: {
    why: "Mounts, starter files, recorded tools and judge routes are checked only when the task starts, and `coder-eval plan` passes them. A mount's source is checked only where it lies in the project.",
    bad: `
      sandbox:
        driver: docker
        docker: { extra_mounts: ["/srv/data:data"] }`,
    good: `
      sandbox:
        driver: docker
        docker: { extra_mounts: ["/srv/data:/data"] }`,
  },
});
