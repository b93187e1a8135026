import {
  type ClientCapabilities,
  CodeActionTriggerKind,
  type Connection,
  createConnection,
  MessageType,
  ShowMessageNotification,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { version } from "../../../package.json";
import { messageOf } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { disk } from "../node/disk.ts";
import { CODE_ACTION_OPTIONS, CodeActions } from "./code-actions.ts";
import { DiskWatcher } from "./disk-watcher.ts";
import { EditorFiles } from "./editor-files.ts";
import { LANGUAGE_CAPABILITIES, serveLanguageFeatures } from "./language-features.ts";
import { Pacer } from "./pacer.ts";
import { type DocumentParams, STATUS_REQUEST } from "./protocol.ts";
import { Publisher } from "./publisher.ts";
import { isLong, Scheduler } from "./scheduler.ts";
import { pathOf, pathsOf } from "./uris.ts";
import { serveViews } from "./views.ts";

export function serveOverStdio(): void {
  serve(createConnection(process.stdin, process.stdout), disk);
}

export function serve(connection: Connection, reader: FileReader): void {
  const documents = new TextDocuments(TextDocument);
  const files = new EditorFiles(reader);
  const pacer = new Pacer();
  const publisher = new Publisher(connection, files);
  const scheduler = new Scheduler(files, publisher, pacer);
  const watcher = new DiskWatcher(files, pacer, () => changed());
  let client: ClientCapabilities = {};
  let folders: string[] = [];

  function changed(edited?: string): void {
    scheduler.restart(edited);
    // Hints show what a task inherits, so they depend on every kind of file but other tasks.
    const isTask = edited !== undefined && publisher.statusOf(edited)?.kind === "task";
    const altersHints = !isTask && files.openPaths.some((path) => path !== edited);
    if (altersHints && client.workspace?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(log);
  }

  function log(error: unknown): void {
    connection.console.warn(messageOf(error));
  }

  connection.onInitialize(({ capabilities, workspaceFolders }) => {
    client = capabilities;
    folders = pathsOf(workspaceFolders ?? []);
    files.startIn(folders);
    serveViews(connection, files.workspace);
    return {
      serverInfo: { name: "task-lint", version },
      capabilities: {
        ...LANGUAGE_CAPABILITIES,
        codeActionProvider: CODE_ACTION_OPTIONS,
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });

  connection.onInitialized(() => watcher.enlist(connection, client, folders).catch(log));

  documents.onDidOpen(({ document }) => watcher.notice(pathsOf([document])));
  documents.onDidChangeContent(({ document }) => {
    for (const path of pathsOf([document])) {
      files.edit(path, document);
      changed(path);
    }
  });
  documents.onDidSave(({ document }) => watcher.notice(pathsOf([document])));
  documents.onDidClose(({ document }) => {
    for (const path of pathsOf([document])) {
      files.close(path);
      changed();
    }
  });

  connection.onRequest(STATUS_REQUEST, async ({ textDocument }: DocumentParams) => {
    await watcher.settled;
    await scheduler.settled();
    return publisher.statusOf(pathOf(textDocument.uri) ?? "") ?? null;
  });
  connection.onCodeAction(async (params) => {
    const asked = files.openFile(params.textDocument.uri);
    const version = asked?.document.version;
    // Editors ask by themselves after each edit, and that must not bring the check of a long file forward.
    if (asked && params.context.triggerKind === CodeActionTriggerKind.Automatic && isLong(asked.document))
      await scheduler.settled();
    const file = files.openFile(params.textDocument.uri);
    if (!file || file.document.version !== version) return [];
    scheduler.checkEdited();
    return new CodeActions(files, client).list(params, file, publisher.marksIn(file.path));
  });
  connection.onCodeActionResolve((action) =>
    new CodeActions(files, client).resolve(action, (message) =>
      connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message }),
    ),
  );
  serveLanguageFeatures(connection, files, pacer, () => client);
  documents.listen(connection);
  connection.listen();
}
