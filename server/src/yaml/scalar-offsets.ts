import { lineEnd, type Span } from "../base/text.ts";
import type { ScalarNode } from "./nodes.ts";

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[^\r\n])/y;
const ESCAPED_WHITE = /\\(?:[ \tnrtNLP]|(?:x|u00|U000000)(?:0[9aAdD]|20|85)|(?:u|U0000)202[89])/y;
const ESCAPED_BREAK = /\\\r?\n[ \t]*/y;
const WHITE = /[ \t\r\n\x85\u2028\u2029]+/y;

/** Where in the file the characters `within` a scalar's value are written, in any style of scalar. */
export function spanInScalar(text: string, node: ScalarNode, within: Span): Span {
  const value = String(node.datum.value);
  const quote = node.style === "single" || node.style === "double" ? 1 : 0;
  const limit = node.end - quote;
  let offset = node.style === "block" ? lineEnd(text, node.start) : node.start + quote;
  let start: number | undefined;
  for (let index = 0; index < Math.min(within.end, value.length) && offset < limit; index++) {
    // Folding and indentation change white space, so only the other characters are matched one to one.
    const isWhite = lengthAt(WHITE, value, index) > 0;
    const next = skipLayout(text, offset, limit, node, !isWhite);
    const isEscaped = node.style === "double" && lengthAt(ESCAPED_WHITE, text, next) > 0;
    if (isWhite && !(isEscaped && (next === offset || value[index] !== " "))) {
      if (index === within.start) start = offset;
      if (offset < next) offset++;
      continue;
    }
    offset = next;
    if (index === within.start) start = offset;
    const width = widthAt(text, offset, node);
    // An escape of eight digits may stand for two code units.
    if (width === 10 && (value.codePointAt(index) ?? 0) > 0xffff) index++;
    offset = Math.min(offset + width, limit);
  }
  return start === undefined || start >= offset ? { start: node.start, end: node.end } : { start, end: offset };
}

/** Steps over indentation and line breaks that are not part of the value, and if asked over escaped white space. */
function skipLayout(text: string, from: number, limit: number, { style }: ScalarNode, pastEscapes: boolean): number {
  let offset = from;
  while (offset < limit) {
    const escaped = lengthAt(ESCAPED_BREAK, text, offset) || (pastEscapes ? lengthAt(ESCAPED_WHITE, text, offset) : 0);
    const width = lengthAt(WHITE, text, offset) || (style === "double" ? escaped : 0);
    if (width === 0) break;
    offset += width;
  }
  return offset;
}

function widthAt(text: string, offset: number, { style }: ScalarNode): number {
  if (style === "double") return lengthAt(ESCAPE, text, offset) || 1;
  return style === "single" && text[offset] === "'" ? 2 : 1;
}

function lengthAt(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0].length ?? 0;
}
