import { didYouMean, listOf, quoted } from "../../base/words.ts";
import type { Criterion } from "../../framework/fields/criteria.ts";
import { awaitsRow } from "../../framework/rows.ts";
import type { Setting } from "../../framework/setting.ts";
import { defineRule } from "../rule.ts";
import { STAND_IN_LABELS } from "./label-not-allowed.ts";

const OF_SCORES = ["count", "mean", "median", "std", "min", "max", "completion_rate"];
const OF_LABELS = ["accuracy", "macro_f1", "weighted_f1", "micro_f1"];
const FOR_EACH_LABEL = ["precision", "recall", "f1"];
const OUTCOME = "so the suite fails its gate after every row has run.";

const inCode = (names: readonly string[]): string => listOf(names.map((name) => `\`${name}\``));

export const suiteMetricUnknown = defineRule({
  id: "suite-metric-unknown",
  severity: "error",
  summary: "A suite threshold can never be met.",
  docs: {
    why: `Every type has the metrics ${inCode(OF_SCORES)}. \`classification_match\` and \`skill_triggered\` add ${inCode(OF_LABELS)}, and ${inCode(FOR_EACH_LABEL.map((name) => `${name}.LABEL`))}; a skill's labels are \`yes\` and \`no\`. Any other name fails the gate, as does a minimum above 1 for anything but \`count\`.`,
    bad: `
      dataset: { rows: [{ id: a }] }
      success_criteria:
        - { type: file_exists, description: Writes it., path: out.txt, suite_thresholds: { accuracy: 0.8 } }`,
    good: `
      dataset: { rows: [{ id: a }] }
      success_criteria:
        - { type: file_exists, description: Writes it., path: out.txt, suite_thresholds: { mean: 0.8 } }`,
  },
  on: {
    task({ task }, { report }) {
      for (const criterion of task.view.get("success_criteria").items()) {
        for (const [name, minimum] of criterion.get("suite_thresholds").entries()) {
          const known = metricsOf(criterion, name);
          if (!known.includes(name)) {
            const advice = didYouMean(name, known) || ` It has ${listOf(known)}.`;
            const message = `${criterion.get("type").value} has no metric ${quoted(name)}, ${OUTCOME}${advice}`;
            report({ at: minimum, span: minimum.origin.keySpan, message });
          } else if (name !== "count" && (minimum.value ?? 0) > 1) {
            report({ at: minimum, message: `${name} is never above 1, ${OUTCOME} Write a share from 0 to 1.` });
          }
        }
      }
    },
  },
});

function metricsOf(criterion: Setting<Criterion>, asked: string): string[] {
  if (!criterion.as("skill_triggered", "classification_match")) return OF_SCORES;
  const listed = criterion.as("classification_match")?.get("allowed_labels");
  const isOpen = listed && (listed.value?.some(awaitsRow) ?? true);
  const labels = isOpen
    ? [asked.slice(asked.indexOf(".") + 1)]
    : listed?.value
      ? [...listed.value, ...STAND_IN_LABELS]
      : ["yes", "no"];
  return [...OF_SCORES, ...OF_LABELS, ...FOR_EACH_LABEL.flatMap((name) => labels.map((label) => `${name}.${label}`))];
}
