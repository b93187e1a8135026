import { groupBy } from "../../base/collections.ts";
import { defineRule } from "../rule.ts";

export const duplicateCriterion = defineRule({
  id: "duplicate-criterion",
  severity: "warning",
  summary: "A task has the same criterion twice.",
  docs: {
    why: "Its weight counts twice, and the check that the copy was to become is missing. Removing it changes the score, so there is no fix. A repeat with another description is taken as deliberate.",
    bad: `
      success_criteria:
        - { type: file_exists, description: Writes the report., path: report.md }
        - { type: file_exists, description: Writes the report., path: report.md }`,
    good: `
      success_criteria:
        - { type: file_exists, description: Writes the report., path: report.md, weight: 2 }`,
  },
  on: {
    task({ task }, { report }) {
      const criteria = task.view.get("success_criteria").items();
      for (const namesakes of groupBy(criteria, (criterion) => criterion.get("description").value).values()) {
        if (namesakes.length === 1) continue;
        const sound = namesakes.filter(({ problems, value }) => problems.length === 0 && value);
        for (const [first, ...copies] of groupBy(sound, ({ value }) => JSON.stringify(value)).values()) {
          for (const copy of copies) {
            report({
              at: copy,
              message: `This repeats ${first.name} exactly, so that check counts twice in the score. Remove it, or change it to the check that was meant.`,
              related: [{ at: first, message: "The first one is here" }],
            });
          }
        }
      }
    },
  },
});
