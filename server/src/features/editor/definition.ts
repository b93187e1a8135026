import { uniqueBy } from "../../base/collections.ts";
import type { FileReader } from "../../base/file-reader.ts";
import { lineEnd, lineStart, type Position } from "../../base/text.ts";
import type { Origin } from "../../framework/origin.ts";
import { isRealFile, locate } from "../../project/location.ts";
import type { Workspace } from "../../project/workspace.ts";
import { type EditorFile, editorFile } from "./file.ts";
import { findPath, pathUseOf, pathWordAt } from "./paths.ts";
import { plansAt, resolvedPath } from "./plans.ts";
import { schemaAt } from "./schema-at.ts";

export interface Target {
  readonly file: string;
  readonly start: Position;
  readonly end: Position;
}

const TOP = { line: 1, column: 1 };
const MOST_FILES = 20;
const MOST_FOLDERS = 100;

/** From a path to its file; from any other value, or its key, to what it overrides in each run. */
export function definitions(workspace: Workspace, path: string, offset: number): Target[] {
  const file = editorFile(workspace, path);
  if (!file) return [];
  const origin = file.source.originAt(offset);
  const named = pathAt(file, origin, offset);
  if (named) return filesAt(workspace.reader, named).map((each) => ({ file: each, start: TOP, end: TOP }));
  const { start, end } = origin.span;
  return start <= offset && offset <= end ? overridden(file, origin) : [];
}

function pathAt(file: EditorFile, origin: Origin, offset: number): string | undefined {
  const { node, source } = origin;
  if (node?.kind !== "scalar" || node.datum.type !== "string" || offset < node.start) return undefined;
  const place = schemaAt(origin, file);
  const use = place && pathUseOf(origin, place);
  if (!use) return undefined;
  const start = lineStart(source.text, offset);
  const written =
    use === "words"
      ? pathWordAt(source.text.slice(start, Math.min(node.end, lineEnd(source.text, offset))), offset - start)
      : node.datum.value;
  return written && findPath(file, origin, written);
}

/** An editor cannot open a folder as a document, so a folder stands for its first files, the shallowest first. */
function filesAt(reader: FileReader, path: string): string[] {
  if (reader.kind(path) === "file") return [path];
  const [files, folders]: [string[], string[]] = [[], [path]];
  for (const folder of folders) {
    for (const { name, kind } of reader.list(folder).filter((entry) => !entry.name.startsWith("."))) {
      if (kind === "file") files.push(`${folder}/${name}`);
      else if (kind === "folder" && folders.length < MOST_FOLDERS) folders.push(`${folder}/${name}`);
    }
    if (files.length >= MOST_FILES) break;
  }
  return files.slice(0, MOST_FILES);
}

function overridden(file: EditorFile, written: Origin): Target[] {
  // A list is replaced whole, so an item stands for its list.
  const index = resolvedPath(written).findIndex((key) => typeof key === "number");
  if (index >= 0 && written.parent) return overridden(file, written.parent);
  const below = plansAt(file, written).flatMap((plan) => {
    const layers = plan.layersAt(resolvedPath(written));
    const own = layers.findIndex(({ origin }) => origin.layer === written.layer);
    const origin = layers[own - 1]?.origin;
    return origin && isRealFile(origin.source.path) ? [locate(origin)] : [];
  });
  return uniqueBy(below, ({ file, key }) => `${file} ${key}`).map(({ file, start, end }) => ({ file, start, end }));
}
