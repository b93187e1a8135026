/** Offsets into a text, in UTF-16 code units; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Lines and columns count from 1. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export const BOM = "\uFEFF";
const LINE_BREAK = /\r\n?|\n/g;

export class LineIndex {
  private readonly starts: number[];

  constructor(private readonly text: string) {
    // Editors do not show a BOM, so it takes no column.
    this.starts = [text.startsWith(BOM) ? 1 : 0];
    for (LINE_BREAK.lastIndex = 0; LINE_BREAK.test(text); ) this.starts.push(LINE_BREAK.lastIndex);
  }

  position(offset: number): Position {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.lineStart(middle + 1) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: Math.max(0, offset - this.lineStart(low + 1)) + 1 };
  }

  offset({ line, column }: Position): number {
    const start = this.lineStart(line);
    return Math.min(start + column - 1, lineEnd(this.text, start));
  }

  lineText(line: number): string {
    const start = this.lineStart(line);
    return this.text.slice(start, lineEnd(this.text, start));
  }

  private lineStart(line: number): number {
    return this.starts[line - 1] ?? this.text.length;
  }
}

function isLineBreak(character: string | undefined): boolean {
  return character === "\n" || character === "\r";
}

export function lineStart(text: string, offset: number): number {
  const first = text.startsWith(BOM) ? 1 : 0;
  let start = offset;
  while (start > first && !isLineBreak(text[start - 1])) start--;
  return start;
}

/** The offset of the line break that ends the line, or of the end of the text. */
export function lineEnd(text: string, offset: number): number {
  let end = offset;
  while (end < text.length && !isLineBreak(text[end])) end++;
  return end;
}

/** For texts that are indented to sit in code. The result ends in one line break, unless it is empty. */
export function dedent(text: string): string {
  const lines = text.replace(/^\n/, "").trimEnd().split("\n");
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return indent === Infinity ? "" : `${lines.map((line) => line.slice(indent)).join("\n")}\n`;
}

export function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}

/** Windows PowerShell's `>` writes UTF-16. Read as UTF-8, that has a NUL between its letters, and its ASCII survives. */
export function withoutUtf16Gaps(text: string): string {
  return text.includes("\0") ? text.replace(/[\0\uFFFD]/g, "") : text;
}
