// The matrix as a list of cells, for the suites that hold it to the fakes and to the real programs.
import { Matrix, ROWS } from "../../server/src/framework/matrix/matrix.ts";
import { toolRows } from "../../server/src/framework/matrix/tool-rows.ts";
import { traitRows } from "../../server/src/framework/matrix/trait-rows.ts";

export const ROW_NAMES = Object.keys({ ...ROWS, ...traitRows, ...toolRows });

/** The versions that a maintainer asks for, in place of the usual ones. */
export const CHOSEN = process.env.TASK_LINT_RELEASES?.split(/[,\s]+/).filter(Boolean) ?? [];

/** Not what a harness does. The last two are facts about the vendors. */
const NOT_OBSERVED = ["note", "evidence", "since", "vendor", "needsProvider"];

export function cellsAt(release, rows = ROW_NAMES) {
  const matrix = new Matrix(release);
  return rows.flatMap((row) =>
    [...matrix.agents, "none"].map((harness) => {
      const cell = row in ROWS ? matrix.cell(row, harness) : (matrix.tool(row, harness) ?? matrix.trait(row, harness));
      return { row, harness, cell };
    }),
  );
}

/** One sentence for each fact on which a cell and what was seen differ. `unseen` are facts that this suite cannot show. */
export function differences({ row, harness, cell }, seen, unseen) {
  const [ours, theirs] = [cell, seen].map((each) => factsOf(each, unseen));
  if (theirs.failure) return [`${row} on ${harness} could not be seen: ${theirs.failure}`];
  return Object.keys({ ...ours, ...theirs }).flatMap((key) => {
    const [said, shown] = [ours[key], theirs[key]].map((value) => JSON.stringify(value) ?? "not set");
    return said === shown ? [] : `${row} on ${harness}: ${key} is ${shown}, and the matrix has ${said}`;
  });
}

/** False, empty and missing mean the same in a cell, and lists have no order, but for the files that a harness reads. */
function factsOf(cell, unseen) {
  const plain = (key, value) => {
    if (Array.isArray(value)) return key === "reads" ? value : value.toSorted();
    return typeof value === "object" ? factsOf(value, unseen) : value;
  };
  return Object.fromEntries(
    Object.entries(cell)
      .filter(([key, value]) => !NOT_OBSERVED.includes(key) && !unseen.includes(key) && value && value.length !== 0)
      .map(([key, value]) => [key, plain(key, value)])
      .sort(),
  );
}
