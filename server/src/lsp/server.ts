// Connects the parts of the language server to the protocol. docs/architecture.md has the flow.

import {
  CodeActionTriggerKind,
  type Connection,
  createConnection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  type InitializeResult,
  TextDocumentSyncKind,
  TextDocuments,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { version } from "../../../package.json";
import { messageOf } from "../base/errors.ts";
import type { FileReader } from "../base/file-reader.ts";
import { abilitiesOf } from "./client-abilities.ts";
import { CodeActions } from "./code-actions.ts";
import { DiskWatcher } from "./disk-watcher.ts";
import { EditorFiles } from "./editor-files.ts";
import { LANGUAGE_CAPABILITIES, serveLanguageFeatures } from "./language-features.ts";
import { Lifecycle, UNTIMELY_REQUEST } from "./lifecycle.ts";
import { Pacer } from "./pacer.ts";
import { Progress } from "./progress.ts";
import { type DocumentParams, STATUS_REQUEST } from "./protocol.ts";
import { Publisher } from "./publisher.ts";
import { isLong, Scheduler } from "./scheduler.ts";
import { pathOf, pathsOf } from "./uris.ts";
import { serveViews } from "./views.ts";

/** An editor opens a file right after the start, and that comes before the search for a suite. */
const FIRST_OPEN_MS = 50;

export function serve(input: NodeJS.ReadableStream, output: NodeJS.WritableStream, disk: FileReader): void {
  const lifecycle = new Lifecycle();
  const connection = createConnection(input, output, { messageStrategy: lifecycle });
  connection.onRequest(UNTIMELY_REQUEST, () => lifecycle.refusal());
  const pacer = new Pacer();
  input.on("data", () => pacer.giveWay());
  connection.onInitialize((params) => initialize(connection, disk, pacer, params));
  connection.listen();
}

function initialize(
  connection: Connection,
  disk: FileReader,
  pacer: Pacer,
  params: InitializeParams,
): InitializeResult {
  const client = abilitiesOf(params);
  const folders = params.workspaceFolders ?? (params.rootUri ? [{ uri: params.rootUri }] : []);
  const files = new EditorFiles(disk, pathsOf(folders));
  const publisher = new Publisher(connection, files, client);
  const scheduler = new Scheduler(files, publisher, pacer, new Progress(connection));
  const watcher = new DiskWatcher(files, pacer, changed);
  const actions = new CodeActions(connection, files, client);
  let areHintsStale = false;

  function changed(edited?: string): void {
    scheduler.restart(edited);
    // Hints show what a task inherits, so they depend on every kind of file but other tasks.
    const isTask = edited !== undefined && publisher.statusOf(edited).kind === "task";
    if (!client.refreshesHints || areHintsStale || isTask || files.openPaths.every((path) => path === edited)) return;
    areHintsStale = true;
    watcher.settled.then(() => {
      areHintsStale = false;
      connection.languages.inlayHint.refresh().catch(log);
    });
  }

  function log(error: unknown): void {
    connection.console.warn(messageOf(error));
  }

  connection.onInitialized(() => {
    pacer.giveWay(FIRST_OPEN_MS);
    changed();
    // A task may name a file of any kind.
    const watchers = [{ globPattern: "**/*" }];
    if (client.watchesFiles)
      connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(log);
    if (!client.changesFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      files.changeFolders(pathsOf(added), pathsOf(removed));
      changed();
    });
  });
  connection.onShutdown(() => {
    watcher.stop();
    scheduler.stop();
  });
  connection.onDidChangeWatchedFiles(({ changes }) => watcher.notice(pathsOf(changes)));

  const documents = new TextDocuments(TextDocument);
  documents.onDidOpen(({ document }) => watcher.notice(pathsOf([document])));
  documents.onDidChangeContent(({ document }) => {
    for (const path of pathsOf([document])) {
      // Opening a file comes here too.
      if (files.documentAt(path)) pacer.noteTyping();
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
  documents.listen(connection);

  connection.onRequest(STATUS_REQUEST, async ({ textDocument }: DocumentParams) => {
    await watcher.settled;
    await scheduler.settled();
    const { kind, basis } = publisher.statusOf(pathOf(textDocument.uri) ?? "");
    return basis ? { kind, ...basis } : null;
  });
  connection.onCodeAction(async (params) => {
    const asked = files.openFileAt(params.textDocument.uri);
    const version = asked?.document.version;
    // Editors ask by themselves after each edit, and that must not bring the check of a long file forward.
    if (asked && params.context.triggerKind === CodeActionTriggerKind.Automatic && isLong(asked.document))
      await scheduler.checked(asked.path);
    const file = files.openFileAt(params.textDocument.uri);
    if (!file || file.document.version !== version) return [];
    scheduler.checkEdited();
    return actions.list(params, file, publisher.marksIn(file.path));
  });
  serveLanguageFeatures(connection, files, pacer, publisher, client);
  serveViews(connection, files, watcher);

  return {
    serverInfo: { name: "task-lint", version },
    capabilities: {
      ...LANGUAGE_CAPABILITIES,
      ...actions.capabilities,
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    },
  };
}
