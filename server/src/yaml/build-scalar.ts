import type { CST } from "yaml";
import type { Span } from "../base/text.ts";
import { quoted } from "../base/words.ts";
import { SyntaxFault } from "./fault.ts";
import type { Datum, ScalarNode, ScalarStyle } from "./nodes.ts";
import { blockText, escapedText, foldedText } from "./scalar-text.ts";
import { type Dialect, resolvePlain, resolveTagged } from "./scalars.ts";
import { badTag, type Tags } from "./tags.ts";
import { TAB_MESSAGE } from "./tokens.ts";

export type ScalarToken = CST.FlowScalar | CST.BlockScalar;

export interface ScalarContext {
  /** The whole text, with the line breaks that `yaml` was not shown. */
  readonly text: string;
  readonly dialect: Dialect;
  readonly inFlow: boolean;
  readonly tag: CST.SourceToken | undefined;
  readonly tags: Tags;
}

export const OPEN_QUOTE = "This quote is never closed.";

export function buildScalar(token: ScalarToken, context: ScalarContext): ScalarNode {
  if (token.type === "block-scalar") return blockScalar(token, context);
  const span = { start: token.offset, end: token.offset + token.source.length };
  if (token.type === "scalar") return plainScalar(token, span, context);
  const style = token.type === "single-quoted-scalar" ? "single" : "double";
  if (!isClosed(token.source)) throw new SyntaxFault(token.offset, OPEN_QUOTE);
  const inner = context.text.slice(span.start + 1, span.end - 1);
  const text = style === "single" ? foldedText(inner).replaceAll("''", "'") : escapedText(inner, span.start + 1);
  return scalarNode(text, style, span, context);
}

/** Keys, types and small numbers recur in every file, so each is read once. */
const words = new Map<string, Datum>();
const WORD = /^\w[\w.-]*$/;
const MAX_WORD_LENGTH = 32;
const MAX_WORDS = 5000;

function plainScalar(token: CST.FlowScalar, span: Span, context: ScalarContext): ScalarNode {
  const isShared = token.source.length <= MAX_WORD_LENGTH && context.dialect === "pyyaml" && !context.tag;
  const datum = isShared && words.get(token.source);
  if (datum) return { kind: "scalar", datum, style: "plain", start: span.start, end: span.end };
  if (!isShared || words.size >= MAX_WORDS || !WORD.test(token.source))
    return scalarNode(plainText(token, context), "plain", span, context);
  // As a property name it is the very string that our code holds, so V8 compares the two by address.
  const [word = ""] = Object.keys({ [token.source]: true });
  const node = scalarNode(word, "plain", span, context);
  words.set(word, node.datum);
  return node;
}

export function scalarNode(text: string, style: ScalarStyle, span: Span, context: ScalarContext): ScalarNode {
  return { kind: "scalar", datum: datumOf(text, style, span, context), style, start: span.start, end: span.end };
}

/** Whether the last character is a quote that no other one escapes. */
function isClosed(source: string): boolean {
  const escaper = source[0] === "'" ? "'" : "\\";
  let index = source.length - 2;
  while (index > 0 && source[index] === escaper) index--;
  return source.length > 1 && source.at(-1) === source[0] && (source.length - index) % 2 === 0;
}

function datumOf(text: string, style: ScalarStyle, span: Span, { tag, tags, dialect }: ScalarContext): Datum {
  const name = tag && tags.nameOf(tag);
  if (tag && name) {
    const datum = resolveTagged(name, text);
    if (!datum) throw badTag(tag);
    return datum;
  }
  if (style !== "plain" && !tag) return { type: "string", value: text };
  const datum = resolvePlain(text, dialect);
  if (!datum)
    throw new SyntaxFault(span, `${quoted(text)} is read as a date or a number, but is not one. Quote it.`, "value");
  return datum;
}

function plainText({ source, offset }: CST.FlowScalar, { text, inFlow, dialect }: ScalarContext): string {
  if (source.includes("\t")) throw new SyntaxFault(offset + source.indexOf("\t"), TAB_MESSAGE);
  if (/^[@`%,|>]/.test(source)) {
    throw new SyntaxFault(offset, `An unquoted value cannot start with ${source[0]}. Quote it.`, "value");
  }
  const stray = inFlow && dialect === "pyyaml" ? source.search(/^:|\?|^-(?: |\r?\n)/) : -1;
  if (stray >= 0)
    throw new SyntaxFault(offset + stray, `Inside [] or {}, a value with ${source[stray]} here needs quotes.`, "value");
  return source.includes("\n") ? foldedText(text.slice(offset, offset + source.length)) : source;
}

function blockScalar(token: CST.BlockScalar, context: ScalarContext): ScalarNode {
  const headerLine = (token.props as CST.SourceToken[]).map(({ source = "" }) => source).join("");
  const header = /^[|>](?:[+-][1-9]?|[1-9][+-]?)?(?= *\r?(?:\n|$)| +#)/.exec(headerLine)?.[0];
  if (!header) throw new SyntaxFault(token.offset, "The text of a | or > block starts on the next line.");
  const bodyStart = token.offset + headerLine.length;
  const [text, rest] = blockText(context.text, bodyStart, header, token.indent);
  const stray = /^ *[^ #\r\n]/m.exec(token.source.slice(rest - bodyStart));
  if (stray) {
    const isFirst = text.trim() === "" && !/\d/.test(header);
    const line = isFirst ? "a blank line at the start" : "the first line";
    throw new SyntaxFault(
      rest + stray.index + stray[0].length - 1,
      `This line is indented less than ${line} of its block of text.`,
    );
  }
  const body = token.source.slice(0, rest - bodyStart).trimEnd();
  const end = body ? bodyStart + body.length : token.offset + header.length;
  return scalarNode(text, "block", { start: token.offset, end }, context);
}
