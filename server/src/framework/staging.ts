import { isAbsolute, join, relative } from "pathe";
import type { FileReader } from "../base/file-reader.ts";
import { query } from "../base/query.ts";
import type { Release } from "../base/release.ts";
import type { Sandbox, TemplateSource } from "./fields/sandbox.ts";
import { clutterNames, ignoredNames } from "./ignored-names.ts";
import type { Setting } from "./setting.ts";

const MAX_FOLDERS = 1000;

/** The folder that a template_dir copies, where we know it. Loading has made such a path absolute. */
export function templateFolder(source: Setting<TemplateSource>, reader: FileReader): string | undefined {
  const path = source.as("template_dir")?.get("path").value;
  return path !== undefined && isAbsolute(path) && reader.kind(path) === "folder" ? path : undefined;
}

/** False only where the sandbox certainly starts without this file or folder. */
export function mayBeStaged(sandbox: Setting<Sandbox>, path: string, reader: FileReader): boolean {
  const wanted = join("/", path, ".");
  const sources = sandbox.get("template_sources");
  const isAtOrUnder = (folder: string, inner: string): boolean => !relative(folder, inner).startsWith("..");
  const supplies = (source: Setting<TemplateSource>): boolean => {
    const { value } = source;
    if (value?.type === "starter_files") return value.files.some((file) => isAtOrUnder(wanted, join("/", file.path)));
    const mount = join("/", value?.type === "template_dir" ? value.mount_point : "repo");
    if (!isAtOrUnder(mount, wanted)) return isAtOrUnder(wanted, mount);
    const folder = templateFolder(source, reader);
    return folder === undefined || reader.kind(join(folder, relative(mount, wanted))) !== undefined;
  };
  return sources.value === undefined || sources.items().some(supplies);
}

/**
 * The paths in a template that the built-in ignore list leaves out, other than what tools leave behind.
 * Undefined for a template that is too large to search.
 */
export const ignoredContentOf = query(
  "ignored content",
  ({ reader }, folder: string, release: Release): string[] | undefined => {
    const [ignored, clutter] = [ignoredNames(release), clutterNames()];
    const found: string[] = [];
    const folders = [""];
    for (const inner of folders) {
      if (folders.length > MAX_FOLDERS) return undefined;
      for (const { name, kind, isLink } of reader.list(folder + inner)) {
        if (!ignored.has(name)) {
          if (kind === "folder" && !isLink) folders.push(`${inner}/${name}`);
        } else if (!clutter.has(name)) found.push(`${inner}/${name}`.slice(1));
      }
    }
    return found;
  },
);

/** False only where no name at or under these paths of a folder ends in one of the endings. */
export function mayHoldEnding(
  folder: string,
  paths: readonly string[],
  endings: readonly string[],
  reader: FileReader,
): boolean {
  const pending = [...paths];
  for (const path of pending) {
    if (pending.length > MAX_FOLDERS || endings.some((ending) => path.toLowerCase().endsWith(ending.toLowerCase())))
      return true;
    if (reader.kind(`${folder}/${path}`) === "folder")
      for (const { name } of reader.list(`${folder}/${path}`)) pending.push(`${path}/${name}`);
  }
  return false;
}
