// Runs the command on Node for Windows, under Wine. That Node cannot use a Unix pipe as a standard stream.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { createMessageConnection } from "vscode-languageserver/node";
import { CLI, temporaryFolder } from "../support/command.ts";
import { Editor } from "../support/lsp.ts";
import { installedBy } from "../support/shell.ts";

const WINE = "/usr/lib/wine/wine64";
const NODE = installedBy("windows", "node/node.exe");
const ENVIRONMENT = { ...process.env, WINEPREFIX: installedBy("windows", "wine"), WINEDEBUG: "-all" };

/** Wine shows the whole disk as drive Z. */
export const windowsPath = (path) => `Z:${path.replaceAll("/", "\\")}`;

export function taskLintOnWindows(args, { cwd }) {
  const streams = ["stdout", "stderr"].map((name) => join(temporaryFolder(), name));
  const files = streams.map((path) => openSync(path, "w"));
  const { status, error } = spawnSync(WINE, [NODE, windowsPath(CLI), ...args], {
    cwd,
    env: ENVIRONMENT,
    stdio: ["ignore", ...files],
  });
  for (const file of files) closeSync(file);
  if (error) throw error;
  const [stdout, stderr] = streams.map((path) => readFileSync(path, "utf8"));
  return { status, stdout, stderr };
}

/** Starts the server on Windows pipes, as an editor there does, and joins them to a port of the test. */
const RELAY = `
const [cli, port] = process.argv.slice(1);
const server = child_process.spawn(process.execPath, [cli, "lsp", "--stdio"], { stdio: ["pipe", "pipe", "ignore"] });
const socket = net.connect(port, "127.0.0.1");
socket.pipe(server.stdin);
server.stdout.pipe(socket);`;

/** It spells a file as VS Code does on Windows, with the drive in lower case and its colon escaped. */
class WindowsEditor extends Editor {
  uri(file) {
    return super.uri(file).replace(/^file:\/\/\/(?!z%3A)/, "file:///z%3A/");
  }
}

export async function startServerOnWindows(root) {
  const listener = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void listener.close());
  await once(listener, "listening");
  const args = [NODE, "--eval", RELAY, windowsPath(CLI), String(listener.address().port)];
  const child = spawn(WINE, args, { cwd: root, env: ENVIRONMENT, stdio: "ignore" });
  onTestFinished(() => void child.kill());
  const [socket] = await Promise.race([once(listener, "connection"), once(child, "exit")]);
  expect(child.exitCode, "The relay ended before it connected.").toBeNull();
  const editor = new WindowsEditor(createMessageConnection(socket, socket), root, child);
  await editor.initialize({});
  return editor;
}
