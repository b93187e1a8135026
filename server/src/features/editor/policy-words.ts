// The variables and the function that a policy's expression has beyond JMESPath's own.

import { lookUp } from "../../base/collections.ts";
import type { Span } from "../../base/text.ts";
import type { Origin } from "../../framework/origin.ts";
import { variablesOn } from "../../project/config-policies.ts";
import { toPlain } from "../../yaml/nodes.ts";
import { configTopicOf } from "./config-topics.ts";
import type { Suggestion } from "./suggestion.ts";

const DOCS: Readonly<Record<string, string>> = {
  $path: "The file's path from the config's folder, such as `tasks/billing/refund.yaml`.",
  $name: "The file's name without its extension, such as `refund`.",
  $folder: "The name of the folder that holds the file, such as `billing`.",
  $folders: 'The names of the folders on the path, such as `["tasks", "billing"]`.',
  $task: "The whole task, also inside `each` or a filter.",
  $inherited: "What the task would get if it set nothing. The policy then reports only what holds in every run.",
  $experiment: "The whole experiment, also inside `each` or a filter.",
  matches: "`matches(text, pattern)` is Python's `re.search`. It is false for a missing key.",
};

/** No word that we know is longer. */
const REACH = 20;

/** Undefined outside an expression. `origin` may lie in a mended copy of `text`. */
export function policyWordSuggestions(origin: Origin, text: string, offset: number): Suggestion[] | undefined {
  if (configTopicOf(origin) !== "expression") return undefined;
  const span = wordAround(text, offset);
  // After a dot comes a key of the task.
  if (text[span.start - 1] === ".") return [];
  const on = toPlain(origin.parent?.child("on").node) === "experiment" ? "experiment" : "task";
  const variables = variablesOn(on).map((name): Suggestion => {
    const label = `$${name}`;
    return { label, kind: "variable", span, text: label, doc: DOCS[label] };
  });
  return [
    ...variables,
    { label: "matches", kind: "snippet", span, text: "matches(", snippet: "matches($0)", doc: DOCS.matches },
  ];
}

export function policyWordAt(origin: Origin, offset: number): { span: Span; markdown: string } | undefined {
  if (configTopicOf(origin) !== "expression") return undefined;
  const { text } = origin.source;
  const span = wordAround(text, offset);
  const word = text.slice(span.start, span.end);
  const markdown = word.startsWith("$") || text[span.end] === "(" ? lookUp(DOCS, word) : undefined;
  return markdown ? { span, markdown } : undefined;
}

function wordAround(text: string, offset: number): Span {
  const [before = ""] = /\$?\w*$/.exec(text.slice(Math.max(0, offset - REACH), offset)) ?? [];
  const [after = ""] = /^\$?\w*/.exec(text.slice(offset, offset + REACH)) ?? [];
  return { start: offset - before.length, end: offset + after.length };
}
