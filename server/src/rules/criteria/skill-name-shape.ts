import { quoted } from "../../base/words.ts";
import { set, unsafe } from "../fix.ts";
import { defineRule } from "../rule.ts";
import { comesFromRow, inRow, knownText, rewrite } from "./rows.ts";

export const skillNameShape = defineRule({
  id: "skill-name-shape",
  severity: "error",
  summary: "A skill is named in a way that `skill_triggered` cannot match.",
  docs: {
    why: "The `plugin:` prefix is cut from what the agent calls, and not from `skill_name`, so a prefixed name is never seen. And any `expected_skill` that is not exactly `skill_name` asks that the skill is *not* used, `yes` and the prefixed name included. An empty `expected_skill`, or another skill's name, is a proper negative check.",
    bad: `
      success_criteria:
        - { type: skill_triggered, description: Uses it., skill_name: review, expected_skill: "yes" }`,
    good: `
      success_criteria:
        - { type: skill_triggered, description: Uses it., skill_name: review, expected_skill: review }`,
    fix: "Unsafe: strips the prefix, or copies `skill_name` to `expected_skill`.",
  },
  on: {
    criterion({ criterion, row }, { report }) {
      const check = criterion.as("skill_triggered");
      if (!check) return;
      const [name, expected] = [check.get("skill_name"), check.get("expected_skill")];
      const [watched, wanted] = [knownText(name), knownText(expected)];
      if (watched === undefined || wanted === undefined) return;
      const bare = withoutPrefix(watched);
      const meansYes = /^(?:yes|true)$/i.test(wanted) || withoutPrefix(wanted) === bare;
      if (bare !== watched) {
        const changed = meansYes && wanted !== bare ? [name, expected] : [name];
        const outcome = wanted === watched ? "the check can never pass" : "the check can never fail";
        report({
          at: name,
          message: `${inRow(row, name)}A skill is seen without its plugin's prefix, so ${outcome}. Write ${quoted(bare)}.`,
          fixes:
            !bare || [name, expected].some(comesFromRow)
              ? []
              : [unsafe("Strip the prefix", ...changed.map((each) => set(each, bare)))],
        });
      } else if (meansYes && wanted !== watched) {
        report({
          at: expected,
          message: `${inRow(row, expected)}${quoted(wanted)} is not skill_name, so this passes only if the agent does not use ${quoted(watched)}. To ask for the skill, repeat its name.`,
          fixes: rewrite("Copy skill_name", expected, comesFromRow(name) ? undefined : watched),
        });
      }
    },
  },
});

function withoutPrefix(name: string): string {
  return name.slice(name.lastIndexOf(":") + 1);
}
