import { theyDo } from "../../base/words.ts";
import { isIgnored } from "../../framework/matrix/cells.ts";
import type { Origin } from "../../framework/origin.ts";
import type { Plan } from "../../framework/plan.ts";
import { awaitsRow } from "../../framework/rows.ts";
import type { Setting } from "../../framework/setting.ts";
import { type Fix, insert, type Operation, prune, remove, rename, set, unsafe } from "../fix.ts";
import { defineRule, harnessesOf } from "../rule.ts";
import { mendedIn } from "./wording.ts";

export const systemPromptDropped = defineRule<{ key: string; mended?: string }>({
  id: "system-prompt-dropped",
  severity: "error",
  speculates: true,
  summary: "A harness drops the system prompt.",
  docs: {
    why: "The agent runs without these instructions, and the results do not show it. The front of the task's prompt reaches every harness.",
    fix: "Unsafe: moves the text to the front of the prompt, which in an experiment is a `prefix` mutation. That is not offered where a task has no prompt, where a variant's own prompt would take its place, or where a variant erases or replaces the text. A mutation reaches every task, also one with a system prompt of its own. Only the editor offers to move a text with `system_prompt_mode: replace`, or to remove the text.",
    bad: `
      agent:
        system_prompt: Never edit the tests.
      initial_prompt: Make the tests pass.`,
    good: "initial_prompt: Never edit the tests. Make the tests pass.",
    flags: { release: "0.12.16", types: ["opencode"] },
  },
  on: {
    plan({ config, harness }, { matrix, subject, report }) {
      const prompt = config.get("agent").get("system_prompt");
      const restsOn = matrix.cell("system_prompt", harness);
      if (!prompt.value?.trim() || !isIgnored(restsOn)) return;
      const mended = matrix.firstRelease("system_prompt", harness, (cell) => !isIgnored(cell));
      const fixes = fixesFor(prompt, prompt.value.trim(), subject.plans);
      report({ at: prompt, harness, restsOn, data: { key: String(prompt.origin.key), mended }, fixes });
    },
  },
  describe: (cases, release) =>
    `${theyDo(harnessesOf(cases), "ignore")} ${cases[0].data.key} (coder-eval ${release}): the agent never sees this text. Put it at the front of the prompt.${mendedIn(cases)}`,
});

function fixesFor(system: Setting, text: string, plans: readonly Plan[]): Fix[] {
  const { origin } = system;
  const reached = plans.filter(({ config }) => config.get("agent").get("system_prompt").origin === origin);
  const mode = origin.parent?.child("system_prompt_mode");
  // Without a prompt the mode is refused, and the prompt of a lower layer would come to light.
  const hidesAnother = reached.some((plan) =>
    ["system_prompt", "system_prompt_file"]
      .flatMap((key) => plan.layersAt(["agent", key]))
      .some((lower) => lower.isSet && lower.origin.layer !== origin.layer),
  );
  const removal = [...(mode?.node ? [remove(mode)] : []), ...(hidesAnother ? erase(origin) : [prune(system)])];
  const spared = plans.filter((plan) => !reached.includes(plan));
  const addition = inFrontOfPrompt(system, text, reached, spared);
  const replacesBuiltIn = reached.some(
    ({ config }) => config.get("agent").get("system_prompt_mode").value === "replace",
  );
  const needsChoice = replacesBuiltIn ? "the built-in prompt, which the text replaces, would come back" : undefined;
  return [
    ...(addition ? [{ ...unsafe("Move the text to the front of the prompt", ...removal, addition), needsChoice }] : []),
    { ...unsafe(`Remove ${origin.key}`, ...removal), needsChoice: "the text would be lost" },
  ];
}

/** `spared` are the plans that erase or replace this system prompt, and so must not get its text. */
function inFrontOfPrompt(
  { origin }: Setting,
  text: string,
  plans: readonly Plan[],
  spared: readonly Plan[],
): Operation | undefined {
  const prompts = plans.map(({ config }) => config.get("initial_prompt"));
  const [first] = prompts;
  if (!first || prompts.some(({ value }) => typeof value !== "string")) return undefined;
  if (prompts.every((prompt) => prompt.origin === first.origin) && first.origin.layer === origin.layer) {
    // A prompt file may be shared, and a dataset would fill in what the system prompt leaves as it is.
    const isOwnText = first.origin.key === "initial_prompt" && !awaitsRow(text);
    const reachesSpared = spared.some(({ config }) => config.get("initial_prompt").origin === first.origin);
    return isOwnText && !reachesSpared ? set(first, `${text}\n\n${first.value}`) : undefined;
  }
  const mutations = origin.parent?.parent?.child("prompt_mutations");
  if (
    !mutations ||
    origin.layer === "task" ||
    origin.layer === "cli" ||
    prompts.some((prompt) => prompt.origin.layer === "variant") ||
    (origin.layer === "experiment-defaults" && spared.some(({ run }) => run.experiment.source === origin.source))
  )
    return undefined;
  return insert(mutations, "end", { type: "prefix", content: text });
}

function erase(origin: Origin): Operation[] {
  return [set(origin, null), ...(origin.key === "system_prompt" ? [] : [rename(origin, "system_prompt")])];
}
