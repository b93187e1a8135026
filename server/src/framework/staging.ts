import { isAbsolute, join } from "pathe";
import { isWithin, prefixOf } from "../base/absolute-path.ts";
import { memoizedLately } from "../base/collections.ts";
import type { FileReader } from "../base/file-reader.ts";
import { query } from "../base/query.ts";
import type { Release } from "../base/release.ts";
import type { Sandbox, TemplateSource } from "./fields/sandbox.ts";
import type { Framework } from "./framework.ts";
import { clutterNames, ignoredNames } from "./ignored-names.ts";
import type { Setting } from "./setting.ts";

const MAX_FOLDERS = 1000;

/** The folder that a template_dir copies, where we know it. Loading has made such a path absolute. */
export function templateFolder(source: Setting<TemplateSource>, reader: FileReader): string | undefined {
  const path = source.as("template_dir")?.get("path").value;
  return path !== undefined && isAbsolute(path) && reader.kind(path) === "folder" ? path : undefined;
}

const mountPointOf = memoizedLately((written) => join("/", written, "."));

/** What the sandbox starts with at a path. */
export interface Staged {
  readonly source?: string;
  /** The content of a starter file. */
  readonly text?: string;
  /** A folder that is only there to hold what is staged in it. */
  readonly isMadeFolder?: boolean;
  /** A template has it under an ignored name, so it is not copied. */
  readonly isLeftOut?: boolean;
}

/**
 * `wanted` is tidy, and starts with a slash for the sandbox. Null where no source brings anything, and undefined where that is
 * not known. A later source overwrites an earlier one.
 */
export function stagedAt(
  sandbox: Setting<Sandbox>,
  wanted: string,
  { reader, release }: Framework,
): Staged | null | undefined {
  const sources = sandbox.get("template_sources");
  const bring = (source: Setting<TemplateSource>): Staged | null | undefined => {
    const { value } = source;
    if (value?.type === "starter_files") {
      const file = value.files.findLast((each) => isWithin(wanted, join("/", each.path)));
      return file ? (join("/", file.path) === wanted ? { text: file.content } : { isMadeFolder: true }) : null;
    }
    const mount = mountPointOf(value?.type === "template_dir" ? value.mount_point : "repo");
    if (!isWithin(mount, wanted)) return isWithin(wanted, mount) ? { isMadeFolder: true } : null;
    const folder = templateFolder(source, reader);
    if (folder === undefined || value?.type !== "template_dir") return undefined;
    const inner = wanted.slice(prefixOf(mount).length);
    const file = inner === "" ? folder : prefixOf(folder) + inner;
    if (!reader.kind(file)) return null;
    if (!ignoredNames(release, sandbox.get("ignore_patterns").value).hides(inner)) return { source: file };
    return value.include_patterns.length > 0 ? undefined : { source: file, isLeftOut: true };
  };
  if (sources.value === undefined) return undefined;
  const brought = sources
    .items()
    .map(bring)
    .filter((staged) => staged !== null);
  if (brought.length === 0) return wanted === "/" ? { isMadeFolder: true } : null;
  return brought.every((staged) => staged?.isLeftOut) ? brought[0] : brought.findLast((staged) => !staged?.isLeftOut);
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
