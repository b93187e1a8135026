import { theyDo } from "../../base/words.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import { mendedIn } from "./wording.ts";

export const systemPromptDropped = defineRule<{ key: string; mended?: string }>({
  id: "system-prompt-dropped",
  severity: "error",
  speculates: true,
  summary: "A harness drops the system prompt.",
  docs: {
    why: "The agent runs without these instructions, and the results do not show it. The front of the task's prompt reaches every harness.",
    bad: `
      agent:
        system_prompt: Never edit the tests.
      initial_prompt: Make the tests pass.`,
    good: "initial_prompt: Never edit the tests. Make the tests pass.",
    flags: { release: "0.12.16", types: ["opencode"] },
  },
  on: {
    plan({ config, harness }, { matrix, report }) {
      const prompt = config.get("agent").get("system_prompt");
      if (!prompt.value?.trim() || !isIgnored(matrix.cell("system_prompt", harness))) return;
      const mended = matrix.firstRelease("system_prompt", harness, (cell) => !isIgnored(cell));
      report({ at: prompt, harness, data: { key: String(prompt.origin.key), mended } });
    },
  },
  describe: (cases, release) =>
    `${theyDo(harnessesOf(cases), "ignore")} ${cases[0].data.key} (coder-eval ${release}): the agent never sees this text. Put it at the front of the prompt.${mendedIn(cases)}`,
});
