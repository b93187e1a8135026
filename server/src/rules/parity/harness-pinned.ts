import { defineRule } from "../rule.ts";

export const harnessPinned = defineRule({
  id: "harness-pinned",
  severity: "info",
  summary: "The YAML sets a type or a model that the run's flags replace.",
  docs: {
    why: "A reader takes the line for what runs. `--type` and `--model` are the top layer, so it is not.",
    bad: "agent: { type: claude-code }",
    good: "agent: { model: null }",
    flags: { types: ["codex"] },
  },
  on: {
    plan({ config, agentBeforeFlags, harness, run }, { report }) {
      for (const key of ["type", "model"] as const) {
        const written = agentBeforeFlags.get(key);
        if (!written.isAuthored) continue;
        const final = config.get("agent").get(key);
        const isReplaced =
          final.origin.layer === "cli" ? final.value !== written.value : key === "model" && run.modelFromCli;
        if (isReplaced)
          report({ at: written, harness, message: `--${key} replaces this ${key}, so it does not say what runs.` });
      }
    },
  },
});
