import { unique } from "../../base/collections.ts";
import { formatKeyPath } from "../../base/key-path.ts";
import type { Cell, Evidence, State } from "../../framework/matrix/cells.ts";
import { FEATURES, pathOfFeature, TRAITS } from "../../framework/matrix/features.ts";
import type { TurnData } from "../../framework/matrix/limit-rows.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import { toolRows } from "../../framework/matrix/tool-rows.ts";

export interface MatrixCell extends Partial<TurnData> {
  readonly harness: string;
  readonly state: State;
  readonly note: string;
  /** `how` is `ran` for the two grades that a test proves. */
  readonly evidence: Evidence & { readonly how: "ran" | "read" };
}

export interface MatrixLine {
  readonly setting: string;
  readonly differs: boolean;
  readonly cells: readonly MatrixCell[];
}

/** The rows of the matrix that a release has: its settings, the harnesses' traits, and the tool names that criteria can filter on. */
export function matrixLines(matrix: Matrix, harnesses: readonly string[]): MatrixLine[] {
  const line = (setting: string, cellOf: (harness: string) => Cell<TurnData>): MatrixLine => {
    const cells = harnesses.map((harness) => {
      const { state, unit, stops, note, evidence } = cellOf(harness);
      const how = evidence.grade === "real program" || evidence.grade === "fake" ? "ran" : "read";
      return { harness, state, unit, stops, note, evidence: { how, ...evidence } } as const;
    });
    const known = cells.filter(({ state }) => state !== "unknown");
    const effects = known.map(({ state, unit }) => unit ?? (state === "warned" ? "silent" : state));
    return { setting, differs: unique(effects).length > 1, cells };
  };
  const exists = FEATURES.filter((feature) =>
    matrix.agents.some((harness) => matrix.cell(feature, harness).state !== "rejected"),
  );
  return [
    ...exists.map((feature) =>
      line(formatKeyPath(pathOfFeature(feature)), (harness) => matrix.cell(feature, harness) as Cell),
    ),
    ...TRAITS.map((name) => line(name, (harness) => matrix.trait(name, harness) as Cell)),
    ...Object.keys(toolRows).map((name) => line(`tool_name: ${name}`, (harness) => matrix.tool(name, harness) as Cell)),
  ];
}
