import {
  commands,
  type Disposable,
  DocumentLink,
  EventEmitter,
  languages,
  ProgressLocation,
  Range,
  type TextDocument,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { messageOf } from "../../server/src/base/errors.ts";
import { RELEASES } from "../../server/src/base/release.ts";
import {
  EXPLAIN_REQUEST,
  PARITY_REQUEST,
  RESOLVE_REQUEST,
  UPGRADE_REQUEST,
  type View,
  type ViewParams,
} from "../../server/src/lsp/protocol.ts";
import type { StatusItem } from "./status-item.ts";
import { fileBehind, SCHEME, sourceOf, viewUri } from "./view-uri.ts";

export const EXPLAIN_COMMAND = "task-lint.explain";

/** Read-only tabs beside a file, which follow every change. */
export class Views {
  private readonly changes = new EventEmitter<Uri>();
  /** What each tab shows, by its URI. */
  private readonly shown = new Map<string, View>();

  constructor(
    private readonly client: LanguageClient,
    private readonly status: StatusItem,
  ) {}

  register(): Disposable[] {
    return [
      this.changes,
      workspace.registerTextDocumentContentProvider(SCHEME, {
        onDidChange: this.changes.event,
        provideTextDocumentContent: (uri) => this.fill(uri),
      }),
      languages.registerDocumentLinkProvider({ scheme: SCHEME }, { provideDocumentLinks: (tab) => this.linksIn(tab) }),
      window.onDidChangeVisibleTextEditors(() => this.refresh()),
      workspace.onDidCloseTextDocument(({ uri }) => this.shown.delete(uri.toString())),
      commands.registerCommand("task-lint.showResolved", () => this.open(RESOLVE_REQUEST, ".resolved.yaml")),
      commands.registerCommand("task-lint.showParity", () => this.open(PARITY_REQUEST, ".parity.txt")),
      commands.registerCommand("task-lint.previewUpgrade", () => this.previewUpgrade()),
      commands.registerCommand(EXPLAIN_COMMAND, (file: string, rule: string) => {
        const page = viewUri(`/${rule}.md`, { request: EXPLAIN_REQUEST, file, topic: rule });
        this.changes.fire(page);
        return commands.executeCommand("markdown.showPreviewToSide", page);
      }),
    ];
  }

  /** Any file may bear on a view, so all that can be seen are asked for again. The others are once they come into view. */
  refresh(): void {
    for (const { document } of window.visibleTextEditors)
      if (document.uri.scheme === SCHEME) this.changes.fire(document.uri);
  }

  private ask(uri: Uri): Promise<View> {
    const { request, file, topic } = sourceOf(uri);
    return this.client.sendRequest(request, {
      textDocument: { uri: file },
      topic,
      withLinks: true,
    } satisfies ViewParams);
  }

  private async fill(uri: Uri): Promise<string> {
    const view = await this.ask(uri).catch((error): View => ({ text: messageOf(error), links: [] }));
    this.shown.set(uri.toString(), view);
    return view.text;
  }

  private linksIn(tab: TextDocument): DocumentLink[] {
    return (this.shown.get(tab.uri.toString())?.links ?? []).map(({ start, end, uri, line }) => {
      const range = new Range(tab.positionAt(start), tab.positionAt(end));
      return new DocumentLink(range, Uri.parse(uri).with({ fragment: `L${line}` }));
    });
  }

  private async previewUpgrade(): Promise<void> {
    const pinned = this.status.active?.basis?.release;
    const newer = RELEASES.slice(pinned ? RELEASES.indexOf(pinned) + 1 : 0).reverse();
    if (newer.length === 0) return void window.showInformationMessage(`task-lint knows no release after ${pinned}.`);
    const release = await window.showQuickPick(newer, { placeHolder: "The release of coder-eval to move to" });
    if (!release) return;
    const progress = { location: ProgressLocation.Window, title: `task-lint: comparing with ${release}` };
    await window.withProgress(progress, () => this.open(UPGRADE_REQUEST, `upgrade-${release}.txt`, release));
  }

  /** A file without such a view gets a message, and no tab. */
  private async open(request: string, name: string, topic?: string): Promise<void> {
    const active = window.activeTextEditor?.document.uri;
    if (!active) return void window.showInformationMessage("Open a file of the suite first.");
    const file = fileBehind(active);
    const path = topic ? `/${name}` : file.path.replace(/(?:\.ya?ml)?$/i, name);
    const uri = viewUri(path, { request, file: file.toString(), topic });
    try {
      await this.ask(uri);
    } catch (error) {
      // A notification would turn [text](target) in a file's name into a link.
      return void window.showInformationMessage(messageOf(error).replaceAll("](", "] ("));
    }
    await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true });
  }
}
