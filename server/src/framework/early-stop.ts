import { during, type Release } from "../base/release.ts";
import type { Criterion } from "./fields/criteria.ts";
import type { Task } from "./fields/task.ts";
import type { Framework } from "./framework.ts";
import type { Problem } from "./problem.ts";
import type { CriterionInstance } from "./rows.ts";
import { Checker } from "./schema/checker.ts";
import type { Setting } from "./setting.ts";

export type Polarity = "pass" | "fail";

/** The key that arms a criterion in the release that it was loaded for, if it is set. */
export function armingOf(criterion: Setting<Criterion>): Setting | undefined {
  const arming = criterion.children?.get("stop_early") ?? criterion.children?.get("stop_when");
  return arming?.isSet ? arming : undefined;
}

/** The setting that turns early stop on for a resolved task, if it is on. */
export function earlyStopSwitch(task: Setting<Task>, release: Release): Setting | undefined {
  const toggle = task.get("run_limits").get("stop_early");
  if (during(release, { until: "0.9.4" })) return toggle.value ? toggle : undefined;
  return toggle.value === null ? task.get("success_criteria").items().map(armingOf).find(Boolean) : undefined;
}

/** The outcomes that can be certain before the agent has finished; undefined where a value is invalid. */
export function decidablePolarities(criterion: Setting<Criterion>, release: Release): Polarity[] | undefined {
  const { value } = criterion;
  if (value?.type === "command_executed")
    return value.max_count !== null ? ["fail"] : value.min_count > 0 ? ["pass"] : [];
  if (value?.type !== "skill_triggered") return value && [];
  return during(release, { until: "0.8.8" })
    ? ["pass", "fail"]
    : [value.expected_skill === value.skill_name ? "pass" : "fail"];
}

/** Each of these stops the whole run. */
export function checkEarlyStop(
  task: Setting<Task>,
  criteria: readonly CriterionInstance[],
  { release, matrix }: Framework,
): Problem[] {
  const checker = new Checker(release);
  const limits = task.get("run_limits");
  const usesStopWhen = checker.during({ until: "0.9.4" });
  if (!usesStopWhen && limits.get("stop_early").value === true) {
    const message =
      "run_limits.stop_early: true is refused since coder-eval 0.9.5. Arm a criterion with its own stop_early block.";
    checker.report({ kind: "removed-key", at: limits.get("stop_early").origin, message });
  }
  const toggle = earlyStopSwitch(task, release);
  if (toggle) {
    const [dialog, threshold] = [task.get("simulation").get("enabled"), limits.get("stop_early_gate_threshold")];
    if (dialog.value) checker.conflict(toggle, "An early stop does not work in a simulated dialog.", dialog);
    if (threshold.value === 0)
      checker.conflict(threshold, "With an early stop, stop_early_gate_threshold has to be above 0.", toggle);
    const harness = task.get("agent").get("type").value;
    if (harness && matrix.cell("stop_early", harness).state === "rejected") {
      checker.report({
        kind: "harness-rejects-field",
        at: toggle.origin,
        harness,
        message: `cannot stop early in coder-eval ${release}.`,
      });
    }
    if (usesStopWhen) checkStopWhen(toggle, criteria, checker);
  }
  return checker.problems.map((problem) => ({ ...problem, effect: "aborts" }));
}

function checkStopWhen(toggle: Setting, criteria: readonly CriterionInstance[], checker: Checker): void {
  if (criteria.length > 0 && criteria.every(({ criterion }) => criterion.get("stop_when").value === null)) {
    checker.conflict(toggle, "stop_early needs a criterion with stop_when.");
  }
  for (const { criterion } of criteria) {
    const [when, steps] = [criterion.get("stop_when"), criterion.get("max_steps_to_decide")];
    const decidable = when.value && decidablePolarities(criterion, checker.release);
    if (!when.value || !decidable) continue;
    const needed: Polarity[] =
      when.value === "decided" ? ["pass", "fail"] : when.value === "auto" ? decidable : [when.value];
    if (decidable.length === 0)
      checker.conflict(when, "This criterion cannot be decided while the agent runs.", toggle);
    else if (needed.some((polarity) => !decidable.includes(polarity))) {
      checker.conflict(
        when,
        `While the agent runs, this criterion can only ${decidable[0]}. Write stop_when: ${decidable[0]}.`,
        toggle,
      );
    } else if (steps.isSet && !decidable.includes("pass")) {
      checker.conflict(steps, "max_steps_to_decide needs a criterion that can pass while the agent runs.", toggle);
    }
  }
}
