import { groupBy, lookUp } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import { LIMITS } from "../base/limits.ts";
import { floatText, strip } from "../base/python.ts";
import { PythonRandom } from "../base/python-random.ts";
import { BOM } from "../base/text.ts";
import { quoted } from "../base/words.ts";
import { pythonText } from "../yaml/scalars.ts";
import type { Task } from "./fields/task.ts";
import type { Framework } from "./framework.ts";
import { folderOf, readText, resolvePath } from "./paths.ts";
import type { Plan } from "./plan.ts";
import type { Problem } from "./problem.ts";
import type { Setting } from "./setting.ts";

/** A cell as Python prints it; null; or a list or a mapping, which cannot be put into a text. */
export type Cell = string | null | object;

export interface Row {
  readonly id: string;
  readonly cells: Readonly<Record<string, Cell>>;
}

export interface Dataset {
  readonly rows: readonly Row[];
  readonly problems: readonly Problem[];
}

/** A row before its id is checked: `at` is the row itself, or the path of its file. */
interface RawRow {
  readonly cells: Row["cells"];
  readonly at: Setting;
  readonly line?: number;
}

const ROW_ID = /^\w[\w.-]*\n?$/;
// A string needs no closing quote: in a row that is cut short, each escaped quote would start a new search.
const STRING_OR_NUMBER =
  /("[^"\\]*(?:\\.[^"\\]*)*"?|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|-?Infinity|NaN|true|false)(\s*:)?/gs;

/** The rows of a task's dataset that can run; undefined for a task without a valid one. */
export function readDataset(task: Setting<Task>, { reader }: Framework): Dataset | undefined {
  const dataset = task.get("dataset");
  if (!dataset.value) return undefined;
  const records: RawRow[] = dataset
    .get("rows")
    .items()
    .map((row) => ({ cells: inlineCells(row), at: row }));
  const problems: Problem[] = [];
  for (const at of dataset.get("paths").items()) {
    const text = readText(reader, at, resolvePath(reader, folderOf(at), at.value ?? ""));
    const problem = typeof text === "string" ? readLines(text, at, records) : text;
    if (problem) problems.push(problem);
  }
  if (records.length === 0 && problems.length === 0 && dataset.problems.length === 0) {
    problems.push({ kind: "invalid-dataset", at: dataset.origin, message: "The dataset has no rows." });
  }
  return { rows: identify(sampled(records, dataset), dataset.value.id_field, problems), problems };
}

/** The sample that coder-eval draws. Without a seed it may draw any row, so all stay. */
function sampled(records: RawRow[], dataset: Setting<Task["dataset"]>): RawRow[] {
  const [size, seed] = [dataset.get("sample_per_stratum").value, dataset.get("sample_seed").datum];
  if (!size) return records;
  const random = seed?.type === "int" ? new PythonRandom(BigInt(seed.printed ?? seed.value)) : undefined;
  return strataOf(records, dataset).flatMap((rows) =>
    random && rows.length > size ? random.sample(rows, size) : rows,
  );
}

/** The rows of results that a plan makes. `rows` are those of the task's dataset, if it has one. */
export function rowsOfPlan(rows: readonly Row[] | undefined, { config, repeats }: Plan): number {
  const dialog = config.get("simulation");
  const trials = (dialog.get("enabled").value && dialog.get("n_trials").value) || 1;
  return (rows ? rowCountOf(rows, config.get("dataset")) : 1) * (trials > 1 ? trials : (repeats.value ?? 1));
}

/** How many of a dataset's rows run, also where the sample has no seed. */
function rowCountOf(rows: readonly Row[], dataset: Setting<Task["dataset"]>): number {
  const size = dataset.get("sample_per_stratum").value ?? Infinity;
  return strataOf(rows, dataset).reduce((sum, { length }) => sum + Math.min(length, size), 0);
}

function strataOf<T extends Pick<Row, "cells">>(rows: readonly T[], dataset: Setting<Task["dataset"]>): T[][] {
  const field = dataset.get("stratify_field").value ?? "";
  const strata = groupBy(rows, ({ cells }) => {
    const cell = lookUp(cells, field);
    return typeof cell === "object" ? (cell ? JSON.stringify(cell) : "None") : (cell ?? "");
  });
  return [...strata.values()];
}

function inlineCells(row: Setting<Record<string, unknown>>): Row["cells"] {
  const cell = ({ datum, value }: Setting): Cell => (datum && value !== null ? pythonText(datum) : (value as Cell));
  return Object.fromEntries(row.entries().map(([key, value]) => [key, cell(value)]));
}

function readLines(text: string, at: Setting, records: RawRow[]): Problem | undefined {
  if (text.startsWith(BOM))
    return invalid({ at, line: 1 }, "starts with a BOM, which is not JSON. Save the file as UTF-8 without one");
  for (const [index, written] of text.split(/\r\n?|\n/).entries()) {
    const json = strip(written);
    if (json === "") continue;
    const [cells, line] = [parseCells(json), index + 1];
    if (!cells) return invalid({ at, line }, `is not a JSON object${likelyCause(json)}`);
    if (records.push({ cells, at, line }) > LIMITS.datasetRows)
      return { ...invalid({ at, line }, `is past task-lint's limit of ${LIMITS.datasetRows} rows`), isOurLimit: true };
  }
  return undefined;
}

function likelyCause(line: string): string {
  const advice = "Write one whole object on each line";
  if (line.startsWith("[")) return `: it starts an array. ${advice}, with no brackets around them or commas between`;
  if (!line.startsWith("{")) return /^[^,\t;{]+[,\t;]/.test(line) ? `: it looks like CSV. ${advice}` : "";
  if (parseCells(line.replace(/,\s*(?=[}\]]|$)/g, ""))) return ": it has a trailing comma";
  return /\}\s*,?$/.test(line) ? "" : `: the object does not end on this line. ${advice}`;
}

