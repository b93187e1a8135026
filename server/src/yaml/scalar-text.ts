import { SyntaxFault } from "./fault.ts";

// The text of a scalar by PyYAML's rules. Unlike `yaml`, it keeps U+2028 and U+2029 as line breaks that never fold.

const WHITE = "[ \\t\\r\\n\\u2028\\u2029]";
const FOLDABLE = new RegExp(`${WHITE}{2,}|[\\n\\u2028\\u2029]`, "g");
const ESCAPE_OR_FOLDABLE = new RegExp(
  `\\\\(?:[\\r\\n\\u2028\\u2029]${WHITE}*|x[\\da-fA-F]{2}|u[\\da-fA-F]{4}|U[\\da-fA-F]{8}|[^])|${FOLDABLE.source}`,
  "g",
);
const BLOCK_LINE = /( *)(.*)\r?([\n\u2028\u2029]?)/y;

// biome-ignore format: a table
const ESCAPES: Readonly<Record<string, string>> = {
  0: "\0", a: "\x07", b: "\b", t: "\t", "\t": "\t", n: "\n", v: "\v", f: "\f", r: "\r", e: "\x1b", " ": " ", '"': '"',
  "\\": "\\", "/": "/", N: "\x85", _: "\xa0", L: "\u2028", P: "\u2029",
};

/** Of a plain or a single-quoted scalar. */
export function foldedText(written: string): string {
  return written.replace(FOLDABLE, fold);
}

/** `offset` is where the text between the quotes starts in its file. */
export function escapedText(written: string, offset: number): string {
  return written.replace(ESCAPE_OR_FOLDABLE, (match, index: number) => {
    if (!match.startsWith("\\")) return fold(match);
    const breaks = breaksIn(match);
    if (breaks) return breaks.slice(1);
    const code = Number.parseInt(match.slice(2), 16);
    const character = code <= 0x10ffff ? String.fromCodePoint(code) : ESCAPES[match.charAt(1)];
    if (character !== undefined) return character;
    const message = `${match} is not an escape of double-quoted YAML. Use single quotes, which keep a backslash.`;
    throw new SyntaxFault({ start: offset + index, end: offset + index + match.length }, message, "value");
  });
}

/** The text of the | or > block whose lines start at `start`, and the offset of the first line that is not its own. */
export function blockText(text: string, start: number, header: string, parentIndent: number): [string, number] {
  const stated = /\d/.exec(header)?.[0];
  const indent = stated ? parentIndent + Number(stated) : Math.max(parentIndent + 1, leadingIndent(text, start));
  let [value, lastBreak, emptyLines, wasFlush] = ["", "", "", false];
  let offset = start;
  while (offset < text.length) {
    BLOCK_LINE.lastIndex = offset;
    const [whole = "", spaces = "", rest = "", lineBreak = ""] = BLOCK_LINE.exec(text) ?? [];
    if (rest && spaces.length < indent) break;
    offset += whole.length;
    const line = spaces.slice(indent) + rest;
    if (line === "") {
      emptyLines += lineBreak;
      continue;
    }
    const isFlush = spaces.length === indent && !rest.startsWith("\t");
    const folds = header.startsWith(">") && wasFlush && isFlush && lastBreak === "\n";
    value += (folds ? emptyLines || " " : lastBreak + emptyLines) + line;
    [lastBreak, emptyLines, wasFlush] = [lineBreak, "", isFlush];
  }
  return [value + (header.includes("-") ? "" : lastBreak) + (header.includes("+") ? emptyLines : ""), offset];
}

/** The deepest indentation up to the first line with text. A blank line counts too. */
function leadingIndent(text: string, start: number): number {
  let deepest = 0;
  for (BLOCK_LINE.lastIndex = start; ; ) {
    const [, spaces = "", rest, lineBreak] = BLOCK_LINE.exec(text) ?? [];
    deepest = Math.max(deepest, spaces.length);
    if (rest || !lineBreak) return deepest;
  }
}

function fold(white: string): string {
  const breaks = breaksIn(white);
  return breaks.startsWith("\n") ? breaks.slice(1) || " " : breaks || white;
}

function breaksIn(text: string): string {
  return text.replace(/[^\n\u2028\u2029]+/g, "");
}
