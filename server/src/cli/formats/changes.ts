import { UsageError } from "../../base/errors.ts";
import { countOf } from "../../base/words.ts";
import type { ChangesReport } from "../../features/changes/report.ts";
import { sectionsOf, tasksToRun } from "../../features/changes/sections.ts";
import { literalBlock, literalText } from "../../features/literal-markdown.ts";
import { hanging } from "../../features/text-layout.ts";
import { colors, cwd, inert, withShortPaths } from "../terminal.ts";
import { describeBase } from "./summary.ts";

/** GitHub drops a job summary of more than 1 MiB. */
const MAX_LINE = 1000;

export const CHANGE_FORMATS = {
  pretty(report: ChangesReport): string {
    const blocks = sectionsOf(report, cwd).map(({ title, lines }) =>
      [colors.bold(title), ...lines.flatMap((line) => hanging("  - ", inert(line)))].join("\n"),
    );
    const hint = tasksToRun(report).length > 0 ? " --format paths lists them." : "";
    return `${[...blocks, [colors.bold(verdictOf(report)) + hint, ...notesOf(report)].join("\n")].join("\n\n")}\n`;
  },

  markdown(report: ChangesReport): string {
    const literal = (line: string): string => literalBlock(inert(line.slice(0, MAX_LINE)));
    const sections = sectionsOf(report, cwd).flatMap(({ title, lines }) => [
      `### ${title}`,
      lines.map((line) => `- ${literal(line)}`).join("\n"),
    ]);
    const blocks = [
      "## What the change does",
      `**${literalText(verdictOf(report))}**`,
      ...notesOf(report).map(literal),
      ...sections,
    ];
    return `${blocks.join("\n\n")}\n`;
  },

  json(report: ChangesReport): string {
    return `${JSON.stringify(report, undefined, 2)}\n`;
  },

  paths(report: ChangesReport): string {
    const files = tasksToRun(report);
    const odd = files.find((file) => /[\r\n]/.test(file));
    if (odd) throw new UsageError(`${odd} has a line break in its name. Use --format json.`);
    // coder-eval would take a leading dash for an option.
    return files.map((file) => `${file.replace(/^-/, "./-")}\n`).join("");
  },
};

function verdictOf(report: ChangesReport): string {
  const { length } = tasksToRun(report);
  return `${length > 0 ? countOf(length, "task") : "No task"} to run again since ${describeBase(report)}.`;
}

function notesOf({ notes }: ChangesReport): string[] {
  return notes.map((note) => inert(withShortPaths(note)));
}
