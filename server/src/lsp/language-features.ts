import {
  type ClientCapabilities,
  type CompletionItem,
  CompletionItemKind,
  type Connection,
  InsertTextFormat,
  InsertTextMode,
  MarkupKind,
  type Position,
  type Range,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Position as LineAndColumn, Span } from "../base/text.ts";
import { complete } from "../features/editor/complete.ts";
import { definitions } from "../features/editor/definition.ts";
import { hover } from "../features/editor/hover.ts";
import { inlayHints } from "../features/editor/inlay-hints.ts";
import type { Suggestion, SuggestionKind } from "../features/editor/suggestion.ts";
import type { EditorFiles, OpenFile } from "./editor-files.ts";
import type { Pacer } from "./pacer.ts";

export const LANGUAGE_CAPABILITIES: ServerCapabilities = {
  hoverProvider: true,
  completionProvider: { triggerCharacters: [" ", ".", "/", "[", "{"] },
  inlayHintProvider: true,
  definitionProvider: true,
};

const ITEM_KINDS: Record<SuggestionKind, CompletionItemKind> = {
  key: CompletionItemKind.Property,
  value: CompletionItemKind.Value,
  snippet: CompletionItemKind.Snippet,
  file: CompletionItemKind.File,
  folder: CompletionItemKind.Folder,
  variable: CompletionItemKind.Variable,
  rule: CompletionItemKind.EnumMember,
};

/** Hover, completion, inlay hints and go to definition. */
export function serveLanguageFeatures(
  connection: Connection,
  files: EditorFiles,
  pacer: Pacer,
  client: () => ClientCapabilities,
): void {
  function atCursor<P extends TextDocumentPositionParams, T>(answer: (file: OpenFile, offset: number, params: P) => T) {
    return (params: P): T | null => {
      const file = files.openFile(params.textDocument.uri);
      const result = file ? answer(file, file.document.offsetAt(params.position), params) : null;
      // The answer is written in later turns of the event loop, and a check that fell due meanwhile would hold it up.
      pacer.giveWay();
      return result;
    };
  }

  connection.onHover(
    atCursor(({ workspace, path, document }, offset) => {
      const found = hover(workspace, path, offset);
      return found ? { contents: markup(found.markdown), range: rangeOf(found.span, document) } : null;
    }),
  );

  connection.onCompletion(
    atCursor(({ workspace, path, document }, offset, { context }) => {
      // A space opens the list only where a value or an item starts, not while one indents or writes a sentence.
      if (context?.triggerCharacter === " " && !/[-:,{]/.test(document.getText().charAt(offset - 2))) return [];
      const hasSnippets = client().textDocument?.completion?.completionItem?.snippetSupport === true;
      return complete(workspace, path, offset).map((suggestion, rank) =>
        itemOf(hasSnippets ? suggestion : { ...suggestion, snippet: undefined }, rank, document),
      );
    }),
  );

  connection.onDefinition(
    atCursor(({ workspace, path }, offset) =>
      definitions(workspace, path, offset).map(({ file, start, end }) => ({
        uri: files.uriOf(file),
        range: { start: positionOf(start), end: positionOf(end) },
      })),
    ),
  );

  connection.languages.inlayHint.on(({ textDocument, range }) => {
    const file = files.openFile(textDocument.uri);
    if (!file) return null;
    const { workspace, path, document } = file;
    const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
    return inlayHints(workspace, path)
      .filter(({ offset }) => start <= offset && offset <= end)
      .map(({ offset, label }) => ({ position: document.positionAt(offset), label, paddingLeft: true }));
  });
}

function itemOf(suggestion: Suggestion, rank: number, document: TextDocument): CompletionItem {
  const { label, kind, span, text, snippet, filter, detail, doc } = suggestion;
  return {
    label,
    kind: ITEM_KINDS[kind],
    detail,
    documentation: doc && markup(doc),
    sortText: String(rank).padStart(5, "0"),
    filterText: filter,
    textEdit: { range: rangeOf(span, document), newText: snippet ?? text },
    ...(snippet && { insertTextFormat: InsertTextFormat.Snippet, insertTextMode: InsertTextMode.adjustIndentation }),
  };
}

function markup(value: string): { kind: MarkupKind; value: string } {
  return { kind: MarkupKind.Markdown, value };
}

function rangeOf({ start, end }: Span, document: TextDocument): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

function positionOf({ line, column }: LineAndColumn): Position {
  return { line: line - 1, character: column - 1 };
}
