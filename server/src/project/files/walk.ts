import { isWithin, prefixOf } from "../../base/absolute-path.ts";
import type { FileReader, FolderEntry } from "../../base/file-reader.ts";

/** What a walk does on its way. `State` is handed down from each folder to what lies in it. */
export interface Visitor<State> {
  /** The state inside a folder, or undefined to pass the folder over. */
  folder(path: string, entries: readonly FolderEntry[], outer: State): State | undefined;
  /** Only files whose name matches are visited. Most files of a suite are scripts and samples. */
  readonly fileName: RegExp;
  /** False if the file is passed over under this name. */
  file(path: string, entry: FolderEntry, state: State): boolean;
  /** The state for what lies behind a link. */
  link?(path: string, state: State): State;
}

/** Visits the folders and files from `start` down. It follows links, and comes to each real file and folder once. */
export function walk<State>(reader: FileReader, start: string, state: State, visitor: Visitor<State>): void {
  const reached = new Set<string>();
  // Links are followed last, so that a file that is reached twice goes by its own name.
  const links: (() => void)[] = [];

  function visit(path: string, realPath: string, entry: FolderEntry, outer: State): void {
    if (reached.has(realPath)) return;
    // What is passed over under one name may yet be wanted under the name of a link.
    if (entry.kind === "folder") visitFolder(path, realPath, outer);
    else if (visitor.file(path, entry, outer)) reached.add(realPath);
  }

  function visitFolder(folder: string, realFolder: string, outer: State): void {
    const entries = reader.list(folder);
    const inner = visitor.folder(folder, entries, outer);
    if (inner === undefined) return;
    reached.add(realFolder);
    const prefix = prefixOf(folder);
    for (const entry of entries) {
      if (entry.kind === "folder" ? entry.name === ".git" : !visitor.fileName.test(entry.name)) continue;
      const path = prefix + entry.name;
      if (!entry.isLink) visit(path, realFolder === folder ? path : prefixOf(realFolder) + entry.name, entry, inner);
      else {
        const target = reader.realPath(path);
        // A link to a folder above would pull in everything beside the suite.
        if (!isWithin(target, realFolder))
          links.push(() => visit(path, target, entry, visitor.link?.(path, inner) ?? inner));
      }
    }
  }

  visit(start, reader.realPath(start), { name: "", kind: "folder", isLink: false }, state);
  for (const follow of links) follow();
}
