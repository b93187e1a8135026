/** All paths in the core are absolute and use forward slashes, on Windows too (`C:/suite/task.yaml`). */
export interface FileReader {
  read(path: string, maxBytes: number): FileContent;
  /** A YAML file's text, read quickly, and right only in its ASCII characters. Empty where `read` would fail. */
  skim(path: string): string;
  /** A text that changes whenever the file does. A reader has it where results outlive a change, as in the cache. */
  version?(path: string): string;
  /** Follows symbolic links. `other` is a FIFO, socket or device. */
  kind(path: string): FileKind | undefined;
  /** Sorted by name; empty where there is no such folder. */
  list(folder: string): readonly FolderEntry[];
  /** Tells an empty folder from one that may not be listed. */
  canList(folder: string): boolean;
  /** Resolves links and `..` as far as the path exists, as Python's `Path.resolve` does. */
  realPath(path: string): string;
  /** Those of the paths in a repository that git ignores. It ignores nothing that it tracks. See also `isGitIgnored`. */
  gitIgnored(repository: string, paths: readonly string[]): string[];
}

export type FileKind = "file" | "folder" | "other";

export interface FolderEntry {
  readonly name: string;
  readonly kind: FileKind;
  readonly isLink: boolean;
}

export function holds(entries: readonly FolderEntry[], name: string): boolean {
  return entries.some((entry) => entry.name === name);
}

export function byName(left: FolderEntry, right: FolderEntry): number {
  return left.name < right.name ? -1 : 1;
}

export type FileContent =
  /** Bytes that are not UTF-8 come as U+FFFD, with `isUtf8` false. A BOM is kept. */
  | { readonly text: string; readonly isUtf8: boolean; readonly failure?: undefined }
  | { readonly text?: undefined; readonly failure: ReadFailure };

export type ReadFailure = "missing" | "not-a-file" | "too-large" | "unreadable";

export function describeFailure(failure: ReadFailure, maxBytes: number): string {
  return {
    missing: "does not exist",
    "not-a-file": "is not a regular file",
    "too-large": `is larger than the limit of ${maxBytes / 2 ** 20} MiB`,
    unreadable: "cannot be read (check its permissions)",
  }[failure];
}
