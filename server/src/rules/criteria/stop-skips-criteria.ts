import type { Release } from "../../base/release.ts";
import { lineEnd } from "../../base/text.ts";
import { listOf } from "../../base/words.ts";
import { armingOf, decidablePolarities, earlyStopSwitch } from "../../framework/early-stop.ts";
import type { Criterion } from "../../framework/fields/criteria.ts";
import type { Setting } from "../../framework/setting.ts";
import { defineRule } from "../rule.ts";
import { acceptsAnyCount, gates } from "./grading.ts";

const MAX_NAMED = 3;
const KNOWINGLY_UNARMED = /\b(?:advisory|unarmed|not armed)\b/i;

export const stopSkipsCriteria = defineRule({
  id: "stop-skips-criteria",
  severity: "warning",
  summary: "A stop on pass lets the task succeed while other criteria fail.",
  docs: {
    why: "Once an early stop fires, only the armed criteria decide the task. The others are scored on the unfinished work and may fail freely. The rule is silent on a criterion that does not gate, on one whose description or a comment on its lines calls it advisory or unarmed, and where `run_limits.stop_early` turns the stop off in every run.",
    bad: `
      success_criteria:
        - { type: command_executed, description: Builds., command_pattern: make, stop_early: { on_pass: stop } }
        - { type: file_exists, description: Writes it., path: out.txt }`,
    good: `
      success_criteria:
        - { type: command_executed, description: Builds., command_pattern: make }
        - { type: file_exists, description: Writes it., path: out.txt }`,
    releases: "0.8.4 and later",
  },
  on: {
    task({ criteria, plans, task }, { release, report }) {
      const stop = criteria.map(({ criterion }) => stopOnPass(criterion, release)).find(Boolean);
      if (!stop || !plans.some(({ config }) => earlyStopSwitch(config, release))) return;
      const unarmed = task.view
        .get("success_criteria")
        .items()
        .filter((each) => isSkipped(each, release));
      if (unarmed.length === 0) return;
      const names =
        unarmed.length > MAX_NAMED ? `${unarmed.length} other criteria` : listOf(unarmed.map(({ name }) => name));
      report({
        at: stop,
        message: `When this stops the run, only armed criteria decide the task, so it can succeed while ${names} ${unarmed.length === 1 ? "fails" : "fail"}. Do not stop on a pass. If that is meant, put the word "advisory" in the description of each criterion that may fail.`,
        related: unarmed.map((at) => ({ at, message: "This is not armed" })),
      });
    },
  },
});

/** The setting that ends the run when the criterion passes. */
function stopOnPass(criterion: Setting<Criterion>, release: Release): Setting | undefined {
  const arming = armingOf(criterion);
  const trigger = arming?.children ? arming.child("on_pass") : arming;
  if (!trigger?.isSet || trigger.value === "continue" || trigger.value === "fail") return undefined;
  return decidablePolarities(criterion, release)?.includes("pass") ? trigger : undefined;
}

function isSkipped(criterion: Setting<Criterion>, release: Release): boolean {
  if (armingOf(criterion) || criterion.problems.length > 0 || acceptsAnyCount(criterion)) return false;
  return gates(criterion, release) === true && !notesOn(criterion).some((note) => KNOWINGLY_UNARMED.test(note));
}

/** Its description, and the comments on its own lines. */
function notesOn(criterion: Setting<Criterion>): string[] {
  const { source, extent } = criterion.origin;
  const last = lineEnd(source.text, extent.end - 1);
  const comments = source.document.comments.filter(({ start }) => extent.start <= start && start < last);
  return [criterion.get("description").value ?? "", ...comments.map(({ start, end }) => source.text.slice(start, end))];
}
