import { unique } from "../../base/collections.ts";
import { RELEASES } from "../../base/release.ts";
import { TODO_TOOLS, toolRows } from "../../framework/matrix/tool-rows.ts";
import type { Origin } from "../../framework/origin.ts";
import { boolean } from "../../framework/schema/scalars.ts";
import { AS_WRITTEN } from "../../project/config-fields.ts";
import { childKeys, toPlain } from "../../yaml/nodes.ts";
import { configTopicOf } from "./config-topics.ts";
import type { Cursor } from "./cursor.ts";
import { typesOf } from "./describe.ts";
import type { EditorFile } from "./file.ts";
import { toolRow } from "./matrix-rows.ts";
import { pathSuggestions, pathUseOf } from "./paths.ts";
import type { KeySchema } from "./schema-at.ts";
import { type Suggestion, spelling } from "./suggestion.ts";

type Choice = Pick<Suggestion, "label" | "doc">;

export function valueSuggestions(file: EditorFile, cursor: Cursor, origin: Origin, place: KeySchema): Suggestion[] {
  const use = pathUseOf(origin, place);
  const { span, style } = cursor;
  const isOneLine = style !== "block" && !/[\r\n]/.test(file.source.text.slice(span.start, span.end));
  if (use) return isOneLine || use === "words" ? pathSuggestions(file, cursor, origin, use) : [];
  if (!isOneLine) return [];
  const list = origin.parent?.node;
  const listed = list?.kind === "sequence" ? list.items.map(toPlain) : [];
  const words = wordsFor(file, origin, place).filter(({ label }) => !listed.includes(label));
  const literals = style === "plain" ? literalsFor(place) : [];
  return [
    ...words.map((word): Suggestion => ({ ...word, kind: "value", span, text: spelling(word.label, cursor) })),
    ...literals.map((label): Suggestion => ({ label, kind: "value", span, text: label })),
  ];
}

function wordsFor(file: EditorFile, origin: Origin, { shape, role, picks }: KeySchema): Choice[] {
  const topic = configTopicOf(origin);
  const union = topic === "harness" ? file.models.agent : picks;
  const types = union ? typesOf(union, file).map(({ tag, doc }) => ({ label: tag, doc })) : [];
  if (topic === "harness") {
    const declared = childKeys(origin.source.root.child("custom-harnesses").node).map(String);
    const others = declared.filter((name) => !types.some(({ label }) => label === name)).map((label) => ({ label }));
    return [...types, ...others, { label: AS_WRITTEN, doc: "A launch without `--type`." }];
  }
  if (union) return types;
  if (topic === "release") return RELEASES.toReversed().map((label) => ({ label }));
  if (role === "tool" && shape.kind === "scalar")
    return unique([...Object.keys(toolRows), ...TODO_TOOLS]).map((label) => ({ label, doc: toolRow(file, label) }));
  return shape.kind === "scalar" ? (shape.options ?? []).map((label) => ({ label })) : [];
}

/** `null` is offered only where the field's doc gives it a meaning. Elsewhere it is the same as leaving the key out. */
function literalsFor({ shape, field }: KeySchema): string[] {
  const isBoolean = shape.kind === "scalar" && shape.expected === boolean.expected;
  return [
    ...(isBoolean ? ["true", "false"] : []),
    ...(field?.nullable && field.doc.includes("`null`") ? ["null"] : []),
  ];
}
