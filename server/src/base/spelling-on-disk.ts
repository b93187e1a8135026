import { dirname, prefixOf } from "./absolute-path.ts";
import type { FileReader } from "./file-reader.ts";

/**
 * A path as the disk spells it. Where a disk ignores case, `Tasks/a.yaml` opens `tasks/a.yaml`, and would otherwise count
 * as a second file that no glob of the config matches. `known` is a folder whose spelling is right.
 */
export function spellingOnDisk(reader: FileReader, path: string, known: string): string {
  const parent = dirname(path);
  if (parent === path || path.endsWith("/") || prefixOf(known).startsWith(`${path}/`)) return path;
  const folder = spellingOnDisk(reader, parent, known);
  const written = path.slice(path.lastIndexOf("/") + 1);
  const entries = reader.list(folder);
  const isSpeltOtherwise = !entries.some(({ name }) => name === written) && reader.kind(path) !== undefined;
  const twin = isSpeltOtherwise ? entries.find(({ name }) => folded(name) === folded(written)) : undefined;
  return prefixOf(folder) + (twin?.name ?? written);
}

export function folded(name: string): string {
  return name.normalize().toLowerCase();
}
