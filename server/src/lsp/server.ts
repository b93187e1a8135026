import { type Connection, createConnection, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { version } from "../../../package.json";
import type { FileReader } from "../base/file-reader.ts";
import { disk } from "../node/disk.ts";
import { EditorFiles } from "./editor-files.ts";
import { LANGUAGE_CAPABILITIES, serveLanguageFeatures } from "./language-features.ts";
import { pathOf } from "./uris.ts";

export function serveOverStdio(): void {
  serve(createConnection(process.stdin, process.stdout), disk);
}

export function serve(connection: Connection, reader: FileReader): void {
  const documents = new TextDocuments(TextDocument);
  const files = new EditorFiles(reader);
  connection.onInitialize(() => ({ serverInfo: { name: "task-lint", version }, capabilities: LANGUAGE_CAPABILITIES }));
  documents.onDidChangeContent(({ document }) => {
    const path = pathOf(document.uri);
    if (path) files.edit(path, document);
  });
  documents.onDidClose(({ document }) => {
    const path = pathOf(document.uri);
    if (path) files.close(path);
  });
  serveLanguageFeatures(connection, files);
  documents.listen(connection);
  connection.listen();
}
