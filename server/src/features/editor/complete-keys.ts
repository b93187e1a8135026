import { lookUp } from "../../base/collections.ts";
import type { Release } from "../../base/release.ts";
import { lineStart } from "../../base/text.ts";
import type { Origin } from "../../framework/origin.ts";
import { refuseOverridePath } from "../../framework/overrides.ts";
import { boolean } from "../../framework/schema/scalars.ts";
import { type Field, fieldsAt, type ModelShape, type Shape } from "../../framework/schema/shapes.ts";
import { modelsOf } from "../../framework/schema/walk.ts";
import { childKeys } from "../../yaml/nodes.ts";
import { configTopicOf } from "./config-topics.ts";
import type { Cursor } from "./cursor.ts";
import { describeShape, typeKeyDoc, typesOf } from "./describe.ts";
import type { EditorFile } from "./file.ts";
import { ruleSuggestions } from "./rule-ids.ts";
import { modelsAt, tagOf, unionOf } from "./schema-at.ts";
import type { Suggestion } from "./suggestion.ts";

/** The keys that a mapping of this shape can still take, the required ones first. */
export function keySuggestions(file: EditorFile, cursor: Cursor, mapping: Origin, shape: Shape): Suggestion[] {
  const present = new Set(childKeys(mapping.node));
  const topic = configTopicOf(mapping);
  if (topic === "levels") {
    const rules = ruleSuggestions(file, cursor.span).filter(({ label }) => !present.has(label));
    return rules.map((rule) => ({
      ...rule,
      leadsOn: cursor.lacksColon,
      text: cursor.lacksColon ? `${rule.text}: ` : rule.text,
    }));
  }
  const fields = topic === "overrides" ? overridePaths(file.models.task, "", file) : freeFields(file, mapping, shape);
  const union = unionOf(shape);
  return [...new Map(fields)]
    .filter(([key, { aliases = [] }]) => ![key, ...aliases].some((name) => present.has(name)))
    .sort(([, left], [, right]) => Number(!!left.fallback) - Number(!!right.fallback))
    .map(([key, field]) => ({
      label: key,
      kind: "key",
      span: cursor.span,
      text: cursor.lacksColon ? `${key}: ` : key,
      snippet: cursor.lacksColon && !cursor.inFlow ? blockOpener(key, field.shape, indentAt(file, cursor)) : undefined,
      leadsOn: cursor.lacksColon && ((union && key === "type") || hasChoices(field.shape, cursor.inFlow)),
      detail: describeShape(field.shape),
      doc: union && key === "type" ? typeKeyDoc(union) : field.doc,
    }));
}

/** Whether completion has something to offer right after a key of this shape. */
function hasChoices(shape: Shape, inFlow: boolean): boolean {
  if (shape.kind === "scalar") return shape.options !== undefined || shape.expected === boolean.expected;
  const block = shape.kind === "list" ? shape.item : shape;
  return !inFlow && (block.kind === "model" || unionOf(block) !== undefined);
}

/** The fields that every possible model has, less those that a written key or the type rules out. */
function freeFields(file: EditorFile, mapping: Origin, shape: Shape): [string, Field][] {
  const [first, ...others] = modelsAt(shape, mapping, file);
  if (!first) return [];
  const { exclusive = [] } = first;
  const forced = Object.keys(lookUp(unionOf(shape)?.aliases, tagOf(mapping))?.forces ?? {});
  const ruledOut = [...forced, ...(exclusive.some((key) => mapping.child(key).node) ? exclusive : [])];
  return [...fieldsAt(first, file.release)].filter(
    ([key]) => !ruledOut.includes(key) && others.every((model) => fieldsAt(model, file.release).has(key)),
  );
}

/** What `-D` can set. */
function overridePaths(shape: Shape, prefix: string, file: EditorFile): [string, Field][] {
  const { release } = file;
  return modelsOf(shape, release)
    .flatMap((model) => [...fieldsAt(model, release)])
    .flatMap(([key, field]): [string, Field][] => {
      const inner = overridePaths(field.shape, `${prefix}${key}.`, file);
      if (inner.length > 0) return inner;
      return refuseOverridePath((prefix + key).split("."), file) ? [] : [[prefix + key, field]];
    });
}

/** What lines a new line up with the word at the cursor, beyond the indent of the cursor's line. */
function indentAt({ source: { text } }: EditorFile, { span, lacksDash }: Cursor): string {
  const lead = text.slice(lineStart(text, span.start), span.start);
  return " ".repeat(lead.trimStart().length + (lacksDash ? 2 : 0));
}

/** A block starts on the next line. A list of plain values is as often written on one line, so that is left open. */
function blockOpener(key: string, shape: Shape, indent: string): string | undefined {
  if (shape.kind === "list") return shape.item.kind === "scalar" ? undefined : `${key}:\n${indent}  - $0`;
  return ["model", "union", "dictionary"].includes(shape.kind) ? `${key}:\n${indent}  $0` : undefined;
}

/** A whole item of each type, such as a criterion, with the keys that it needs. */
export function itemSnippets(file: EditorFile, cursor: Cursor, shape: Shape): Suggestion[] {
  if (shape.kind !== "union" || shape.untagged) return [];
  const separator = cursor.inFlow ? ", " : `\n${indentAt(file, cursor)}`;
  const wrapped = (body: string): string => (cursor.isKey ? body : `{ ${body} }`);
  return typesOf(shape, file).map(({ tag, doc, model }) => {
    const entries = startingFields(model, file.release).map(
      ([key, field], index) => `${key}: ${slot(field, index + 1)}`,
    );
    return {
      label: tag,
      kind: "snippet",
      span: cursor.span,
      text: wrapped(`type: ${tag}`),
      snippet: wrapped([`type: ${tag}`, ...entries].join(separator)),
      doc,
    };
  });
}

/** The required fields, and the first regex: a criterion that may go without one is rarely meant to. */
function startingFields(model: ModelShape, release: Release): [string, Field][] {
  const fields = [...fieldsAt(model, release)].filter(([key]) => key !== "type");
  const regex = fields.find(([, { role }]) => role === "regex");
  return fields.filter((entry) => !entry[1].fallback || entry === regex);
}

function slot({ shape, role }: Field, number: number): string {
  if (role === "regex") return `'$${number}'`;
  return shape.kind === "list" ? `[$${number}]` : shape.kind === "dictionary" ? `{ $${number} }` : `$${number}`;
}
