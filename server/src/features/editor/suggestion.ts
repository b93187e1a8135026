import type { Span } from "../../base/text.ts";
import { escaped, inline } from "../../yaml/edit-write.ts";
import { resolvePlain } from "../../yaml/scalars.ts";
import type { Cursor } from "./cursor.ts";

export type SuggestionKind = "key" | "value" | "snippet" | "file" | "folder" | "variable" | "rule";

/** Suggestions come in the order in which to show them. */
export interface Suggestion {
  readonly label: string;
  readonly kind: SuggestionKind;
  /** What `text` replaces. It is on one line, and holds the cursor. */
  readonly span: Span;
  readonly text: string;
  /** The same with tab stops, in the protocol's syntax. Its later lines are indented relative to the cursor's line. */
  readonly snippet?: string;
  /** What the typed text is matched against, where that is not the label. */
  readonly filter?: string;
  /** It leaves the cursor where there is more to choose from. */
  readonly leadsOn?: boolean;
  readonly detail?: string;
  /** Markdown. */
  readonly doc?: string;
}

/** A text as it has to be written to be the whole scalar at the cursor: `off` and `a #b` need quotes. */
export function spelling(value: string, { style, inFlow, origin }: Cursor): string {
  // The config is YAML 1.2, where `off` is a word.
  if (origin.source.kind === "config" && /^[a-z]+$/.test(value) && resolvePlain(value, "yaml-1.2")?.type === "string")
    return value;
  if (style === "plain") return inline(value, inFlow);
  return escaped(value, style) ?? value;
}
