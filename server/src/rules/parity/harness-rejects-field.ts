import { prune, unsafe } from "../fix.ts";
import { defineLoadRule } from "../load/load-rule.ts";

export const harnessRejectsField = defineLoadRule({
  id: "harness-rejects-field",
  summary: "A harness refuses a setting, so the task is skipped or the run aborts.",
  docs: {
    why: "A key that any layer writes, even as null, has to exist on the final harness. A skipped task is missing from that harness's results, and the run still exits 0.",
    fix: "In the editor only: removes the setting, also for the harnesses that take it.",
    bad: "agent: { type: claude-code, setting_sources: [] }",
    good: "agent: { type: claude-code }",
    flags: { release: "0.12.16", types: ["codex"] },
  },
  fixes: ({ refusal: { at } }) =>
    at.node ? [{ ...unsafe(`Remove ${at.key}`, prune(at)), needsChoice: "the setting would be lost" }] : [],
});
