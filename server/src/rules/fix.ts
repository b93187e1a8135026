import { uniqueBy } from "../base/collections.ts";
import type { KeyPath } from "../base/key-path.ts";
import type { Position } from "../base/text.ts";
import type { Origin } from "../framework/origin.ts";
import { Setting } from "../framework/setting.ts";
import type { Change } from "../yaml/edit-data.ts";
import { childKeys } from "../yaml/nodes.ts";

export interface Fix {
  readonly title: string;
  /** It discards nothing that the author wrote, and changes nothing that runs or is the one reading of a file that does not load. */
  readonly safe: boolean;
  /** Where this does not hold, the engine makes the fix a choice. */
  readonly holdsIf?: Condition;
  readonly operations: readonly Operation[];
  /** Why `--fix` leaves it to be chosen in an editor, as a clause. */
  readonly needsChoice?: string;
  /** Many findings offer it for one shared file, so `--fix` makes all of that title at once. */
  readonly isJoined?: boolean;
  /** The same fix with its new file in other places, for where git would ignore that file. */
  readonly fallbacks?: readonly Fix[];
}

/** What only the whole suite can tell. */
export type Condition =
  /** The lint covers every task that inherits from the file of the finding. */
  | { readonly kind: "all-tasks-checked" }
  /** These files and folders are no task file or reference, and hold none. Otherwise the fix is not offered at all. */
  | { readonly kind: "mounts-show-no-answer"; readonly sources: readonly string[] }
  /** No experiment of the project that is in no declared run gives a task this value. Null stands for none. */
  | { readonly kind: "no-other-experiment-gives"; readonly path: KeyPath; readonly value: boolean | null };

/** The operations of a fix are made in order. List indexes and positions are those of the file as it was checked. */
export type Operation =
  | (Change & { readonly file: string })
  /** For what is not data: a comment, a line that does not parse, a pin. */
  | {
      readonly op: "replace-text";
      readonly file: string;
      readonly start: Position;
      readonly end: Position;
      readonly text: string;
    }
  /** Takes rules out of the ignore comment that starts there. */
  | { readonly op: "unignore"; readonly file: string; readonly start: Position; readonly rules: readonly string[] }
  | { readonly op: "copy-file"; readonly file: string; readonly from: string }
  | { readonly op: "create-file"; readonly file: string; readonly text: string };

export function makesFile({ op }: Operation): boolean {
  return op === "create-file" || op === "copy-file";
}

/** What several fixes do between them, each operation once. */
export function operationsOf(fixes: readonly Fix[]): Operation[] {
  const all = fixes.flatMap(({ operations }) => operations);
  return uniqueBy(all, (operation) => JSON.stringify(operation));
}

/** What a report or an edit points at. */
export type Target = Setting | Origin;

export function originOf(place: Target): Origin {
  return place instanceof Setting ? place.origin : place;
}

export function safe(title: string, ...operations: Operation[]): Fix {
  return { title, safe: true, operations };
}

export function unsafe(title: string, ...operations: Operation[]): Fix {
  return { title, safe: false, operations };
}

/** A fix that only the editor offers: it discards something, makes up a value, or picks one of several readings. */
export function choice(title: string, needsChoice: string, ...operations: Operation[]): Fix {
  return { title, safe: false, operations, needsChoice };
}

export function set(place: Target, value: unknown): Operation {
  return { op: "set", ...target(place), value };
}

export function remove(place: Target): Operation {
  return { op: "remove", ...target(place) };
}

/** `remove`, along with the blocks that it would leave empty and that mean nothing then. */
export function prune(place: Target): Operation {
  const { parent } = originOf(place);
  const isLast = parent && childKeys(parent.node).length === 1;
  return isLast && /^(?:agent|run_limits|defaults)$/.test(String(parent.key)) ? prune(parent) : remove(place);
}

export function rename(place: Target, key: string): Operation {
  return { op: "rename", ...target(place), key };
}

export function move(place: Target, to: KeyPath): Operation {
  return { op: "move", ...target(place), to };
}

export function insert(list: Target, at: "start" | "end", value: unknown): Operation {
  return { op: "insert", ...target(list), at, value };
}

function target(place: Target): { file: string; path: KeyPath } {
  const { source, path } = originOf(place);
  return { file: source.path, path };
}
