import { literalBlock, literalText } from "../literal-markdown.ts";
import { hanging, padded, paragraph, WIDTH, widthOf } from "../text-layout.ts";
import type { Line, Report, Section } from "./report.ts";

/** A terminal shows this many entries of a long section. */
const MOST_ENTRIES = 20;

export interface Style {
  /** Applied to every text before it is laid out. */
  readonly clean: (text: string) => string;
  readonly strong: (text: string) => string;
}

export function renderText({ sections, verdict }: Report, { clean, strong }: Style): string {
  const blocks = sections.map(({ title, lead, columns, entries }, index) => {
    const shown = index === 0 ? entries : entries.slice(0, MOST_ENTRIES);
    const lines = shown.flat().map((line) => line.map(clean));
    const hidden = entries.length - shown.length;
    return [
      strong(clean(title)),
      ...paragraph(lead ?? false),
      ...(columns ? textTable(columns, lines) : lines.flatMap(([text = ""]) => hanging("  - ", text))),
      ...(hidden > 0 ? [`  ... and ${hidden} more. --format markdown lists them all.`] : []),
    ];
  });
  return joined([...blocks, [strong(verdict)]]);
}

/** Where the table is too wide, the texts of its first column stand on lines of their own. */
function textTable(columns: Line, lines: readonly Line[]): string[] {
  const all = [columns, ...lines];
  const [widest = 0, ...widths] = columns.map((_, at) => Math.max(...all.map((line) => widthOf(line[at] ?? ""))));
  const room = WIDTH - 2 - widths.reduce((sum, width) => sum + width + 2, 0);
  const firstWidth = widest <= room ? widest : widthOf(columns[0] ?? "");
  return all.flatMap(([first = "", ...rest]) => {
    const fits = widthOf(first) <= firstWidth;
    const cells = [padded(fits ? first : "", firstWidth), ...rest.map((cell, at) => padded(cell, widths[at] ?? 0))];
    return [...(fits ? [] : [`  ${first}`]), `  ${cells.join("  ")}`.trimEnd()];
  });
}

export function renderMarkdown({ sections, verdict }: Report, { clean }: Pick<Style, "clean">): string {
  const escaped = (text: string): string => literalText(clean(text));
  const row = (cells: Line): string => `| ${cells.map(escaped).join(" | ")} |`;
  const body = ({ columns, entries }: Section): string[] =>
    columns
      ? [row(columns), `|${" --- |".repeat(columns.length)}`, ...entries.flat().map(row)]
      : entries.flat().map(([text = ""]) => `- ${literalBlock(clean(text))}`);
  return joined([
    ["# Audit"],
    [`**${verdict}**`],
    ...sections.flatMap((section) => [
      [`## ${escaped(section.title)}`],
      ...(section.lead ? [[section.lead]] : []),
      body(section),
    ]),
  ]);
}

function joined(blocks: readonly (readonly string[])[]): string {
  return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}
