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

export function comparePositions(left: Position, right: Position): number {
  return left.line - right.line || left.column - right.column;
}
