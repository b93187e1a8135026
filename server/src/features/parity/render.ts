import { groupBy, unique } from "../../base/collections.ts";
import { listOf } from "../../base/words.ts";
import { grid, hanging, paragraph } from "../text-layout.ts";
import type { Comparison, ParityColumn } from "./comparison.ts";
import type { MatrixReport, ParityReport, TaskReport } from "./parity.ts";
import { folderBlocks } from "./render-folder.ts";
import type { ParityCell, ParityRow, Verdict } from "./rows.ts";
import { ASSUMED, labelOf, placeOf } from "./wording.ts";

const MARKS: Record<Verdict, readonly [string, string]> = {
  same: [" ", ""],
  differs: ["!", "differs"],
  chosen: ["+", "differs by choice"],
  default: ["~", "differs on a packaged default"],
  unknown: ["?", "not known"],
};

const STATE_LEGEND =
  "! the harnesses differ. silent, warned: ignored, without or with a line in the log. rejected: the task is skipped or the run aborts. A silent tool_name is never seen by criteria.";

/** Plain text, within 100 columns but for the paths in a folder's list, which stay whole so that they can be opened. */
export function renderParity(report: ParityReport): string {
  const blocks =
    report.kind === "matrix"
      ? matrixBlocks(report)
      : report.kind === "task"
        ? taskBlocks(report)
        : folderBlocks(report);
  return joined([...blocks, paragraph(report.caveat ?? false)]);
}

/** Blocks of lines, with an empty line between them. */
export function joined(blocks: readonly string[][]): string {
  const texts = blocks.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
  return `${texts.join("\n\n")}\n`;
}

function matrixBlocks({ release, isPinned, harnesses, rows }: MatrixReport): string[][] {
  const table = rows.map(({ setting, differs, cells }) => ({
    mark: differs ? "!" : " ",
    label: labelOf(setting),
    cells: cells.map(({ state, unit }) => unit ?? state),
  }));
  const partly = rows.flatMap(({ setting, cells }) =>
    remarks(
      cells.filter(({ state }) => state === "partial"),
      ({ note }) => note,
      harnesses.length,
    ).map((remark) => ({ label: labelOf(setting), remark })),
  );
  const notes = [...groupBy(partly, ({ remark }) => remark)].flatMap(([remark, group]) =>
    hanging("- ", `${listOf(group.map(({ label }) => label))} ${remark}`),
  );
  return [
    paragraph(
      `What each harness does with each setting in coder-eval ${release}${isPinned ? "" : " (no pin found here)"}`,
    ),
    grid([{ mark: " ", label: "", cells: harnesses }, ...table]),
    paragraph(STATE_LEGEND),
    notes.length > 0 ? ["Where a setting applies in part:", ...notes] : [],
  ];
}

function remarks<T extends { readonly harness: string }>(
  cells: readonly T[],
  say: (cell: T) => string,
  columns: number,
): string[] {
  return [...groupBy(cells, say)].map(([text, group]) => {
    const names = group.length === columns && columns > 1 ? "all" : listOf(unique(group.map(({ harness }) => harness)));
    return `on ${names}: ${text}`;
  });
}

function taskBlocks({ file, release, tables, alone, assumesHarnesses }: TaskReport): string[][] {
  const verdicts = new Set(tables.flatMap(({ rows }) => rows.map(({ verdict }) => verdict)));
  const legend = Object.entries(MARKS).filter(([verdict]) => verdict !== "same" && verdicts.has(verdict as Verdict));
  const others = unique(alone.map((column) => `${runName(column)} (${column.harness})`));
  return [
    [...paragraph(`${file} on coder-eval ${release}`), ...paragraph(assumesHarnesses && ASSUMED)],
    paragraph(tables.length === 0 && "No run gives it a harness. Run task-lint on it to see why."),
    ...tables.flatMap(tableBlocks),
    paragraph(others.length > 0 && `It also runs, with nothing to compare, under ${listOf(others)}.`),
    legend.length > 0 ? [legend.map(([, [mark, meaning]]) => `${mark} ${meaning}`).join("   ")] : [],
  ];
}

function runName({ experiment }: ParityColumn): string {
  return experiment.startsWith("<") ? "the packaged default" : experiment;
}

function tableBlocks({ columns, rows }: Comparison): string[][] {
  const [runs, variants] = [unique(columns.map(runName)), unique(columns.map(({ variant }) => variant))];
  const namesVariants = variants.length > 1 && columns.some(({ harness, variant }) => variant !== harness);
  const heading = columns.map(({ harness, experiment, variant }) =>
    [harness, ...(runs.length > 1 ? [experiment.split("/").at(-1)] : []), ...(namesVariants ? [variant] : [])].join(
      "\n",
    ),
  );
  const body = rows.map(({ setting, verdict, cells }) => ({
    mark: MARKS[verdict][0],
    label: labelOf(setting),
    cells: cells.map(({ gets }) => gets),
  }));
  return [
    paragraph(`Under ${listOf(runs)}${variants.length === 1 ? `, variant ${variants[0]}` : ""}:`),
    grid([{ mark: " ", label: "", cells: heading }, ...body]),
    rows.filter(({ verdict }) => verdict !== "default").flatMap(notesOf),
  ];
}

function notesOf({ setting, verdict, cells }: ParityRow): string[] {
  const losing = cells.filter(({ loss }) => loss);
  const say = ({ note, loss = "", honoredFrom }: ParityCell): string =>
    `${note ?? `${loss.charAt(0).toUpperCase()}${loss.slice(1)}.`}${honoredFrom ? ` Honored from ${honoredFrom}.` : ""}`;
  return [...groupBy(losing, ({ source }) => placeOf(source ?? {}))].flatMap(([place, group]) => [
    ...hanging(`${MARKS[verdict][0]} `, `${labelOf(setting)}${place && ` (${place})`}`),
    ...remarks(group, say, cells.length).flatMap((remark) => hanging("    ", remark)),
  ]);
}
