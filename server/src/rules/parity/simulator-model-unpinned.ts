import { defineRule } from "../rule.ts";

export const simulatorModelUnpinned = defineRule({
  id: "simulator-model-unpinned",
  severity: "warning",
  summary: "An environment variable can swap the simulated user's model.",
  docs: {
    why: "On Bedrock the variable that picks the agent's model picks the simulated user's too, so a comparison of two models also changes who they talk to. Later releases pin it with `simulation.model`.",
    bad: "simulation: { enabled: true, persona: A clerk., goal: Get a report. }",
    good: "initial_prompt: Write the report.",
    releases: "up to 0.9.6",
    flags: { release: "0.9.6" },
  },
  on: {
    plan({ config, harness }, { matrix, release, report }) {
      const enabled = config.get("simulation").get("enabled");
      const { swappedBy } = matrix.cell("simulator_model", harness);
      if (!enabled.value || !swappedBy) return;
      const mended = matrix.firstRelease("simulator_model", harness, (cell) => !cell.swappedBy);
      const message = `${swappedBy} also picks the simulated user's model (coder-eval ${release}). Keep it the same in runs that you compare, or move to ${mended}.`;
      report({ at: enabled, harness, message });
    },
  },
});
