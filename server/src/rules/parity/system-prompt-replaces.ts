import { groupBy, unique } from "../../base/collections.ts";
import { listOf } from "../../base/words.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import type { Plan } from "../../framework/plan.ts";
import type { Setting } from "../../framework/setting.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import { mendedIn } from "./wording.ts";

export const systemPromptReplaces = defineRule<{ adding: string[]; mended?: string }>({
  id: "system-prompt-replaces",
  severity: "warning",
  summary: "The system prompt replaces the built-in one on a harness.",
  docs: {
    why: "One agent loses its vendor's instructions on tools and style while the other keeps them, so the two are not doing the same task. Where no harness of the task adds it, it is info, and silent if `system_prompt_mode` asks for it.",
    bad: "agent: { system_prompt: Never edit the tests. }",
    good: "initial_prompt: Never edit the tests. Make the tests pass.",
    releases: "up to 0.9.6, and later with `system_prompt_mode: replace`",
    flags: { release: "0.9.6", types: ["claude-code", "antigravity"] },
  },
  on: {
    file({ plans }, { matrix, report }) {
      const prompted = plans.filter((plan) => promptOf(plan).value);
      for (const [at, group] of groupBy(prompted, (plan) => promptOf(plan).origin)) {
        const where = (effect: string): string[] =>
          unique(group.filter((plan) => effectOn(plan, matrix) === effect).flatMap(({ harness }) => harness ?? []));
        const replacing = where("replaces");
        const adding = where("adds").filter((harness) => !replacing.includes(harness));
        for (const harness of replacing) {
          const mended = matrix.firstRelease("system_prompt", harness, ({ builtIn }) => builtIn === "adds");
          if (adding.length > 0) report({ at, harness, data: { adding } });
          // Where nobody asked for it, it is worth knowing on one harness too.
          else if (matrix.cell("system_prompt", harness).builtIn === "replaces")
            report({ at, harness, severity: "info", data: { adding, mended } });
        }
      }
    },
  },
  describe: (cases, release) =>
    cases[0].data.adding.length === 0
      ? `This is the whole system prompt on ${listOf(harnessesOf(cases))} (coder-eval ${release}): the agent runs without its built-in one.${mendedIn(cases)}`
      : `This replaces the built-in prompt on ${listOf(harnessesOf(cases))}, but is added to it on ${listOf(cases[0].data.adding)} (coder-eval ${release}). Put it at the front of the task's prompt.`,
});

function promptOf({ config }: Plan): Setting<string | null> {
  return config.get("agent").get("system_prompt");
}

function effectOn({ config, harness }: Plan, matrix: Matrix): string | undefined {
  if (config.get("agent").get("system_prompt_mode").value === "replace") return "replaces";
  return harness && matrix.cell("system_prompt", harness).builtIn;
}
