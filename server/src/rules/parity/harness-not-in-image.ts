import { listOf } from "../../base/words.ts";
import { usesStockImage } from "../../framework/container.ts";
import { defineRule, harnessesOf } from "../rule.ts";

export const harnessNotInImage = defineRule<null>({
  id: "harness-not-in-image",
  severity: "warning",
  summary: "The stock docker image lacks the harness.",
  docs: {
    why: "The container starts, and the agent's program is not in it. The rule is silent once the task names its own image or Dockerfile.",
    bad: "sandbox: { driver: docker }",
    good: 'sandbox: { driver: docker, docker: { image: "agents-with-opencode:1" } }',
    flags: { types: ["opencode"] },
  },
  on: {
    plan(plan, { matrix, report }) {
      const { config, harness } = plan;
      const cell = matrix.cell("docker", harness);
      if (cell.missingFromStockImage && usesStockImage(plan))
        report({ at: config.get("sandbox").get("driver"), harness, restsOn: cell, data: null });
    },
  },
  describe: (cases) =>
    `The stock image does not have ${listOf(harnessesOf(cases), "or")}. Set sandbox.docker.image to one that does.`,
});
