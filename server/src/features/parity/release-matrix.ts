import { unique } from "../../base/collections.ts";
import { formatKeyPath } from "../../base/key-path.ts";
import type { Cell, Evidence, State } from "../../framework/matrix/cells.ts";
import { FEATURES, pathOfFeature } from "../../framework/matrix/features.ts";
import type { TurnData } from "../../framework/matrix/limit-rows.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import { toolRows } from "../../framework/matrix/tool-rows.ts";

export interface MatrixCell extends Partial<TurnData> {
  readonly harness: string;
  readonly state: State;
  readonly note: string;
  readonly evidence: Evidence;
}

export interface MatrixLine {
  readonly setting: string;
  readonly differs: boolean;
  readonly cells: readonly MatrixCell[];
}

/** The rows of the matrix that a release has: its settings, then the tool names that criteria can filter on. */
export function matrixLines(matrix: Matrix, harnesses: readonly string[]): MatrixLine[] {
  const line = (setting: string, cellOf: (harness: string) => Cell<TurnData>): MatrixLine => {
    const cells = harnesses.map((harness) => {
      const { state, unit, stops, note, evidence } = cellOf(harness);
      return { harness, state, unit, stops, note, evidence };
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
    ...Object.keys(toolRows).map((name) => line(`tool_name: ${name}`, (harness) => matrix.tool(name, harness) as Cell)),
  ];
}
