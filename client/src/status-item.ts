import { type Disposable, languages, StatusBarAlignment, ThemeColor, window, workspace } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Basis, FileStatus, State } from "../../server/src/lsp/protocol.ts";
import { SENT_FILES } from "./sent-files.ts";
import { fileBehind } from "./view-uri.ts";

interface Look {
  readonly text: string;
  readonly tooltip: string;
  readonly command?: string;
  readonly alarm?: "warning" | "error";
}

/** Shows the release and the harnesses that the active file is checked against. */
export class StatusItem {
  private readonly item = window.createStatusBarItem("task-lint.status", StatusBarAlignment.Right, 100);
  private state: State = { files: {} };

  constructor(private readonly client: LanguageClient) {
    this.item.name = "task-lint";
  }

  /** Undefined where the server has said nothing of the active file. */
  get active(): FileStatus | undefined {
    const uri = window.activeTextEditor?.document.uri;
    return uri && this.state.files[fileBehind(uri).toString()];
  }

  register(): Disposable[] {
    return [
      this.item,
      window.onDidChangeActiveTextEditor(() => this.update()),
      this.client.onDidChangeState(() => this.take({ files: {} })),
    ];
  }

  take(state: State): void {
    this.state = state;
    this.update();
  }

  private update(): void {
    const document = window.activeTextEditor?.document;
    // The server is about to speak of a file that has just been opened, and the item must not blink meanwhile.
    if (!this.active && document && this.client.isRunning() && languages.match(SENT_FILES, document)) return;
    const look = lookOf(this.active ?? {});
    if (!look) return void this.item.hide();
    const { text, tooltip, command, alarm } = look;
    const backgroundColor = alarm && new ThemeColor(`statusBarItem.${alarm}Background`);
    Object.assign(this.item, {
      text: `${alarm ? `$(${alarm}) ` : ""}${text}`,
      tooltip,
      command,
      backgroundColor,
    }).show();
  }
}

function lookOf({ kind, basis, problem }: FileStatus): Look | undefined {
  if (problem)
    return {
      text: "task-lint: not checked",
      tooltip: problem,
      command: "workbench.actions.view.problems",
      alarm: "error",
    };
  if (!kind) return undefined;
  if (!basis) return { text: "$(sync~spin) task-lint", tooltip: "task-lint is reading the suite." };
  const { release, version, fit, pinnedIn, isLearned, harnesses } = basis;
  const remark =
    fit !== "exact" ? ` (${isLearned ? "fields of" : "pinned:"} ${version})` : pinnedIn ? "" : " (assumed)";
  const names = harnesses.length > 0 ? `: ${harnesses.join(", ")}` : "";
  return {
    text: `coder-eval ${release}${remark}${names}`.replaceAll("$(", "\\$("),
    tooltip: explain(basis),
    command: kind === "task" || kind === "experiment" ? "task-lint.showParity" : "task-lint.previewUpgrade",
    alarm: fit === "exact" || isLearned ? undefined : "warning",
  };
}

function explain({ release, version, fit, pinnedIn, isLearned }: Basis): string {
  if (!pinnedIn) return "task-lint found no pin, and checks against the newest release that it knows.";
  const pin = `${workspace.asRelativePath(pinnedIn)} pins ${version}`;
  if (fit === "exact") return `${pin}, so task-lint checks against ${release}.`;
  if (isLearned) return `${pin}. task-lint has learned its fields, and takes all else from ${release}.`;
  const standing = fit === "between" ? "not a release" : `${fit} than any release`;
  const advice = fit === "newer" ? " Run task-lint learn to teach it the new fields." : "";
  return `${pin}, which is ${standing} that task-lint knows. It checks against ${release} instead.${advice}`;
}
