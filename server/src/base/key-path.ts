export type Key = string | number;
export type KeyPath = readonly Key[];

/** `["success_criteria", 2, "path"]` gives `success_criteria[2].path`. */
export function formatKeyPath(path: KeyPath): string {
  return path.map((key, index) => (typeof key === "number" ? `[${key}]` : index === 0 ? key : `.${key}`)).join("");
}

export function parseKeyPath(text: string): KeyPath {
  return [...text.matchAll(/\[(\d+)\]|[^.[]+/g)].map(([name, index]) => (index === undefined ? name : Number(index)));
}

export function startsWithPath(path: KeyPath, prefix: KeyPath): boolean {
  return prefix.length <= path.length && prefix.every((key, index) => key === path[index]);
}

export function pathsOverlap(one: KeyPath, other: KeyPath): boolean {
  return startsWithPath(one, other) || startsWithPath(other, one);
}
