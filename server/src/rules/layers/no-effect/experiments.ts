import type { Subject } from "../../../project/subject.ts";
import { move, unsafe } from "../../fix.ts";
import type { Context } from "../../rule.ts";

/** What only an experiment can get wrong. */
export function checkExperiment(subject: Subject, { report }: Context<never>): void {
  if (subject.role !== "experiment") return;
  const { written } = subject.experiment;
  const defaults = written.get("defaults");
  const dropped = defaults.get("sandbox").get("template_sources");
  if (dropped.items().length > 0) {
    const isFree = !defaults.get("template_sources").isWritten;
    report({
      at: dropped,
      message:
        "coder-eval drops template_sources here, so no sandbox gets these files. Move them to defaults.template_sources.",
      fixes: isFree
        ? [unsafe("Move to defaults.template_sources", move(dropped, ["defaults", "template_sources"]))]
        : [],
    });
  }
  const mutations = defaults.get("prompt_mutations");
  if (mutations.items().length === 0) return;
  for (const variant of written.get("variants").items()) {
    const prompt = [variant.get("initial_prompt"), variant.get("initial_prompt_file")].find(({ isSet }) => isSet);
    if (!prompt) continue;
    report({
      at: prompt,
      message:
        "The prompt_mutations of defaults are skipped for a variant with its own prompt. Write their effect into this prompt.",
      related: [{ at: mutations, message: "the mutations that are skipped" }],
    });
  }
}
