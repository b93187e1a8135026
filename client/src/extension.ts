import { commands, type ExtensionContext } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { StatusItem } from "./status-item.ts";
import { Views } from "./views.ts";

/** The files that may pin a release. The server has to see their unsaved text. */
const PIN_FILES = "**/{.coder-eval-version,pyproject.toml,*requirements*.txt,*constraints*.txt,Makefile,justfile}";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  // Always the bundled server, on the editor's own Node: nothing from the workspace runs, so it needs no trust.
  const server = { module: context.asAbsolutePath("server/cli.cjs"), args: ["lsp"], transport: TransportKind.stdio };
  const started = new LanguageClient("task-lint", "task-lint", server, {
    documentSelector: [
      { scheme: "file", language: "yaml" },
      { scheme: "file", pattern: PIN_FILES },
    ],
    middleware: {
      handleDiagnostics(uri, diagnostics, next) {
        next(uri, diagnostics);
        status.update();
        views.refresh();
      },
    },
  });
  const status = new StatusItem(started);
  const views = new Views(started);
  context.subscriptions.push(
    ...status.register(),
    ...views.register(),
    commands.registerCommand("task-lint.restart", () => (started.isRunning() ? started.restart() : started.start())),
  );
  client = started;
  await started.start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}
