import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { CLI, taskLint } from "./command.ts";

/** What a full-featured editor declares. */
export const CAPABILITIES = {
  workspace: {
    applyEdit: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename", "delete"] },
    inlayHint: { refreshSupport: true },
  },
  textDocument: {
    publishDiagnostics: { relatedInformation: true, tagSupport: { valueSet: [1, 2] }, versionSupport: true },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } }, isPreferredSupport: true },
    hover: { contentFormat: ["markdown", "plaintext"] },
    completion: { completionItem: { snippetSupport: true, documentationFormat: ["markdown", "plaintext"] } },
  },
};

/** Starts `task-lint lsp` on a folder, for the length of the test. `params` replace those of `initialize`. */
export async function startServer(root, params = {}, args = ["--stdio"]) {
  const child = spawn(process.execPath, [CLI, "lsp", ...args], { cwd: root, stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());
  const editor = new Editor(createMessageConnection(child.stdout, child.stdin), root, child);
  await editor.initialize(params);
  return editor;
}

/** The client's side of a connection. A file is named by its path from the root, or by its URI. */
export class Editor {
  /** The requests and notifications that the server sent, as `{ method, params }`. */
  received = [];
  texts = new Map();
  version = 0;

  constructor(connection, root, child) {
    Object.assign(this, { connection, root, child });
    const record = (method, params) => void this.received.push({ method, params });
    connection.onNotification(record);
    connection.onRequest((method, params) => record(method, params) ?? null);
    connection.onClose(() => connection.dispose());
    connection.listen();
  }

  async initialize(params) {
    const workspaceFolders = [{ uri: this.uri("."), name: "suite" }];
    const defaults = { processId: null, rootUri: null, workspaceFolders, capabilities: CAPABILITIES };
    this.capabilities = (await this.request("initialize", { ...defaults, ...params })).capabilities;
    await this.notify("initialized", {});
  }

  uri(file) {
    return /^\w+:/.test(file) ? file : pathToFileURL(resolve(this.root, file)).href;
  }

  request(method, params) {
    return this.connection.sendRequest(method, params);
  }

  notify(method, params) {
    return this.connection.sendNotification(method, params);
  }

  /** A request about a document, such as `ask("textDocument/hover", "a.yaml", { position })`. */
  ask(method, file, params = {}) {
    return this.request(method, { textDocument: { uri: this.uri(file) }, ...params });
  }

  open(file, text = readFileSync(resolve(this.root, file), "utf8")) {
    this.texts.set(file, text);
    const textDocument = { uri: this.uri(file), languageId: "yaml", version: ++this.version, text };
    return this.notify("textDocument/didOpen", { textDocument });
  }

  change(file, text) {
    this.texts.set(file, text);
    const textDocument = { uri: this.uri(file), version: ++this.version };
    return this.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
  }

  save(file) {
    writeFileSync(resolve(this.root, file), this.texts.get(file));
    return this.notify("textDocument/didSave", { textDocument: { uri: this.uri(file) } });
  }

  /** What a watcher sends. The server looks at the disk, so the type of change makes no difference. */
  changedOnDisk(...files) {
    const changes = files.map((file) => ({ uri: this.uri(file), type: 2 }));
    return this.notify("workspace/didChangeWatchedFiles", { changes });
  }

  /** Each publication for a file so far. */
  publications(file) {
    const uri = decodeURIComponent(this.uri(file));
    return this.received
      .filter(({ method }) => method === "textDocument/publishDiagnostics")
      .map(({ params }) => params)
      .filter((params) => decodeURIComponent(params.uri) === uri);
  }

  /** What the editor shows in a file once the server has no check pending. */
  async diagnostics(file) {
    await this.ask("task-lint/status", file);
    return this.publications(file).at(-1)?.diagnostics ?? [];
  }

  async rules(file) {
    return (await this.diagnostics(file)).map(({ code }) => code);
  }

  close(file) {
    this.texts.delete(file);
    return this.notify("textDocument/didClose", { textDocument: { uri: this.uri(file) } });
  }
}

/** Asserts that the editor shows in an open file what `task-lint FILE` reports there, and returns those findings. */
export async function expectAgreement(editor, file) {
  const { stdout } = taskLint(["--format", "json", file], { cwd: editor.root });
  const findings = JSON.parse(stdout).findings.filter((finding) => finding.file === file);
  const place = ({ line, character }) => ({ line: line + 1, column: character + 1 });
  const shown = (await editor.diagnostics(file)).map(({ code, severity, message, range, relatedInformation = [] }) => ({
    rule: code,
    severity: ["error", "warning", "info"][severity - 1],
    message,
    start: place(range.start),
    end: place(range.end),
    related: relatedInformation.length,
  }));
  expect(shown, file).toEqual(
    findings.map(({ rule, severity, message, start, end, related }) => {
      return { rule, severity, message, start, end, related: related.length };
    }),
  );
  return findings;
}

/** The errors and warnings that the editor shows in all files, and those that the command reports, in one form. */
export async function suiteFindings(editor) {
  await editor.ask("task-lint/status", "any.yaml");
  const published = editor.received.filter(({ method }) => method === "textDocument/publishDiagnostics");
  const latest = new Map(published.map(({ params }) => [relative(editor.root, fileURLToPath(params.uri)), params]));
  const shown = [...latest].flatMap(([file, { diagnostics }]) =>
    diagnostics
      .filter(({ severity }) => severity < 3)
      .map(
        ({ range: { start }, severity, code, message }) =>
          `${file}:${start.line + 1}:${start.character + 1}: ${severity === 1 ? "error" : "warning"}[${code}] ${message}`,
      ),
  );
  // Not JSON, for which the command would also work out each fix.
  const { stdout } = taskLint(["--format", "concise", "--level", "warning"], { cwd: editor.root });
  const reported = stdout.split("\n").filter((line) => /^.+?:\d+:\d+: /.test(line));
  return { shown: shown.sort(), reported: reported.sort() };
}
