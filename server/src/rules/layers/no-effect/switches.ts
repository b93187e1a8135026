import { countOf, didYouMean, quoted } from "../../../base/words.ts";
import type { Plan } from "../../../framework/plan.ts";
import type { Subject, TaskSubject } from "../../../project/subject.ts";
import { set, unsafe } from "../../fix.ts";
import { launchesOf } from "../../inputs/launches.ts";
import type { Context } from "../../rule.ts";
import { ownSettings, reportIfIdle } from "./own-settings.ts";

/** Settings that work only together with another. */
export function checkSwitches(subject: Subject, context: Context<never>): void {
  checkSimulation(subject, context);
  checkCacheCounts(subject, context);
  checkRepeats(subject, context);
  if (subject.role !== "task") return;
  checkCriteria(subject, context);
  checkSampling(subject, context);
}

/** `enabled: false` in any layer is a choice. A block without a goal only prepares the tasks that have one. */
function checkSimulation(subject: Subject, context: Context<never>): void {
  for (const at of ownSettings(subject, "simulation").filter(({ children }) => children?.has("goal"))) {
    const message = "The dialog is off without enabled: true, so the whole simulation block is unused.";
    const fixes = [unsafe("Set enabled: true", set(at.child("enabled"), true))];
    const isOff = ({ config }: Plan): boolean => !config.get("simulation").get("enabled").isWritten;
    reportIfIdle({ at, message, fixes, isCertain: subject.role === "experiment" }, isOff, context);
  }
}

function checkCacheCounts(subject: Subject, context: Context<never>): void {
  const hasNoBudget = ({ config }: Plan): boolean =>
    ["max_input_tokens", "max_total_tokens"].every((key) => config.get("run_limits").child(key).value === null);
  for (const key of ["count_cached_input", "count_cache_creation"]) {
    for (const at of ownSettings(subject, "run_limits", key).filter(({ value }) => value === true)) {
      const message = `${key} counts only against max_input_tokens and max_total_tokens, and neither is set.`;
      reportIfIdle({ at, message }, hasNoBudget, context);
    }
  }
}

function checkRepeats(subject: Subject, { report }: Context<never>): void {
  for (const { repeats, config } of launchesOf(subject)) {
    if ((repeats.value ?? 1) === 1) continue;
    const trials = config.get("simulation").get("n_trials");
    if (!config.get("simulation").get("enabled").value || [undefined, 1, repeats.value].includes(trials.value))
      continue;
    report({
      at: repeats,
      message: "repeats is ignored for a dialog whose n_trials is above 1: that number of trials runs instead.",
      related: [{ at: trials, message: `n_trials is ${trials.value} here` }],
    });
  }
}

function checkCriteria({ task }: TaskSubject, context: Context<never>): void {
  const criteria = task.view.get("success_criteria").items();
  for (const criterion of criteria) {
    const match = criterion.children?.has("stdout_match") && criterion.as("run_command")?.get("stdout_match");
    if (
      !match ||
      criterion.problems.length > 0 ||
      (match.value ?? "exact") === "exact" ||
      criterion.child("expected_stdout").value !== null
    )
      continue;
    const message =
      "stdout_match does nothing without expected_stdout, so the output is not checked. Add the text to expect.";
    context.report({ at: match, message });
  }
  const at = criteria.map(({ children }) => children?.get("stop_when")).find((when) => when?.value);
  if (!at) return;
  const message = "stop_when does nothing until run_limits.stop_early is true.";
  reportIfIdle({ at, message }, ({ config }) => !config.get("run_limits").get("stop_early").isWritten, context);
}

function checkSampling({ task, rows }: TaskSubject, { report }: Context<never>): void {
  if (!rows?.[0]) return;
  const dataset = task.view.get("dataset");
  const [size, field, seed] = [
    dataset.get("sample_per_stratum"),
    dataset.get("stratify_field"),
    dataset.get("sample_seed"),
  ];
  const name = field.value;
  if (!size.value || name === undefined || rows.some(({ cells }) => Object.hasOwn(cells, name))) return;
  // With a seed, `rows` is the sample already.
  if (rows.length < size.value || (rows.length === size.value && !seed.isSet)) return;
  const drawn = seed.isSet ? "" : ", drawn anew each time";
  report({
    at: field.isWritten ? field : size,
    // With a seed and no field, a plain sample may be what is meant.
    severity: field.isWritten || !seed.isSet ? "warning" : "info",
    message: `No row has ${quoted(name)}, the stratify_field, so all are one stratum: the sample is ${countOf(size.value, "row")} in all${drawn}.${didYouMean(name, Object.keys(rows[0].cells))}`,
  });
}
