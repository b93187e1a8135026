import { commands, type Disposable, EventEmitter, Uri, ViewColumn, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { messageOf } from "../../server/src/base/errors.ts";
import { PARITY_REQUEST, RESOLVE_REQUEST } from "../../server/src/lsp/protocol.ts";

const SCHEME = "task-lint";

/** The suffix names the tab, and gives it its language. */
const VIEWS = [
  { command: "task-lint.showResolved", request: RESOLVE_REQUEST, suffix: ".resolved.yaml" },
  { command: "task-lint.showParity", request: PARITY_REQUEST, suffix: ".parity.txt" },
] as const;

/** Read-only tabs beside a file that follow its edits. A tab's URI has the file's as its query, and the request as its fragment. */
export class Views {
  private readonly changes = new EventEmitter<Uri>();

  constructor(private readonly client: LanguageClient) {}

  register(): Disposable[] {
    return [
      this.changes,
      workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.changes.event,
        provideTextDocumentContent: ({ query, fragment }) =>
          this.client.sendRequest<string>(fragment, { textDocument: { uri: query } }).catch(messageOf),
      }),
      ...VIEWS.map((view) => commands.registerCommand(view.command, () => this.open(view))),
    ];
  }

  /** Any file may be a layer of the one shown, so all the tabs are asked for again. */
  refresh(): void {
    for (const { uri } of workspace.textDocuments) if (uri.scheme === SCHEME) this.changes.fire(uri);
  }

  private async open({ request, suffix }: (typeof VIEWS)[number]): Promise<void> {
    const active = window.activeTextEditor?.document.uri;
    if (!active) return;
    const file = active.scheme === SCHEME ? Uri.parse(active.query) : active;
    const path = file.path.replace(/(?:\.ya?ml)?$/i, suffix);
    const uri = Uri.from({ scheme: SCHEME, path, query: file.toString(), fragment: request });
    await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true });
  }
}
