import type { TextDocument } from "vscode-languageserver-textdocument";
import type { FileReader } from "../base/file-reader.ts";
import { OverlayReader } from "../base/overlay-reader.ts";
import { openWorkspace } from "../lint/lint.ts";
import { hereWith } from "../node/disk.ts";
import type { Workspace } from "../project/workspace.ts";
import type { FeatureHost, OpenFile } from "./language-features.ts";
import { fileUri, pathOf } from "./uris.ts";

/** The disk as the editor shows it: one long-lived workspace, with the open documents laid over the files. */
export class EditorFiles implements FeatureHost {
  readonly workspace: Workspace;
  private readonly overlay: OverlayReader;
  private readonly documents = new Map<string, TextDocument>();

  constructor(disk: FileReader) {
    this.overlay = new OverlayReader(disk);
    this.workspace = openWorkspace(this.overlay, hereWith({}));
  }

  openFile(uri: string): OpenFile | undefined {
    const path = pathOf(uri);
    const document = path && this.documents.get(path);
    return document ? { path, document, workspace: this.workspace } : undefined;
  }

  uriOf(path: string): string {
    return this.documents.get(path)?.uri ?? fileUri(path);
  }

  edit(path: string, document: TextDocument): void {
    const change = this.documents.has(path) ? "content" : "existence";
    this.documents.set(path, document);
    this.overlay.set(path, document.getText());
    this.workspace.reader.forget(path, change);
  }

  close(path: string): void {
    this.documents.delete(path);
    this.overlay.files.delete(path);
    this.workspace.reader.forget(path, "existence");
  }
}
