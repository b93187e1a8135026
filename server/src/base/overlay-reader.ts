import { basename, normalize } from "pathe";
import { dirname } from "./absolute-path.ts";
import { byName, type FileContent, type FileKind, type FileReader, type FolderEntry } from "./file-reader.ts";
import { LIMITS } from "./limits.ts";

const NOTHING: FileReader = {
  read: () => ({ failure: "missing" }),
  skim: () => "",
  kind: () => undefined,
  list: () => [],
  realPath: normalize,
};

/** Files that are not on disk, over those that are: unsaved text, standard input, or the outcome of a fix. */
export class OverlayReader implements FileReader {
  /** Null hides a file of the base. */
  readonly files = new Map<string, FileContent | null>();

  constructor(private readonly base: FileReader = NOTHING) {}

  set(path: string, text: string | null): this {
    this.files.set(path, text === null ? null : { text, isUtf8: true });
    return this;
  }

  read(path: string, maxBytes: number): FileContent {
    const content = this.files.get(path);
    if (content === undefined) return this.base.read(path, maxBytes);
    if (content === null) return { failure: "missing" };
    return (content.text?.length ?? 0) > maxBytes ? { failure: "too-large" } : content;
  }

  skim(path: string): string {
    return this.files.has(path) ? (this.read(path, LIMITS.yamlBytes).text ?? "") : this.base.skim(path);
  }

  kind(path: string): FileKind | undefined {
    if (this.files.has(path)) return this.files.get(path) ? "file" : undefined;
    return this.base.kind(path) ?? (this.pathsUnder(path).length > 0 ? "folder" : undefined);
  }

  list(folder: string): readonly FolderEntry[] {
    const entries = new Map(this.base.list(folder).map((entry) => [entry.name, entry]));
    for (const [path, content] of this.files) if (!content && dirname(path) === folder) entries.delete(basename(path));
    for (const [name = "", ...rest] of this.pathsUnder(folder).map((path) => path.split("/"))) {
      if (!entries.has(name)) entries.set(name, { name, kind: rest.length > 0 ? "folder" : "file", isLink: false });
    }
    return [...entries.values()].sort(byName);
  }

  realPath(path: string): string {
    return this.base.realPath(path).replace(/(?<=[^:])\/$/, "");
  }

  private pathsUnder(folder: string): string[] {
    const prefix = folder.endsWith("/") ? folder : `${folder}/`;
    return [...this.files]
      .filter(([path, content]) => content && path.startsWith(prefix))
      .map(([path]) => path.slice(prefix.length));
  }
}
