import type { KeyPath } from "../base/key-path.ts";
import type { Origin } from "../framework/origin.ts";
import { Setting } from "../framework/setting.ts";

export interface Fix {
  readonly title: string;
  /** It changes nothing that runs today, or is the one possible reading of a file that does not load. */
  readonly safe: boolean;
  readonly operations: readonly Operation[];
}

/** A change to data, by key path. One module turns these into edits of the text. */
export type Operation =
  /** Makes the mappings that are missing on the way. */
  | { readonly op: "set"; readonly file: string; readonly path: KeyPath; readonly value: unknown }
  | { readonly op: "remove"; readonly file: string; readonly path: KeyPath }
  | { readonly op: "rename"; readonly file: string; readonly path: KeyPath; readonly key: string }
  | { readonly op: "move"; readonly file: string; readonly path: KeyPath; readonly to: KeyPath }
  /** Makes the list if it is missing. */
  | {
      readonly op: "insert";
      readonly file: string;
      readonly path: KeyPath;
      readonly at: "start" | "end";
      readonly value: unknown;
    }
  | { readonly op: "move-file"; readonly file: string; readonly to: string };

export type Place = Setting | Origin;

export function originOf(place: Place): Origin {
  return place instanceof Setting ? place.origin : place;
}

export function safe(title: string, ...operations: Operation[]): Fix {
  return { title, safe: true, operations };
}

export function unsafe(title: string, ...operations: Operation[]): Fix {
  return { title, safe: false, operations };
}

export function set(place: Place, value: unknown): Operation {
  return { op: "set", ...target(place), value };
}

export function remove(place: Place): Operation {
  return { op: "remove", ...target(place) };
}

export function rename(place: Place, key: string): Operation {
  return { op: "rename", ...target(place), key };
}

export function move(place: Place, to: KeyPath): Operation {
  return { op: "move", ...target(place), to };
}

export function insert(list: Place, at: "start" | "end", value: unknown): Operation {
  return { op: "insert", ...target(list), at, value };
}

function target(place: Place): { file: string; path: KeyPath } {
  const { source, path } = originOf(place);
  return { file: source.path, path };
}
