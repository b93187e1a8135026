// Wrapping and grids for text in a terminal.
import stringWidth from "fast-string-width";

export const WIDTH = 100;

/** The columns that a text takes in a terminal. */
export function widthOf(text: string): number {
  // A control character is shown as one mark, and a tab as a space.
  return /[^ -~]/.test(text) ? stringWidth(text.replace(/\p{Cc}/gu, " ")) : text.length;
}

export function padded(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - widthOf(text)));
}

/** Breaks at spaces, and inside a word only if it is wider than a line: after punctuation, where it has some. */
export function linesOf(text: string, width: number): string[] {
  const lines = [""];
  const add = (piece: string, gap: string): void => {
    const last = lines.pop() ?? "";
    if (last === "") lines.push(piece);
    else if (widthOf(last + gap + piece) <= width) lines.push(last + gap + piece);
    else lines.push(last, piece);
  };
  const split = (word: string, pattern: RegExp): string[] => (widthOf(word) <= width ? [word] : word.split(pattern));
  for (const word of text.trim().split(/\s/)) {
    const pieces = split(word, /(?<=[-_/.,])/).flatMap((part) => split(part, /(?:)/u));
    for (const [index, piece] of pieces.entries()) add(piece, index === 0 ? " " : "");
  }
  return lines;
}

/** A paragraph whose later lines start under the end of `lead`. */
export function hanging(lead: string, text: string): string[] {
  return linesOf(text, WIDTH - lead.length).map((line, index) => (index === 0 ? lead : " ".repeat(lead.length)) + line);
}

export interface GridRow {
  readonly mark: string;
  readonly label: string;
  readonly cells: readonly string[];
}

const MOST_COLUMNS = 6;
const WIDEST_LABEL = 20;
const WIDEST_CELL = 26;

/** The first row is the heading. More columns than fit go on in a further grid. */
export function grid(rows: readonly GridRow[]): string[] {
  const count = rows[0]?.cells.length ?? 0;
  if (count > MOST_COLUMNS) {
    const part = (start: number, end?: number): string[] =>
      grid(rows.map((row) => ({ ...row, cells: row.cells.slice(start, end) })));
    const cut = Math.ceil(count / Math.ceil(count / MOST_COLUMNS));
    return [...part(0, cut), "", ...part(cut)];
  }
  const labelWidth = Math.min(WIDEST_LABEL, Math.max(...rows.map(({ label }) => widthOf(label))));
  const room = WIDTH - labelWidth - 2;
  const cellWidth = Math.min(count === 1 ? room : WIDEST_CELL, Math.floor(room / count) - 2);
  const draw = ({ mark, label, cells }: GridRow): string[] => {
    // A value that all columns share and none has room for is written once, across them.
    const [first = ""] = cells;
    const isShared = count > 1 && mark === " " && label !== "" && cells.every((cell) => cell === first);
    const blocks =
      isShared && widthOf(first) > cellWidth
        ? [linesOf(`all: ${first}`, room - 2)]
        : cells.map((cell) => cell.split("\n").flatMap((part) => linesOf(part, cellWidth)));
    const labels = linesOf(label, labelWidth);
    return Array.from({ length: Math.max(labels.length, ...blocks.map(({ length }) => length)) }, (_, line) =>
      [
        `${line === 0 ? mark : " "} ${padded(labels[line] ?? "", labelWidth)}`,
        ...blocks.map((block) => padded(block[line] ?? "", cellWidth)),
      ]
        .join("  ")
        .trimEnd(),
    );
  };
  const [heading = [], ...body] = rows.map(draw);
  return [...heading, "-".repeat(labelWidth + 2 + count * (cellWidth + 2)), ...body.flat()];
}

export function paragraph(text: string | false): string[] {
  return text ? hanging("", text) : [];
}
