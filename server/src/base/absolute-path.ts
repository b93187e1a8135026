import { isAbsolute, join, normalize } from "pathe";

/** `path` as seen from `folder`. pathe's own `resolve` breaks `C:/` and `//server/share`. */
export function absolutePath(folder: string, path: string): string {
  return (isAbsolute(path) ? normalize(path) : join(folder, path)).replace(/(?<=[^:/])\/$/, "");
}
