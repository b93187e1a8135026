import type { Span } from "../../../base/text.ts";
import { ROW_REFERENCE } from "../../../framework/rows.ts";
import type { Subject } from "../../../project/subject.ts";
import { referencesIn, unfilledRowReferences } from "../../inputs/row-references.ts";
import type { Context } from "../../rule.ts";
import { ownSettings } from "./own-settings.ts";

const VARIABLE = /\$(?:[A-Za-z_]\w*|\{[A-Za-z_]\w*(?::?-[^}]*)?\})/;
/** Any other variable in a prompt may be meant for the agent's shell, which has it. */
const CRITERION_VARIABLE = /\$\{?(?:TASK|REFERENCE)_DIR\b\}?/;

/** Texts that look as if something were put into them. */
export function checkLiterals(subject: Subject, { report }: Context<never>): void {
  const names = [
    ...ownSettings(subject, "agent", "model"),
    ...ownSettings(subject, "sandbox", "docker", "image"),
    ...ownSettings(subject, "simulation", "model"),
  ];
  for (const at of names) {
    const match = VARIABLE.exec(String(at.value));
    if (match)
      report({
        at,
        within: spanOf(match),
        message: `${match[0]} is not expanded in ${at.name}, and is passed on as written. Give the value with -D instead.`,
      });
  }
  for (const at of [...ownSettings(subject, "initial_prompt"), ...ownSettings(subject, "agent", "system_prompt")]) {
    const match = CRITERION_VARIABLE.exec(String(at.value));
    if (!match || subject.framework.environment.variables.has(match[0].replace(/\W/g, ""))) continue;
    const message = `${match[0]} is not expanded in a prompt, and the agent's shell does not have it. Stage the files with a template_dir.`;
    report({ at, within: spanOf(match), message });
  }
  if (subject.role !== "task") return;
  for (const { at, span, text } of subject.rows
    ? referencesIn(subject.task.view.get("description"), ROW_REFERENCE)
    : [])
    report({
      at,
      within: span,
      severity: "info",
      message: `${text} stays as written in the description of every row.`,
    });
  const cause = subject.task.view.get("dataset").isSet
    ? "only a name of letters, digits and _ is replaced"
    : "the task has no dataset";
  const unfilled = unfilledRowReferences(subject);
  // A missing dataset is one fault, however many texts need it.
  for (const { at, span, text } of subject.rows ? unfilled : unfilled.slice(0, 1))
    report({ at, within: span, message: `${text} stays as written: ${cause}.` });
}

function spanOf({ 0: text, index }: RegExpExecArray): Span {
  return { start: index, end: index + text.length };
}
