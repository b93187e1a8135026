import type { Origin } from "../../framework/origin.ts";
import type { Workspace } from "../../project/workspace.ts";
import { childKeys } from "../../yaml/nodes.ts";
import { itemSnippets, keySuggestions } from "./complete-keys.ts";
import { valueSuggestions } from "./complete-values.ts";
import { type Cursor, cursorAt } from "./cursor.ts";
import { type EditorFile, editorFile } from "./file.ts";
import { policyWordSuggestions } from "./policy-words.ts";
import { rowSuggestions } from "./row-references.ts";
import { directiveAt, directiveSuggestions, ruleSuggestions } from "./rule-ids.ts";
import { formOf, type KeySchema, schemaAt } from "./schema-at.ts";
import type { Suggestion } from "./suggestion.ts";

export function complete(workspace: Workspace, path: string, offset: number): Suggestion[] {
  const file = editorFile(workspace, path);
  if (!file) return [];
  const directive = file.framework && directiveAt(file, offset);
  if (directive) {
    const { span, listed } = directive;
    if (!listed) return directiveSuggestions(file, span);
    return ruleSuggestions(file, span).filter(({ label }) => !listed.includes(label));
  }
  const cursor = cursorAt(file.source, offset);
  if (!cursor) return [];
  const inText = cursor.isKey ? undefined : policyWordSuggestions(cursor.origin, file.source.text, offset);
  const words = inText ?? rowSuggestions(file, cursor);
  if (words) return words;
  const target = cursor.isKey ? cursor.origin.parent : cursor.origin;
  const place = target && schemaAt(target, file);
  if (!target || !place) return [];
  if (cursor.isKey) return forWord(file, cursor, target, place);
  const items = cursor.inFlow && typeof target.key === "number" ? itemSnippets(file, cursor, place.shape) : [];
  return [...items, ...valueSuggestions(file, cursor, target, place)];
}

/** A word that was read as a key of `holder`. The shape says whether it is one, or a value, or a list's first item. */
function forWord(file: EditorFile, cursor: Cursor, holder: Origin, place: KeySchema): Suggestion[] {
  const shape = formOf(place.shape, holder.node);
  const isAlone = cursor.lacksColon && childKeys(holder.node).length === 1;
  if (shape.kind === "list") {
    if (!isAlone || cursor.inFlow) return [];
    return forWord(file, { ...cursor, lacksDash: true }, holder.child(0), { shape: shape.item, role: place.role });
  }
  const isItem = typeof holder.key === "number";
  // An item that is not written yet has no node, and so no other keys.
  const startsItem = isItem && (isAlone || !holder.node);
  const suggestions =
    shape.kind === "scalar"
      ? isAlone || startsItem
        ? valueSuggestions(file, cursor, holder, place)
        : []
      : [...(startsItem ? itemSnippets(file, cursor, shape) : []), ...keySuggestions(file, cursor, holder, shape)];
  return cursor.lacksDash
    ? suggestions.filter(({ span }) => span.start === cursor.span.start).map(withDash)
    : suggestions;
}

function withDash(suggestion: Suggestion): Suggestion {
  const { text, snippet } = suggestion;
  return { ...suggestion, text: `- ${text}`, snippet: snippet && `- ${snippet}` };
}
