import type { TextDocument } from "vscode-languageserver-textdocument";
import { dirname } from "../base/absolute-path.ts";
import { attempt } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { OverlayReader } from "../base/overlay-reader.ts";
import { filesByLikelyId } from "../lint/index-suite.ts";
import { openWorkspace } from "../lint/lint.ts";
import { hereWith, homeUnlessAmong } from "../node/disk.ts";
import { glanceAt } from "../project/files/glance.ts";
import type { Workspace } from "../project/workspace.ts";
import { suiteFolderOf } from "./suite-folders.ts";
import { fileUri, pathOf } from "./uris.ts";
import { WatchedDisk } from "./watched-disk.ts";

/** An open document, and a workspace that already sees its unsaved text. */
export interface OpenFile {
  readonly path: string;
  readonly document: TextDocument;
  readonly workspace: Workspace;
}

interface Tab {
  readonly document: TextDocument;
  /** The path as the editor gives it, and with links resolved: another file may reach it by either. */
  readonly names: ReadonlySet<string>;
  /** Of the file on disk. An editor decodes any encoding for us, but saves in the same one. */
  isUtf8: boolean;
  /** Editors keep a deleted or renamed file open. It is out of the suite until it is edited or comes back. */
  isDeleted: boolean;
  /** It was opened without a file, and has not been edited. After a restart, an editor opens a renamed file so. */
  mayBeMoved: boolean;
}

/** The disk as the editor shows it: one long-lived workspace, with the open documents laid over the files. */
export class EditorFiles {
  workspace: Workspace;
  readonly watched: WatchedDisk;
  private readonly overlay: OverlayReader;
  private readonly tabs = new Map<string, Tab>();

  constructor(disk: FileReader, folders: readonly string[]) {
    this.watched = new WatchedDisk(disk);
    this.overlay = new OverlayReader(this.watched.reader);
    this.workspace = workspaceIn(this.overlay, folders);
  }

  /** Any result may rest on the editor's workspace folders, so all are forgotten. */
  changeFolders(added: readonly string[], removed: readonly string[]): void {
    const kept = this.workspace.options.editorFolders?.filter((folder) => !removed.includes(folder)) ?? [];
    this.workspace = workspaceIn(this.overlay, [...kept, ...added]);
  }

  get openPaths(): string[] {
    return [...this.tabs].filter(([, { isDeleted }]) => !isDeleted).map(([path]) => path);
  }

  documentAt(path: string): TextDocument | undefined {
    const tab = this.tabs.get(path);
    return tab?.isDeleted ? undefined : tab?.document;
  }

  openFileAt(uri: string): OpenFile | undefined {
    const path = pathOf(uri);
    const document = path && this.documentAt(path);
    return document ? { path, document, workspace: this.workspace } : undefined;
  }

  uriOf(path: string): string {
    return this.tabs.get(path)?.document.uri ?? fileUri(path);
  }

  /** Opens the document if it is new. */
  edit(path: string, document: TextDocument): void {
    const known = this.tabs.get(path);
    const { names, isUtf8 } = known ?? {
      names: new Set([path, this.watched.reader.realPath(path)]),
      isUtf8: this.isUtf8OnDisk(path),
    };
    const tab = { document, names, isUtf8, isDeleted: false, mayBeMoved: !known && !this.watched.reader.kind(path) };
    this.tabs.set(path, tab);
    this.show(tab, known?.isDeleted === false ? "content" : "existence");
  }

  /** Takes a task that has no file out of the suite, once a file has its id. */
  setAsideMovedTasks(): void {
    for (const [path, tab] of this.tabs) {
      if (!tab.mayBeMoved || tab.isDeleted || !attempt(() => this.isIdOnDisk(path))) continue;
      tab.isDeleted = true;
      this.show(tab, "existence");
    }
  }

  close(path: string): void {
    const tab = this.tabs.get(path);
    this.tabs.delete(path);
    if (!tab) return;
    this.show({ ...tab, isDeleted: true }, "existence");
    // Another tab may show the same file through a link.
    for (const other of this.tabs.values())
      if ([...other.names].some((name) => tab.names.has(name))) this.show(other, "existence");
  }

  /** Takes in what has happened to a path on disk, and says whether anything has. */
  refresh(path: string): boolean {
    if (!this.watched.takeChange(path)) return false;
    const tab = this.tabs.get(path);
    if (tab) {
      tab.isUtf8 = this.isUtf8OnDisk(path);
      tab.isDeleted = this.watched.reader.kind(path) === undefined;
      tab.mayBeMoved = false;
      this.show(tab, "existence");
    } else {
      this.workspace.reader.invalidate(path, "content");
      this.workspace.reader.invalidate(dirname(path), "content");
    }
    return true;
  }

  private isIdOnDisk(path: string): boolean {
    const { workspace, watched } = this;
    const id = glanceAt(workspace, path).taskId;
    const suite = id && suiteFolderOf(workspace, path);
    return !!suite && !!filesByLikelyId(workspace, suite).get(id)?.some(watched.reader.kind);
  }

  private show({ document, names, isUtf8, isDeleted }: Tab, change: "content" | "existence"): void {
    for (const name of names) {
      this.overlay.set(name, isDeleted ? undefined : { text: document.getText(), isUtf8 });
      this.workspace.reader.invalidate(name, change);
    }
  }

  private isUtf8OnDisk(path: string): boolean {
    const content = this.watched.reader.read(path, LIMITS.yamlBytes);
    return content.failure !== undefined || content.isUtf8;
  }
}

/** The editor's workspace folders stand in for a working folder, since an editor may start the server anywhere. */
function workspaceIn(files: FileReader, editorFolders: readonly string[]): Workspace {
  const home = homeUnlessAmong(editorFolders);
  return openWorkspace(files, { ...hereWith({}, editorFolders[0]), editorFolders, home });
}
