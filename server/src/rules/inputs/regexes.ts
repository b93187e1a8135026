import type { Row } from "../../framework/dataset.ts";
import type { Criterion } from "../../framework/fields/criteria.ts";
import { awaitsRow } from "../../framework/rows.ts";
import { textsWithRole } from "../../framework/schema/walk.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject } from "../../project/subject.ts";
import { parseRegex } from "../../syntax/regex/parse.ts";
import { Flag, type Regex, type RegexError } from "../../syntax/regex/tree.ts";

export interface RegexInput {
  readonly pattern: Setting<string>;
  readonly text: string;
  readonly regex: Regex | RegexError;
  /** The mapping that holds the pattern. */
  readonly owner: Setting;
  readonly criterion: Setting<Criterion>;
  /** The dataset row that was put into the criterion. */
  readonly row?: Row;
}

export function regexesOf(subject: Subject): RegexInput[] {
  if (subject.role !== "task") return [];
  const inputs: RegexInput[] = [];
  for (const { criterion, row } of subject.criteria) {
    for (const { text: pattern, owner } of [...textsWithRole(criterion, "regex"), ...switchedOn(criterion)]) {
      const text = pattern.datum?.type === "string" ? pattern.datum.value : undefined;
      const flags = criterion.as("command_executed")
        ? Flag.dotAll
        : owner.fieldOf("flags")
          ? owner.child("flags").value
          : 0;
      if (typeof flags !== "number" || text === undefined || awaitsRow(text)) continue;
      inputs.push({ pattern: pattern as Setting<string>, text, owner, criterion, row, regex: parseRegex(text, flags) });
    }
  }
  return inputs;
}

/** Texts that a sibling key turns into a regex. */
function switchedOn(criterion: Setting<Criterion>): { text: Setting; owner: Setting }[] {
  if (criterion.as("run_command")?.get("stdout_match").value === "regex")
    return [{ text: criterion.get("expected_stdout"), owner: criterion }];
  const assertions = criterion.as("json_check")?.get("assertions").items() ?? [];
  return assertions
    .filter((owner) => owner.get("operator").value === "regex")
    .map((owner) => ({ text: owner.get("expected"), owner }));
}
