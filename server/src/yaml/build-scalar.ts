import { CST } from "yaml";
import type { Span } from "../base/text.ts";
import { quoted } from "../base/words.ts";
import { SyntaxFault } from "./fault.ts";
import type { Datum, ScalarNode, ScalarStyle } from "./nodes.ts";
import { type Dialect, resolvePlain, resolveTagged } from "./scalars.ts";
import { TAB_MESSAGE } from "./tokens.ts";

export type ScalarToken = CST.FlowScalar | CST.BlockScalar;

export interface ScalarContext {
  readonly dialect: Dialect;
  readonly inFlow: boolean;
  readonly tag: CST.SourceToken | undefined;
}

export function buildScalar(token: ScalarToken, context: ScalarContext): ScalarNode {
  if (token.type === "block-scalar") return blockScalar(token, context);
  const span = { start: token.offset, end: token.offset + token.source.length };
  if (token.type === "scalar") return scalarNode(plainText(token, context), "plain", span, context);
  const style = token.type === "single-quoted-scalar" ? "single" : "double";
  const inner = token.source.slice(1, -1);
  const isLiteral = token.source.length > 1 && token.source.at(-1) === token.source[0] && !SPECIAL[style].test(inner);
  return scalarNode(isLiteral ? inner : decode(token), style, span, context);
}

export function scalarNode(text: string, style: ScalarStyle, span: Span, context: ScalarContext): ScalarNode {
  return { kind: "scalar", datum: datumOf(text, style, span, context), style, start: span.start, end: span.end };
}

/** `str` for `!!str`; undefined for a tag outside YAML's own set. */
export function standardTag(tag: CST.SourceToken): string | undefined {
  return /^!!(\w+)$/.exec(tag.source)?.[1] ?? /^!<tag:yaml\.org,2002:(\w+)>$/.exec(tag.source)?.[1];
}

export function badTag(tag: CST.SourceToken): SyntaxFault {
  const span = { start: tag.offset, end: tag.offset + tag.source.length };
  return new SyntaxFault(span, `${quoted(tag.source)} is read as a YAML tag that does not fit here. Quote the value.`);
}

const SPECIAL = { single: /['\n]/, double: /[\\\n]/ };

function datumOf(text: string, style: ScalarStyle, span: Span, { tag, dialect }: ScalarContext): Datum {
  if (tag && tag.source !== "!") {
    const datum = resolveTagged(standardTag(tag) ?? "", text);
    if (!datum) throw badTag(tag);
    return datum;
  }
  if (style !== "plain" && !tag) return { type: "string", value: text };
  const datum = resolvePlain(text, dialect);
  if (!datum)
    throw new SyntaxFault(span, `${quoted(text)} is read as a date or a number, but is not one. Quote it.`, "value");
  return datum;
}

function plainText(token: CST.FlowScalar, { inFlow, dialect }: ScalarContext): string {
  const { source, offset } = token;
  if (source.includes("\t")) throw new SyntaxFault(offset + source.indexOf("\t"), TAB_MESSAGE);
  if (/^[@`%,|>]/.test(source)) {
    throw new SyntaxFault(offset, `An unquoted value cannot start with ${source[0]}. Quote it.`, "value");
  }
  if (inFlow && dialect === "pyyaml" && source.includes("?")) {
    throw new SyntaxFault(offset + source.indexOf("?"), "Inside [] or {}, a value with ? needs quotes.", "value");
  }
  return source.includes("\n") ? decode(token) : source;
}

function blockScalar(token: CST.BlockScalar, context: ScalarContext): ScalarNode {
  const props = token.props as CST.SourceToken[];
  const bodyStart = props.reduce((offset, prop) => offset + (prop.source?.length ?? 0), token.offset);
  const body = token.source.trimEnd();
  const end = body ? bodyStart + body.length : token.offset + (props[0]?.source.length ?? 1);
  const text = decode(token);
  // Where the file ends without a line break, `yaml` adds one and PyYAML does not.
  const value = /\n *$/.test(token.source.slice(body.length)) ? text : text.replace(/\n$/, "");
  return scalarNode(value, "block", { start: token.offset, end }, context);
}

function decode(token: ScalarToken): string {
  const scalar = CST.resolveAsScalar(token, false, (offset, code) => {
    if (code === "BAD_DQ_ESCAPE") {
      const written = token.source.slice(offset - token.offset, offset - token.offset + 2);
      const message = `${written} is not an escape of double-quoted YAML. Use single quotes, which keep a backslash.`;
      throw new SyntaxFault({ start: offset, end: offset + 2 }, message, "value");
    }
    if (token.type !== "block-scalar") throw new SyntaxFault(token.offset, "This quote is never closed.");
    if (code === "UNEXPECTED_TOKEN")
      throw new SyntaxFault(offset, "The text of a | or > block starts on the next line.");
    throw new SyntaxFault(offset, "This line is indented less than the first line of its block of text.");
  });
  return scalar.value;
}