/** Numbers and booleans become their Python text first, because `JSON.parse` would turn `1.0` into `1`. */
function parseCells(json: string): Row["cells"] | undefined {
  if (!json.startsWith("{")) return undefined;
  const printed = (whole: string, token: string, colon: string | undefined): string => {
    if (token.startsWith('"') || colon) return whole;
    if (token === "true" || token === "false") return token === "true" ? '"True"' : '"False"';
    return `"${/^-?\d+$/.test(token) ? BigInt(token) : floatText(Number(token))}"`;
  };
  return attempt(() => JSON.parse(json.replace(STRING_OR_NUMBER, printed)));
}

/** Reports the first bad id only: a wrong `id_field` is one fault, not one for each row. */
function identify(records: readonly RawRow[], idField: string, problems: Problem[]): Row[] {
  const rows = new Map<string, Row>();
  let first: Problem | undefined;
  for (const record of records) {
    const cell = lookUp(record.cells, idField);
    const id = cell === null ? "None" : cell;
    if (id === undefined) first ??= invalid(record, `has no ${quoted(idField)}, the dataset's id_field`);
    else if (typeof id !== "string" || !ROW_ID.test(id)) {
      first ??= invalid(
        record,
        `has the id ${typeof id === "string" ? quoted(id) : "of a list or mapping"}; an id takes letters, digits, _, . and -`,
      );
    } else if (rows.has(id)) first ??= invalid(record, `repeats the id ${quoted(id)}`);
    else rows.set(id, { id, cells: record.cells });
  }
  if (first) problems.push(first);
  return [...rows.values()];
}

function invalid({ at, line }: Pick<RawRow, "at" | "line">, fault: string): Problem {
  const place = line === undefined ? "This row" : `Line ${line} of ${at.value}`;
  return { kind: "invalid-dataset", at: at.origin, message: `${place} ${fault}.` };
}
