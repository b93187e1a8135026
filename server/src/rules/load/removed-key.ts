import { lookUp } from "../../base/collections.ts";
import { during } from "../../base/release.ts";
import { historyOf } from "../../framework/schema/shapes.ts";
import type { Subject } from "../../project/subject.ts";
import { type Fix, move, safe } from "../fix.ts";
import type { RefusalInput } from "../scopes.ts";
import { defineLoadRule } from "./load-rule.ts";
import { migrateArming, migrateSwitch } from "./migrate-early-stop.ts";
import { migrateReference } from "./migrate-reference.ts";
import { retire } from "./retire.ts";

type Migration = (input: RefusalInput, subject: Subject) => Fix[];

const drop: Migration = ({ refusal: { at } }) => [retire(at)];

const intoSdkOptions: Migration = ({ refusal: { at } }) => {
  const target = at.parent?.child("sdk_options").child(String(at.key));
  return target && !target.node ? [safe(`Move to sdk_options.${at.key}`, move(at, target.path))] : [];
};

const MIGRATIONS: Record<string, Migration> = {
  parallel_trials: drop,
  effort: intoSdkOptions,
  stop_when: migrateArming,
  max_steps_to_decide: migrateArming,
  file: migrateReference,
  code: migrateReference,
};

export const removedKey = defineLoadRule({
  id: "removed-key",
  summary: "The key or type is gone from this release, or not in it yet.",
  docs: {
    why: "coder-eval changes its schema often and keeps no old spellings. The message names the releases that have the key. A leftover at the top of a task is ignored, and only a warning.",
    fix: "Migrates the key: `stop_when` and `max_steps_to_decide` to a `stop_early` block, `effort` to `sdk_options.effort`, and (unsafe) `reference.file` or `reference.code` to a folder of its own. `parallel_trials` and leftovers are removed: safely if they hold a bare number or switch, unsafely if one word, and only in the editor if more.",
    bad: "simulation: { enabled: true, persona: A clerk., goal: Get a report., parallel_trials: true }",
    good: "simulation: { enabled: true, persona: A clerk., goal: Get a report. }",
    flags: { release: "0.9.0" },
  },
  levelOf: ({ effect }) => (effect === "ignored" ? "warning" : undefined),
  fixes(input, { subject, release }) {
    const { at, strayIn } = input.refusal;
    const key = String(at.key);
    if (!strayIn) return key.endsWith("stop_early") ? migrateSwitch(input, subject) : [];
    if (lookUp(strayIn.model.retired, key)) return drop(input, subject);
    const isGone = historyOf(strayIn.model, key).some(({ since }) => during(release, { since }));
    return (isGone && lookUp(MIGRATIONS, key)?.(input, subject)) || [];
  },
});
