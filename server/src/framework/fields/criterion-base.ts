import { withArticle } from "../../base/words.ts";
import type { Checker } from "../schema/checker.ts";
import {
  defaulted,
  dictionary,
  type FieldTable,
  type ModelOptions,
  model,
  optional,
  required,
  type ValuesOf,
} from "../schema/describe.ts";
import { float, oneOf, text } from "../schema/scalars.ts";
import type { Field, ModelShape, Type } from "../schema/shapes.ts";
import type { Setting } from "../setting.ts";
import { fraction } from "./common.ts";

export function passThreshold(fallback: number): Field<number> {
  return defaulted(
    fraction,
    fallback,
    "The score that this criterion has to reach for the task to pass. At 0 it cannot fail, and still counts in the score.",
  );
}

const WEIGHT_DOC =
  "This criterion's share of the reported score. It has no say in the verdict, except that from 0.8.9 a weight of 0 stops gating.";
const STOP_WHEN_DOC = "Arms an early stop: the outcome that ends the run, if `run_limits.stop_early` is on.";

const base = {
  description: required(text, "What this criterion checks, for reports."),
  weight: [
    defaulted(float({ min: 0 }), 1, WEIGHT_DOC, { until: "0.9.4" }),
    defaulted(float({ min: 0, finite: true }), 1, WEIGHT_DOC, { since: "0.9.5" }),
  ],
  pass_threshold: passThreshold(0.9),
  suite_thresholds: optional(
    dictionary(float()),
    "Minimums for metrics over all rows of a dataset, such as `mean`. A met one does not excuse a failed row.",
  ),
  stop_when: [
    optional(oneOf("pass", "fail", "decided"), STOP_WHEN_DOC, { since: "0.8.4", until: "0.8.9" }),
    optional(oneOf("pass", "fail", "decided", "auto"), STOP_WHEN_DOC, {
      since: "0.8.10",
      until: "0.9.4",
      successor: "Use a stop_early block on a command_executed or skill_triggered criterion.",
    }),
  ],
};

export type BaseCriterion = ValuesOf<typeof base>;

export function criterionType<F extends FieldTable>(
  type: string,
  own: F,
  options: ModelOptions<ValuesOf<typeof base & F>>,
): Type<ValuesOf<typeof base & F>, ModelShape> {
  return model(
    `${withArticle(type)} criterion`,
    { ...base, ...own },
    {
      ...options,
      check(criterion, checker) {
        checkZeroWeight(criterion as Setting<unknown> as Setting<BaseCriterion>, checker);
        options.check?.(criterion, checker);
      },
    },
  );
}

export const anyCriterion: ModelShape = { ...criterionType("", {}, {}), name: "criterion" };

function checkZeroWeight(criterion: Setting<BaseCriterion>, checker: Checker): void {
  const weight = criterion.get("weight");
  if (weight.value !== 0 || !checker.during({ since: "0.8.9" })) return;
  const gate = ["suite_thresholds", "stop_when", "stop_early"]
    .map((key) => criterion.child(key))
    .find(({ isSet }) => isSet);
  if (gate) checker.conflict(weight, `weight: 0 makes a criterion advisory, so it cannot have ${gate.name}.`, gate);
}
