import { groupBy, unique } from "../../base/collections.ts";
import type { Cell } from "../../framework/matrix/cells.ts";
import type { Feature } from "../../framework/matrix/matrix.ts";
import type { EditorFile } from "./file.ts";
import { code, prose } from "./markdown.ts";

/** A setting's row of the parity matrix, in Markdown. */
export function featureRow(file: EditorFile, feature: Feature): string | undefined {
  const matrix = file.framework?.matrix;
  return rowOf(file, "On each harness", (harness) => {
    const cell = matrix?.cell(feature, harness);
    if (!cell || cell.state === "honored") return cell;
    const mended = matrix?.firstRelease(feature, harness, ({ state }) => state === "honored");
    return mended ? { ...cell, note: `${cell.note} Honored from ${mended}.` } : cell;
  });
}

export function toolRow(file: EditorFile, name: string): string | undefined {
  return rowOf(file, "As criteria see it", (harness) => file.framework?.matrix.tool(name, harness));
}

function rowOf(
  { framework, release }: EditorFile,
  title: string,
  cellOf: (harness: string) => Cell | undefined,
): string | undefined {
  const harnesses = framework ? unique([...framework.matrix.agents, ...framework.pluginTypes.keys()]) : [];
  const said = harnesses.flatMap((harness) => {
    const cell = cellOf(harness);
    return cell ? [{ harness, text: `**${cell.state}**. ${prose(cell.note)}` }] : [];
  });
  const lines = [...groupBy(said, ({ text }) => text)].map(
    ([text, group]) => `- ${group.map(({ harness }) => code(harness)).join(", ")}: ${text}`,
  );
  return lines.length > 0 ? `${title}, in coder-eval ${release}:\n\n${lines.join("\n")}` : undefined;
}
