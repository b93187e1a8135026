import { groupBy, lookUp, unique } from "../../base/collections.ts";
import { type Cell, describeEvidence } from "../../framework/matrix/cells.ts";
import type { Feature, Trait } from "../../framework/matrix/matrix.ts";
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

/** The keys of a criterion whose meaning depends on a trait of the harness. */
const TRAIT_OF: Readonly<Record<string, Trait>> = {
  command_pattern: "shell commands",
  exclude_pattern: "shell commands",
  require_success: "failed commands",
};

export function traitRow(file: EditorFile, key: string): string | undefined {
  const trait = lookUp(TRAIT_OF, key);
  return (
    trait && rowOf(file, `How ${trait} reach a criterion`, (harness) => file.framework?.matrix.trait(trait, harness))
  );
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
    return cell ? [{ harness, cell, text: `**${cell.state}**. ${prose(cell.note)}` }] : [];
  });
  const lines = [...groupBy(said, ({ text }) => text)].map(
    ([text, group]) => `- ${group.map(({ harness }) => code(harness)).join(", ")}: ${text}${evidenceOf(group)}`,
  );
  return lines.length > 0 ? `${title}, in coder-eval ${release}:\n\n${lines.join("\n")}` : undefined;
}

/** ` _Evidence: real program (Codex 0.173.0, Pi 1.11.0); fake on delegate._` */
function evidenceOf(group: readonly { harness: string; cell: Cell }[]): string {
  const known = group.filter(({ cell }) => cell.state !== "unknown" && cell.evidence.grade !== "declared");
  const grades = [...groupBy(known, ({ cell }) => cell.evidence.grade)].map(([, alike]) => {
    const { evidence } = alike[0].cell;
    const program = unique(alike.flatMap(({ cell }) => cell.evidence.program ?? [])).join(", ");
    const isPart = !program && alike.length < known.length;
    return (
      describeEvidence({ ...evidence, program }) +
      (isPart ? ` on ${alike.map(({ harness }) => code(harness)).join(", ")}` : "")
    );
  });
  return grades.length > 0 ? ` _Evidence: ${grades.join("; ")}._` : "";
}
