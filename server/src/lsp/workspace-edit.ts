import { CreateFile, type TextDocumentEdit, type TextEdit, type WorkspaceEdit } from "vscode-languageserver";
import type { FileChanges, FileEdit } from "../lint/fix/draft.ts";
import { editsOf } from "../lint/fix/text-edits.ts";
import type { ClientAbilities } from "./client-abilities.ts";
import { rangeOf } from "./diagnostics.ts";
import type { EditorFiles } from "./editor-files.ts";

/** Undefined where the changes need a new file that the editor cannot make. */
export function toWorkspaceEdit(
  changes: FileChanges,
  files: EditorFiles,
  client: ClientAbilities,
): WorkspaceEdit | undefined {
  const created = changes.files.filter(({ before }) => before === undefined);
  if (!created.every((edit) => client.createsFiles && survivesAnEditor(edit))) return undefined;
  const operations = created.map(({ file }) => CreateFile.create(files.uriOf(file)));
  const edits = changes.files.map((edit) => ({ file: edit.file, edits: textEditsOf(edit, files) }));
  return client.hasDocumentChanges
    ? { documentChanges: [...operations, ...edits.map(({ file, edits }) => documentEdit(file, edits, files))] }
    : { changes: Object.fromEntries(edits.map(({ file, edits }) => [files.uriOf(file), edits])) };
}

/** It names the version, so that the editor refuses it if the text has changed since. */
export function documentEdit(path: string, edits: TextDocumentEdit["edits"], files: EditorFiles): TextDocumentEdit {
  return { textDocument: { uri: files.uriOf(path), version: files.documentAt(path)?.version ?? null }, edits };
}

/** An editor can only type a copy in, and may then change its encoding and its line breaks. */
function survivesAnEditor({ copyOf, after }: FileEdit): boolean {
  return !copyOf || (copyOf.isUtf8 && !/[\r\uFEFF]/.test(after));
}

function textEditsOf(edit: FileEdit, files: EditorFiles): TextEdit[] {
  return editsOf(edit).map((each) => ({ range: rangeOf(each, files), newText: each.text }));
}
