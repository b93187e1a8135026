import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Command,
  type Connection,
  MessageType,
  type ServerCapabilities,
  ShowMessageNotification,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { uniqueBy } from "../base/collections.ts";
import { attempt } from "../base/errors.ts";
import { editorFile } from "../features/editor/file.ts";
import { ignoreLineFor } from "../features/ignore.ts";
import type { Finding } from "../lint/finding.ts";
import { Draft, type FileChanges } from "../lint/fix/draft.ts";
import { fixAll } from "../lint/fix/fix-all.ts";
import { select } from "../lint/select.ts";
import type { Workspace } from "../project/workspace.ts";
import type { Fix } from "../rules/fix.ts";
import type { ClientAbilities } from "./client-abilities.ts";
import { toDiagnostic } from "./diagnostics.ts";
import type { EditorFiles, OpenFile } from "./editor-files.ts";
import { isFinding, type Mark } from "./marks.ts";
import { isLong } from "./scheduler.ts";
import { documentEdit, toWorkspaceEdit } from "./workspace-edit.ts";

const FIX_ALL = `${CodeActionKind.SourceFixAll}.task-lint`;
/** For a client that takes only commands as code actions. Its argument is the action. */
const APPLY_COMMAND = "task-lint.applyAction";

/** Editors ask at every move of the cursor. Past this many findings, an action's edit is worked out when it is chosen. */
const MAX_EAGER = 5;
/** The same for a fix that has to be tried on more files than this. */
const FEW_FILES = 20;
const REASON = "TODO: say why";

/** What an action's edit is made from: a fix, a finding to ignore, or with neither, all the safe fixes. */
interface Recipe {
  readonly uri: string;
  readonly version: number;
  readonly fix?: Fix;
  readonly ignored?: Finding;
}

export class CodeActions {
  constructor(
    private readonly connection: Connection,
    private readonly files: EditorFiles,
    private readonly client: ClientAbilities,
  ) {
    connection.onCodeActionResolve((action) => this.resolve(action));
    connection.onExecuteCommand(async ({ command, arguments: [action] = [] }) => {
      const edit = command === APPLY_COMMAND && action && this.resolve(action).edit;
      if (edit) await connection.workspace.applyEdit({ label: action.title, edit });
    });
  }

  get capabilities(): ServerCapabilities {
    return this.client.hasActionLiterals
      ? { codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL], resolveProvider: true } }
      : { codeActionProvider: true, executeCommandProvider: { commands: [APPLY_COMMAND] } };
  }

  list(params: CodeActionParams, file: OpenFile, marks: readonly Mark[]): CodeAction[] | Command[] {
    const { hasActionLiterals, appliesEdits } = this.client;
    const actions = hasActionLiterals || appliesEdits ? this.actionsFor(params, file, marks) : [];
    if (hasActionLiterals) return actions;
    return actions.map((action) => ({ title: action.title, command: APPLY_COMMAND, arguments: [action] }));
  }

  private actionsFor(
    { range, context: { only } }: CodeActionParams,
    file: OpenFile,
    marks: readonly Mark[],
  ): CodeAction[] {
    const wants = (kind: string): boolean => only?.some((each) => `${kind}.`.startsWith(`${each}.`)) ?? true;
    const findings = marks.filter(isFinding);
    const here = wants(CodeActionKind.QuickFix)
      ? findings.filter(({ start, end }) => start.line - 1 <= range.end.line && range.start.line <= end.line - 1)
      : [];
    const isMuch = here.length > MAX_EAGER || isLong(file.document);
    const recipe: Recipe = { uri: file.document.uri, version: file.document.version };
    const quickFix = (title: string, finding: Finding): CodeAction => ({
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [toDiagnostic(finding, this.files, this.client)],
    });
    const fixes = here.flatMap((finding) =>
      finding.fixes.flatMap((fix) => {
        const isSlow = isMuch || fix.operations.some((each) => reachesManyFiles(file.workspace, each.file));
        const isPreferred = this.client.hasPreferredActions ? fix.safe : undefined;
        return this.offer({ ...quickFix(fix.title, finding), isPreferred }, { ...recipe, fix }, isSlow);
      }),
    );
    const ignores = uniqueBy(here, ({ rule, start }) => `${rule} ${start.line}`).flatMap((ignored) =>
      this.offer(quickFix(`Ignore ${ignored.rule} here, with a reason`, ignored), { ...recipe, ignored }, isMuch),
    );
    const canFixAll = wants(FIX_ALL) && findings.some(({ fixes }) => fixes.some((fix) => isSafeIn(file.path, fix)));
    const all = canFixAll ? this.offer({ title: "Make all safe task-lint fixes", kind: FIX_ALL }, recipe, true) : [];
    return [...fixes, ...ignores, ...all];
  }

  private resolve(action: CodeAction): CodeAction {
    if (action.edit) return action;
    const edit = this.editFor(action.data);
    if (typeof edit !== "string") return { ...action, edit };
    const message = `"${action.title}" changed nothing: ${edit}.`;
    this.connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message });
    return action;
  }

  /** An action that would fail is left out, unless finding that out is slow and can wait. */
  private offer(action: CodeAction, recipe: Recipe, isSlow: boolean): CodeAction[] {
    const canWait = this.client.resolvesActionEdits || !this.client.hasActionLiterals;
    if (isSlow && canWait) return [{ ...action, data: recipe }];
    const edit = this.editFor(recipe);
    return typeof edit === "string" ? [] : [{ ...action, edit }];
  }

  /** The edit, or the reason why there is none. */
  private editFor({ uri, version, fix, ignored }: Recipe): WorkspaceEdit | string {
    const file = this.files.openFileAt(uri);
    if (file?.document.version !== version) return "the file has changed since";
    if (ignored) return this.ignoreEdit(file, ignored) ?? "no comment can cover this place";
    const plan = fix ? new Draft(file.workspace).preview(fix) : planFixAll(file);
    if (typeof plan === "string") return plan;
    return toWorkspaceEdit(plan, this.files, this.client) ?? "this editor cannot make the new file, but --fix can";
  }

  private ignoreEdit({ workspace, path, document }: OpenFile, finding: Finding): WorkspaceEdit | undefined {
    const file = editorFile(workspace, path);
    // A config takes no ignore comments.
    const line = file?.framework && ignoreLineFor(file.source, finding);
    if (!line) return undefined;
    const { offset, before, after } = line;
    const range = { start: document.positionAt(offset), end: document.positionAt(offset) };
    if (!this.client.hasSnippetEdits)
      return { changes: { [document.uri]: [{ range, newText: before + REASON + after }] } };
    // The placeholder is selected, so that the author types over it.
    const snippet = { kind: "snippet", value: `${before}\${1:${REASON}}$0${after}` } as const;
    return { documentChanges: [documentEdit(path, [{ range, snippet }], this.files)] };
  }
}

/** Editors run this on saving a file, so it changes no other. */
function planFixAll({ workspace, path }: OpenFile): FileChanges | string {
  const result = fixAll(workspace, [path], { takes: (fix) => isSafeIn(path, fix) });
  return result.applied.length > 0 ? result : (result.declined[0]?.reason ?? "no safe fix is left");
}

function isSafeIn(path: string, { safe, operations }: Fix): boolean {
  return safe && operations.every(({ file }) => file === path);
}

function reachesManyFiles(workspace: Workspace, path: string): boolean {
  const { files = [], dependents = [] } = attempt(() => select(workspace, path)) ?? {};
  return files.length + dependents.length > FEW_FILES;
}
