import { foldersAbove, prefixOf } from "./absolute-path.ts";
import { cached, memoized } from "./collections.ts";
import { byName, type FileContent, type FileKind, type FileReader, type FolderEntry } from "./file-reader.ts";
import { LIMITS } from "./limits.ts";

let serials = 0;
/** Tells one overlaid text from every other. */
const serialOf = memoized((_: FileContent) => ++serials);

/** Files that are not on disk, over those that are: unsaved text, standard input, or the outcome of a fix. */
export class OverlayReader implements FileReader {
  private readonly files = new Map<string, FileContent>();
  /** For each folder, the names in it that the overlay bears on, and how many of its files lie at or under each. */
  private readonly counts = new Map<string, Map<string, number>>();

  constructor(private readonly base: FileReader) {}

  /** Undefined shows the file of the base again. */
  set(path: string, overlay: FileContent | string | undefined): this {
    const content = typeof overlay === "string" ? { text: overlay, isUtf8: true } : overlay;
    const growth = Number(Boolean(content)) - Number(Boolean(this.files.get(path)));
    if (content === undefined) this.files.delete(path);
    else this.files.set(path, content);
    let child = path;
    for (const folder of foldersAbove(path)) {
      const counts = cached(this.counts, folder, () => new Map<string, number>());
      const name = child.slice(child.lastIndexOf("/") + 1);
      counts.set(name, (counts.get(name) ?? 0) + growth);
      child = folder;
    }
    return this;
  }

  read(path: string, maxBytes: number): FileContent {
    const content = this.files.get(path);
    if (content === undefined) return this.base.read(path, maxBytes);
    return (content.text?.length ?? 0) > maxBytes ? { failure: "too-large" } : content;
  }

  skim(path: string): string {
    return this.files.has(path) ? (this.read(path, LIMITS.yamlBytes).text ?? "") : this.base.skim(path);
  }

  version(path: string): string {
    const content = this.files.get(path);
    return content ? `overlaid ${serialOf(content)}` : (this.base.version?.(path) ?? "");
  }

  kind(path: string): FileKind | undefined {
    if (this.files.has(path)) return "file";
    return this.base.kind(path) ?? ([...(this.counts.get(path)?.values() ?? [])].some(Boolean) ? "folder" : undefined);
  }

  list(folder: string): readonly FolderEntry[] {
    const counts = this.counts.get(folder);
    if (!counts) return this.base.list(folder);
    const entries = new Map(this.base.list(folder).map((entry) => [entry.name, entry]));
    const prefix = prefixOf(folder);
    for (const [name, count] of counts) {
      const content = this.files.get(prefix + name);
      if (count > 0 && !entries.has(name))
        entries.set(name, { name, kind: content ? "file" : "folder", isLink: false });
    }
    return [...entries.values()].sort(byName);
  }

  canList(folder: string): boolean {
    return this.base.canList(folder);
  }

  gitIgnored(repository: string, paths: readonly string[]): string[] {
    return this.base.gitIgnored(repository, paths);
  }

  realPath(path: string): string {
    return this.base.realPath(path).replace(/(?<=[^:])\/$/, "");
  }
}
