import { groupBy, unique } from "../../base/collections.ts";
import { listOf } from "../../base/words.ts";
import { defineRule } from "../rule.ts";

export const variantTypeOverridden = defineRule({
  id: "variant-type-overridden",
  severity: "error",
  summary: "--type puts variants that name different harnesses on one.",
  docs: {
    why: "The flag is the top layer. The report still compares the variants by name, though all of them ran on the same harness.",
    bad: `
      # file: experiment.yaml
      experiment_id: harnesses
      variants:
        - { variant_id: claude, agent: { type: claude-code } }
        - { variant_id: codex, agent: { type: codex, model: null } }
      # file: task-lint.yaml
      runs: [{ experiment: experiment.yaml, harnesses: [codex] }]`,
    good: `
      # file: experiment.yaml
      experiment_id: harnesses
      variants:
        - { variant_id: claude, agent: { type: claude-code } }
        - { variant_id: codex, agent: { type: codex, model: null } }
      # file: task-lint.yaml
      runs: [{ experiment: experiment.yaml, harnesses: [as-written] }]`,
  },
  on: {
    file({ plans }, { report }) {
      const forced = plans.filter(({ config }) => config.get("agent").get("type").origin.layer === "cli");
      for (const launch of groupBy(forced, ({ run, harness }) => `${run.id} ${harness}`).values()) {
        const named = launch.map(({ agentBeforeFlags }) => agentBeforeFlags.get("type"));
        const names = unique(named.flatMap(({ value }) => value ?? []));
        const at = named.find(({ origin }) => origin.layer === "variant");
        if (!at || names.length < 2) continue;
        const { harness, config } = launch[0];
        const message = `The variants compare ${listOf(names)}, but --type puts them all on one harness. Run this experiment without --type.`;
        report({
          at,
          harness,
          message,
          related: [{ at: config.get("agent").get("type"), message: "the type that wins" }],
        });
      }
    },
  },
});
