import type { Connection, ServerCapabilities } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Workspace } from "../project/workspace.ts";

/** An open document, and a workspace that already sees its unsaved text. */
export interface OpenFile {
  readonly path: string;
  readonly document: TextDocument;
  readonly workspace: Workspace;
}

export interface FeatureHost {
  openFile(uri: string): OpenFile | undefined;
  uriOf(path: string): string;
}

export const LANGUAGE_CAPABILITIES: ServerCapabilities = {};

/** Hover, completion, inlay hints and go to definition. */
export function serveLanguageFeatures(_connection: Connection, _host: FeatureHost): void {}
