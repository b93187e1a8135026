import { type Disposable, StatusBarAlignment, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { STATUS_REQUEST, type Status } from "../../server/src/lsp/protocol.ts";

/** Shows the release and the harnesses that the active file is checked against. */
export class StatusItem {
  private readonly item = window.createStatusBarItem("task-lint.status", StatusBarAlignment.Right, 100);
  private latest = 0;

  constructor(private readonly client: LanguageClient) {
    this.item.name = "task-lint";
  }

  register(): Disposable[] {
    const update = (): Promise<void> => this.update();
    return [this.item, window.onDidChangeActiveTextEditor(update), this.client.onDidChangeState(update)];
  }

  async update(): Promise<void> {
    const request = ++this.latest;
    const status = await this.statusOfActiveFile();
    if (request !== this.latest) return;
    if (status) this.show(status);
    else this.item.hide();
  }

  private async statusOfActiveFile(): Promise<Status | null> {
    const uri = window.activeTextEditor?.document.uri;
    if (uri?.scheme !== "file" || !this.client.isRunning()) return null;
    const textDocument = { uri: uri.toString() };
    // A server that stops rejects what is pending, and the client reports that itself.
    return this.client.sendRequest<Status | null>(STATUS_REQUEST, { textDocument }).catch(() => null);
  }

  private show({ kind, release, pinnedIn, harnesses }: Status): void {
    const names = harnesses.join(", ").replaceAll("$(", "\\$(");
    this.item.text = `coder-eval ${release}${pinnedIn ? "" : " (assumed)"}${names && `: ${names}`}`;
    this.item.tooltip = pinnedIn
      ? `task-lint checks against the release in ${workspace.asRelativePath(pinnedIn)}.`
      : "task-lint found no pin, and checks against the newest release that it knows.";
    this.item.command = kind === "config" ? undefined : "task-lint.showParity";
    this.item.show();
  }
}
