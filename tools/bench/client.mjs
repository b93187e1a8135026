import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from "vscode-languageserver/node";
import { ENVIRONMENT } from "./measure.mjs";

export const uriOf = (path) => pathToFileURL(path).href;

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The least of an editor that both servers need. */
export class Client {
  #waiting = new Set();
  #version = 1;

  constructor([program, ...args], settings = {}) {
    this.process = spawn(program, args, { env: ENVIRONMENT, stdio: ["pipe", "pipe", "inherit"] });
    const reader = new StreamMessageReader(this.process.stdout);
    // A server that is stopped in the middle of a message would leave this timer running for ever.
    reader.partialMessageTimeout = 0;
    this.connection = createMessageConnection(reader, new StreamMessageWriter(this.process.stdin));
    this.connection.onRequest((method, params) =>
      method === "workspace/configuration" ? params.items.map(({ section }) => settings[section] ?? {}) : null,
    );
    this.connection.onNotification("textDocument/publishDiagnostics", (params) => {
      for (const check of this.#waiting) check(params);
    });
    this.connection.listen();
  }

  async start(root) {
    const capabilities = {
      textDocument: {
        codeAction: {
          codeActionLiteralSupport: { codeActionKind: { valueSet: [] } },
          resolveSupport: { properties: ["edit"] },
        },
      },
      workspace: { configuration: true, workspaceFolders: true, didChangeWatchedFiles: { dynamicRegistration: true } },
    };
    await this.connection.sendRequest("initialize", { processId: process.pid, rootUri: uriOf(root), capabilities });
    await this.connection.sendNotification("initialized", {});
  }

  open(path, text = readFileSync(path, "utf8")) {
    this.connection.sendNotification("textDocument/didOpen", {
      textDocument: { uri: uriOf(path), languageId: "yaml", version: 1, text },
    });
  }

  edit(path, text) {
    this.connection.sendNotification("textDocument/didChange", {
      textDocument: { uri: uriOf(path), version: ++this.#version },
      contentChanges: [{ text }],
    });
  }

  /** Resolves once a file has a diagnostic that passes `test`, which proves that the edit was seen. */
  diagnostic(path, test) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`No diagnostic came for ${path}.`)), 60_000);
      const check = ({ uri, diagnostics }) => {
        if (uri !== uriOf(path) || !diagnostics.some(test)) return;
        this.#waiting.delete(check);
        clearTimeout(timer);
        resolve();
      };
      this.#waiting.add(check);
    });
  }

  /** task-lint answers this once no check is pending. */
  settled(path) {
    return this.connection.sendRequest("task-lint/status", { textDocument: { uri: uriOf(path) } });
  }

  /** The processor time of all its threads so far. Linux counts it in hundredths of a second. */
  get cpuMilliseconds() {
    const fields = readFileSync(`/proc/${this.process.pid}/stat`, "utf8").split(") ")[1].split(" ");
    return 10 * (Number(fields[11]) + Number(fields[12]));
  }

  /** Its resident memory in MiB: now, and at its most so far. */
  get memory() {
    const status = readFileSync(`/proc/${this.process.pid}/status`, "utf8");
    const mebibytes = (name) => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(status)[1]) / 1024;
    return { held: mebibytes("VmRSS"), peak: mebibytes("VmHWM") };
  }

  /** As an editor does. A server that is killed does not write Node's compile cache. */
  async stop() {
    const exited = once(this.process, "exit");
    await this.connection.sendRequest("shutdown");
    await this.connection.sendNotification("exit");
    await exited;
    this.connection.dispose();
  }
}
