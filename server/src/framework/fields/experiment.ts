import { quoted } from "../../base/words.ts";
import {
  anything,
  checkedAfterMerge,
  defaulted,
  dictionary,
  list,
  model,
  optional,
  required,
  union,
} from "../schema/describe.ts";
import { boolean, text } from "../schema/scalars.ts";
import type { Infer } from "../schema/shapes.ts";
import type { Setting } from "../setting.ts";
import { agent } from "./agent.ts";
import { atLeastOne, driver, kebabCase } from "./common.ts";
import { runLimits } from "./limits.ts";
import { sandbox, templateSource } from "./sandbox.ts";
import { simulation } from "./simulation.ts";
import { checkerContext, postRun, preRun } from "./task.ts";

const addition = {
  content: required(text, "The text to add."),
  separator: defaulted(text, "\n\n", "What stands between it and the prompt."),
};

const mutation = union("mutation type", {
  prefix: model("a prefix mutation", addition, { doc: "Puts a text before the prompt." }),
  suffix: model("a suffix mutation", addition, { doc: "Puts a text after the prompt." }),
  replace: model(
    "a replace mutation",
    {
      pattern: required(text, "What to replace, wherever it occurs."),
      replacement: required(text, "What to put there. With `regex`, `\\1` and `\\g<name>` stand for groups."),
      regex: defaulted(boolean, false, "Reads `pattern` as a Python regex."),
    },
    { doc: "Replaces text in the prompt." },
  ),
  template: model(
    "a template mutation",
    { variables: required(dictionary(text), "The text for each `{name}` in the prompt.") },
    { doc: "Fills in `{name}` placeholders in the prompt." },
  ),
});

const layer = {
  run_limits: optional(runLimits, "Caps on steps, time and cost, merged key by key with the task's."),
  agent: optional(checkedAfterMerge(agent), "The harness and its settings, merged key by key with the task's."),
  simulation: optional(checkedAfterMerge(simulation), "The simulated user, merged key by key with the task's."),
  checker_context: optional(
    checkedAfterMerge(checkerContext, dictionary(anything)),
    "Settings for judges, merged with the task's.",
    { since: "0.11.3" },
  ),
  repeats: optional(atLeastOne, "How many times each task runs, up to 99."),
  driver: optional(driver, "Short for `sandbox.driver`."),
  template_sources: optional(
    list(templateSource),
    "Files for every sandbox, applied after the task's own, which they overwrite.",
  ),
  prompt_mutations: optional(
    list(mutation),
    "Edits to each task's prompt, in order: those of defaults, then the variant's.",
  ),
};

const defaults = model("an experiment's defaults", {
  ...layer,
  sandbox: optional(sandbox, "The sandbox, merged key by key with the task's. Its `template_sources` are dropped."),
  pre_run: optional(preRun, "Commands that run before each task's own."),
  post_run: optional(postRun, "Commands that run after each task's own."),
});

const variant = model(
  "a variant",
  {
    variant_id: required(text, "The variant's name in reports."),
    description: defaulted(text, "", "What the variant changes, for people."),
    ...layer,
    initial_prompt: optional(text, "Replaces each task's prompt. No mutation applies to it."),
    initial_prompt_file: optional(text, "A file that replaces each task's prompt, relative to the experiment.", {
      role: "file",
    }),
  },
  {
    check(setting, checker) {
      checker.atMostOne(
        setting.get("prompt_mutations"),
        setting.get("initial_prompt"),
        setting.get("initial_prompt_file"),
      );
    },
  },
);

export const experiment = model(
  "an experiment",
  {
    experiment_id: required(kebabCase, "The experiment's name in reports."),
    description: defaulted(text, "", "What the experiment compares, for people."),
    defaults: optional(defaults, "Settings for all tasks. A task's own override them."),
    variants: required(
      list(variant),
      "The arms of the experiment. Each runs every task, and overrides the task's settings.",
    ),
  },
  {
    check(setting, checker) {
      const variants = setting.get("variants");
      if (variants.isSet && variants.items().length === 0)
        checker.invalid(variants, "variants needs at least one variant.");
      const seen = new Map<string, Setting>();
      for (const id of variants.items().map((item) => item.get("variant_id"))) {
        if (id.value === undefined) continue;
        const first = seen.get(id.value);
        if (first) checker.conflict(id, `Two variants are named ${quoted(id.value)}.`, first);
        else seen.set(id.value, id);
      }
    },
  },
);

export type Experiment = Infer<typeof experiment>;
export type Variant = Infer<typeof variant>;
export type Mutation = Infer<typeof mutation>;
