// Writes a new value as YAML, in the style of the place that it goes to.

import type { ScalarStyle } from "./nodes.ts";
import { resolvePlain } from "./scalars.ts";

/** A value as block YAML: what follows its `:` or `-` on the same line, and the lines below, indented from that column. */
export interface Written {
  readonly head: string;
  readonly body: readonly string[];
}

/** Text that is carried over as its author wrote it. */
export class Verbatim implements Written {
  constructor(
    readonly head: string,
    readonly body: readonly string[],
  ) {}
}

const LINE_WIDTH = 80;
// PyYAML refuses most of these, and takes some for line breaks. Only an escape is sure to come back the same.
const NEEDS_ESCAPE = /[^\t\n\x20-\x7e\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/u;
const NOT_PLAIN = /^[-?:,[\]{}#&*!|>'"%@`\s]|^(?:=|<<|\.\.\..*)$|[:\s]$|:\s|\s#|[\t\n]/;
const NOT_PLAIN_IN_FLOW = /[,[\]{}?:]/;

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Verbatim);
}

export function canBePlain(text: string, inFlow: boolean): boolean {
  if (NOT_PLAIN.test(text) || NEEDS_ESCAPE.test(text) || (inFlow && NOT_PLAIN_IN_FLOW.test(text))) return false;
  return resolvePlain(text, "pyyaml")?.type === "string" && resolvePlain(text, "yaml-1.2")?.type === "string";
}

/** A piece of text as it stands inside a scalar of a style, if that style can hold it. Line breaks are left to the caller. */
export function escaped(text: string, style: ScalarStyle): string | undefined {
  if (style !== "double")
    return NEEDS_ESCAPE.test(text) ? undefined : text.replaceAll("'", style === "single" ? "''" : "'");
  return JSON.stringify(text)
    .slice(1, -1)
    .replace(
      new RegExp(NEEDS_ESCAPE, "gu"),
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
}

/** Any value on one line. A string is written in `style` if that can hold it. */
export function inline(value: unknown, inFlow: boolean, style: ScalarStyle = "plain"): string {
  if (value instanceof Verbatim) return value.head.trim();
  if (typeof value === "string") return inlineText(value, inFlow, style);
  if (typeof value === "number") return numberText(value);
  if (Array.isArray(value)) return `[${value.map((item) => inline(item, true, style)).join(", ")}]`;
  if (!isMapping(value)) return String(value ?? null);
  const pairs = Object.entries(value).map(([key, item]) => flowPair(key, item));
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}

export function flowPair(key: string, value: unknown): string {
  return `${inline(key, true)}: ${inline(value, true)}`;
}

/** `step` is the file's indentation. */
export function block(value: unknown, step: number): Written {
  if (value instanceof Verbatim) return value;
  if (typeof value === "string" && value.trimEnd().includes("\n") && escaped(value, "block") !== undefined) {
    return literal(value, step);
  }
  const head = ` ${inline(value, false)}`;
  const isShortList = Array.isArray(value) && head.length <= LINE_WIDTH && !value.some(isMapping);
  const lines = isMapping(value)
    ? Object.entries(value).flatMap(([key, item]) => entryLines(key, item, step))
    : Array.isArray(value) && !isShortList
      ? value.flatMap((item) => itemLines(item, step))
      : [];
  return lines.length > 0 ? { head: "", body: indented(lines, step) } : { head, body: [] };
}

export function entryLines(key: string, value: unknown, step: number): string[] {
  const { head, body } = block(value, step);
  return [`${inline(key, false)}:${head}`, ...body];
}

export function itemLines(value: unknown, step: number): string[] {
  const { head, body } = block(value, step);
  if (head !== "") return [`-${head}`, ...body];
  const [first, ...rest] = body.map((line) => line.slice(step));
  return [`- ${first}`, ...indented(rest, 2)];
}

export function indented(lines: readonly string[], columns: number): string[] {
  return lines.map((line) => line && " ".repeat(columns) + line);
}

function literal(text: string, step: number): Written {
  const lines = text.replace(/\n$/, "").split("\n");
  const chomping = text.endsWith("\n\n") ? "+" : text.endsWith("\n") ? "" : "-";
  return { head: ` |${/^\s/.test(text) ? step : ""}${chomping}`, body: indented(lines, step) };
}

function inlineText(text: string, inFlow: boolean, style: ScalarStyle): string {
  const isQuoted = style === "single" || style === "double";
  if (!isQuoted && canBePlain(text, inFlow)) return text;
  const wantsSingle = isQuoted ? style === "single" : /["\\]/.test(text);
  const single = wantsSingle && !/[\t\n]/.test(text) ? escaped(text, "single") : undefined;
  return single === undefined ? `"${escaped(text, "double")}"` : `'${single}'`;
}

/** PyYAML takes an exponent only after a decimal point. */
function numberText(value: number): string {
  if (Number.isFinite(value)) return String(value).replace(/^(-?\d+)e/, "$1.0e");
  return Number.isNaN(value) ? ".nan" : value > 0 ? ".inf" : "-.inf";
}
