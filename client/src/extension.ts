import { commands, type Diagnostic, type ExtensionContext, type InlayHint, Uri } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { type InitializationOptions, STATE_NOTIFICATION, type State } from "../../server/src/lsp/protocol.ts";
import { SENT_FILES } from "./sent-files.ts";
import { StatusItem } from "./status-item.ts";
import { EXPLAIN_COMMAND, Views } from "./views.ts";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  // Always the bundled server, on the editor's own Node: nothing from the workspace runs, so it needs no trust.
  const server = { module: context.asAbsolutePath("server/cli.cjs"), args: ["lsp"], transport: TransportKind.stdio };
  const started = new LanguageClient("task-lint", "task-lint", server, {
    documentSelector: SENT_FILES,
    initializationOptions: { isExtension: true } satisfies InitializationOptions,
    middleware: {
      handleDiagnostics(uri, diagnostics, next) {
        for (const diagnostic of diagnostics) linkToRulePage(diagnostic, uri);
        next(uri, diagnostics);
      },
      async provideInlayHints(document, range, token, next) {
        const hints = await next(document, range, token);
        for (const hint of hints ?? []) linkToLines(hint);
        return hints;
      },
    },
  });
  const status = new StatusItem(started);
  const views = new Views(started, status);
  context.subscriptions.push(
    ...status.register(),
    ...views.register(),
    started.onNotification(STATE_NOTIFICATION, (state: State) => {
      status.take(state);
      views.refresh();
    }),
    commands.registerCommand("task-lint.restart", () => (started.isRunning() ? started.restart() : started.start())),
  );
  client = started;
  await started.start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
}

/** The page comes from the server, so it needs no network, and a policy has one too. */
function linkToRulePage(diagnostic: Diagnostic, file: Uri): void {
  const { code } = diagnostic;
  if (typeof code !== "string") return;
  const query = JSON.stringify([file.toString(), code]);
  diagnostic.code = { value: code, target: Uri.from({ scheme: "command", path: EXPLAIN_COMMAND, query }) };
}

/** VS Code would go to the definition of what stands at a part's location, and not to the location. */
function linkToLines({ label }: InlayHint): void {
  for (const part of typeof label === "string" ? [] : label) {
    if (!part.location) continue;
    const { uri, range } = part.location;
    part.command = { title: "Go to this line", command: "vscode.open", arguments: [uri, { selection: range }] };
    part.location = undefined;
  }
}
