import { dirname } from "../../base/absolute-path.ts";
import { attempt } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { query } from "../../base/query.ts";
import { resolvePath } from "../../framework/paths.ts";
import { FILLED_IN, ROW_REFERENCE } from "../../framework/rows.ts";
import { nodeAt, toPlain, type YamlNode } from "../../yaml/nodes.ts";
import { shortValue } from "../short-value.ts";
import type { Cursor } from "./cursor.ts";
import type { EditorFile } from "./file.ts";
import type { Suggestion } from "./suggestion.ts";

const STARTED = /\$(?:\{(?:r(?:ow?)?|row\.\w*)?)?$/;
/** A column that is of use is in every row, so the first few name them all. */
const ROWS_READ = 20;

/** Undefined where no `${row.x}` is being typed. */
export function rowSuggestions(file: EditorFile, { origin, offset }: Cursor): Suggestion[] | undefined {
  const { text, kind } = file.source;
  const started = STARTED.exec(text.slice(Math.max(0, offset - 200), offset))?.[0];
  if (!started || kind !== "task" || !FILLED_IN.includes(String(origin.path[0]))) return undefined;
  const closing = started.includes("{") ? /^[\w.]*\}/.exec(text.slice(offset, offset + 200))?.[0] : undefined;
  const span = { start: offset - started.length, end: offset + (closing?.length ?? 0) };
  const samples = new Map<string, unknown>();
  for (const row of firstRows(file, nodeAt(origin.source.document.root, ["dataset"])))
    for (const [name, value] of Object.entries(row ?? {})) if (!samples.has(name)) samples.set(name, value);
  return [...samples].flatMap(([name, value]): Suggestion[] => {
    const label = `\${row.${name}}`;
    const isUsable = label.match(ROW_REFERENCE)?.[0] === label && (value === null || typeof value !== "object");
    return isUsable ? [{ label, kind: "variable", span, text: label, detail: shortValue(value, 60) }] : [];
  });
}

function firstRows({ workspace, source }: EditorFile, dataset: YamlNode | undefined): unknown[] {
  const itemsOf = (key: string): unknown[] => {
    const list = nodeAt(dataset, [key]);
    return list?.kind === "sequence" ? list.items.slice(0, ROWS_READ).map(toPlain) : [];
  };
  const fromFiles = itemsOf("paths").flatMap((written) =>
    firstRowsIn(workspace, resolvePath(workspace.reader, dirname(source.path), String(written))),
  );
  return [...itemsOf("rows"), ...fromFiles].filter((row) => typeof row === "object");
}

const firstRowsIn = query("first rows", ({ reader }, file: string) =>
  (reader.read(file, LIMITS.fileBytes).text ?? "").trimStart().split("\n", ROWS_READ).map(parseRow),
);

/** invalid-dataset reports a line that is not JSON. */
function parseRow(line: string): unknown {
  return attempt(() => JSON.parse(line));
}
