// What an edit should do to a file's data. Each edit of the text is checked against this.

import { formatKeyPath, type Key, type KeyPath } from "../base/key-path.ts";

/** A change to data, by key path. */
export type Change =
  /** Makes the mappings that are missing on the way. */
  | { readonly op: "set"; readonly path: KeyPath; readonly value: unknown }
  | { readonly op: "remove"; readonly path: KeyPath }
  | { readonly op: "rename"; readonly path: KeyPath; readonly key: string }
  | { readonly op: "move"; readonly path: KeyPath; readonly to: KeyPath }
  /** Makes the list if it is missing. */
  | { readonly op: "insert"; readonly path: KeyPath; readonly at: "start" | "end"; readonly value: unknown };

/** A change cannot be made as asked. The message completes "It was left alone because". */
export class EditRefused extends Error {}

type Container = Record<Key, unknown>;

export function valueAt(data: unknown, path: KeyPath): unknown {
  return path.reduce((value, key) => (isContainer(value) && Object.hasOwn(value, key) ? value[key] : undefined), data);
}

/** What the data should be after a change. */
export function changed(data: unknown, change: Change): unknown {
  const { path } = change;
  const old = valueAt(data, path);
  if (change.op === "set") return put(data, path, change.value);
  if (change.op === "insert") {
    const list = old ?? [];
    if (!Array.isArray(list)) throw new EditRefused(`${formatKeyPath(path)} is not a list`);
    return put(data, path, change.at === "start" ? [change.value, ...list] : [...list, change.value]);
  }
  if (old === undefined) throw new EditRefused(`${formatKeyPath(path)} is not there`);
  const rest = put(data, path, undefined);
  if (change.op === "remove") return rest;
  const to = change.op === "move" ? change.to : [...path.slice(0, -1), change.key];
  if (valueAt(rest, to) !== undefined) throw new EditRefused(`${formatKeyPath(to)} is there already`);
  return put(rest, to, old);
}

/** The outermost paths at which two values differ. The order of keys does not count. */
export function differences(left: unknown, right: unknown, path: KeyPath = []): KeyPath[] {
  if (Object.is(left, right)) return [];
  if (!isContainer(left) || !isContainer(right) || Array.isArray(left) !== Array.isArray(right)) return [path];
  return [...new Set([...Object.keys(left), ...Object.keys(right)])].flatMap((key) =>
    differences(valueAt(left, [key]), valueAt(right, [key]), [...path, Array.isArray(left) ? Number(key) : key]),
  );
}

/** A copy with a value set, or removed where that is undefined. */
function put(data: unknown, path: KeyPath, value: unknown, depth = 0): unknown {
  const key = path[depth];
  if (key === undefined) return value;
  const holder = data ?? {};
  const isList = Array.isArray(holder);
  if (!isContainer(holder) || isList !== (typeof key === "number") || (isList && !(key in holder))) {
    throw new EditRefused(`there is no place for ${formatKeyPath(path)}`);
  }
  const inner = put(valueAt(holder, [key]), path, value, depth + 1);
  if (isList) return inner === undefined ? holder.toSpliced(Number(key), 1) : holder.with(Number(key), inner);
  return Object.fromEntries(Object.entries({ ...holder, [key]: inner }).filter(([, item]) => item !== undefined));
}

function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null;
}
