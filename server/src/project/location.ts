import { relative } from "pathe";
import { formatKeyPath } from "../base/key-path.ts";
import type { Position, Span } from "../base/text.ts";
import type { Origin } from "../framework/origin.ts";

/** An origin as plain data, which outlives the parsed file. */
export interface Location {
  /** Absolute, or a name in angle brackets for a source that is no file. */
  readonly file: string;
  readonly key: string;
  readonly start: Position;
  readonly end: Position;
}

export function locate(origin: Origin, span: Span = origin.span): Location {
  const { path, lines } = origin.source;
  return {
    file: path,
    key: formatKeyPath(origin.path),
    start: lines.position(span.start),
    end: lines.position(span.end),
  };
}

export function isRealFile(file: string): boolean {
  return !file.startsWith("<");
}

/** A file's path from a folder. A source that is no file keeps its name. */
export function pathFrom(folder: string, file: string): string {
  if (file.startsWith(`${folder}/`)) return file.slice(folder.length + 1);
  return isRealFile(file) ? relative(folder, file) || "." : file;
}

export function comparePositions(left: Position, right: Position): number {
  return left.line - right.line || left.column - right.column;
}
