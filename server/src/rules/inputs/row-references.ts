import type { Span } from "../../base/text.ts";
import { awaitsRow, FILLED_IN, ROW_REFERENCE } from "../../framework/rows.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Subject, TaskSubject } from "../../project/subject.ts";

/** A `${row.x}` that coder-eval leaves as written. */
export interface RowReference {
  readonly at: Setting;
  readonly span: Span;
  readonly text: string;
  readonly name: string;
}

/** In code that binds `row`, the same spelling is a template literal, or a price in Python's f-string. */
const BINDS_ROW = /\b(?:const|let|var) row\b|\bfor (?:\w+, ?)?row in\b|\brow\)? ?=>|\(row[,):]/;
const ANY_NAME = /\$\{row\.([\w.-]{1,80})\}/g;

/** Those in places that no row is ever put into. A description is for people, and may well speak of one. */
export function strayRowReferences(subject: Subject): (RowReference & { readonly isInHook: boolean })[] {
  const view: Setting = subject.role === "task" ? subject.task.view : subject.experiment.view;
  if (!mayHoldReference(subject)) return [];
  const isStray = (path: readonly unknown[]): boolean =>
    path.at(-1) !== "description" &&
    (subject.role === "experiment" || !["dataset", "initial_prompt_file", ...FILLED_IN].includes(String(path[0])));
  return referencesIn(view, ROW_REFERENCE)
    .filter(({ at }) => isStray(at.origin.path))
    .map((reference) => ({ ...reference, isInHook: reference.at.origin.key === "command" }))
    .filter(
      ({ name, at, isInHook }) =>
        subject.role === "experiment" ||
        isInHook ||
        isColumn(name, subject) ||
        (subject.task.view.get("dataset").isSet && !isFileText(at)),
    );
}

/** Those in the prompt and the criteria: with no dataset all of them, and else those whose name is no identifier. */
export function unfilledRowReferences(subject: TaskSubject): RowReference[] {
  if (!mayHoldReference(subject)) return [];
  const { view } = subject.task;
  const pattern = view.get("dataset").isSet ? /\$\{row\.(\w*[.-][\w.-]{0,80}|\d\w*)\}/g : ANY_NAME;
  return FILLED_IN.flatMap((key) => referencesIn(view.child(key), pattern));
}

/** A prompt's file may hold one too. */
function mayHoldReference({ source: { text } }: Subject): boolean {
  return awaitsRow(text) || text.includes("prompt_file");
}

function isColumn(name: string, { rows }: TaskSubject): boolean {
  return rows?.[0] !== undefined && Object.hasOwn(rows[0].cells, name);
}

function isFileText({ origin }: Setting): boolean {
  return origin.key === "content" || origin.key === "code";
}

/** The first of each text. */
export function referencesIn(at: Setting, pattern: RegExp): RowReference[] {
  const { datum, children } = at;
  if (datum?.type !== "string")
    return [...(children?.values() ?? (at as Setting<unknown[]>).items())].flatMap((inner) =>
      referencesIn(inner, pattern),
    );
  const [match] = awaitsRow(datum.value) && !BINDS_ROW.test(datum.value) ? datum.value.matchAll(pattern) : [];
  if (!match) return [];
  const { 0: text, 1: name = "", index } = match;
  return [{ at, text, name, span: { start: index, end: index + text.length } }];
}
