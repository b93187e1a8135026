import {
  type CompletionItem,
  CompletionItemKind,
  type Connection,
  type InlayHintLabelPart,
  InsertTextFormat,
  InsertTextMode,
  type Position,
  type Range,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { unique } from "../base/collections.ts";
import type { Span } from "../base/text.ts";
import { complete } from "../features/editor/complete.ts";
import { definitions } from "../features/editor/definition.ts";
import { hover } from "../features/editor/hover.ts";
import { inlayHints } from "../features/editor/inlay-hints.ts";
import { paragraphs } from "../features/editor/markdown.ts";
import { rulePage } from "../features/editor/rule-ids.ts";
import type { Suggestion, SuggestionKind } from "../features/editor/suggestion.ts";
import type { Phrase } from "../features/linked-text.ts";
import { comparePositions, pathFrom } from "../project/location.ts";
import type { ClientAbilities } from "./client-abilities.ts";
import { rangeOf } from "./diagnostics.ts";
import type { EditorFiles, OpenFile } from "./editor-files.ts";
import { isFinding } from "./marks.ts";
import { markup } from "./markup.ts";
import type { Pacer } from "./pacer.ts";
import type { Publisher } from "./publisher.ts";

export const LANGUAGE_CAPABILITIES: ServerCapabilities = {
  hoverProvider: true,
  completionProvider: { triggerCharacters: [" ", ".", "/", "[", "{", "$"] },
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
  publisher: Publisher,
  client: ClientAbilities,
): void {
  function atCursor<P extends TextDocumentPositionParams, T>(answer: (file: OpenFile, offset: number, params: P) => T) {
    return (params: P): T | null => {
      const file = files.openFileAt(params.textDocument.uri);
      const result = file ? answer(file, file.document.offsetAt(params.position), params) : null;
      // The answer is written in later turns of the event loop, and a check that fell due meanwhile would hold it up.
      pacer.noteTyping();
      return result;
    };
  }

  /** The extension makes a finding's rule id a link to its page. Other editors get the page in the hover. */
  function pagesAt({ workspace, path }: OpenFile, { line, character }: Position): (string | undefined)[] {
    const at = { line: line + 1, column: character + 1 };
    const findings = (client.isExtension ? [] : publisher.marksIn(path))
      .filter(isFinding)
      .filter(({ start, end }) => comparePositions(start, at) <= 0 && comparePositions(at, end) < 0);
    return findings.map(({ rule }) => rulePage(workspace, path, rule));
  }

  connection.onHover(
    atCursor((file, offset, { position }) => {
      const found = hover(file.workspace, file.path, offset);
      const markdown = paragraphs(...unique([found?.markdown, ...pagesAt(file, position)]));
      if (markdown === "") return null;
      return {
        contents: markup(markdown, client.hasMarkdownHovers),
        range: found && rangeIn(found.span, file.document),
      };
    }),
  );

  connection.onCompletion(
    atCursor(({ workspace, path, document }, offset, { context }) => {
      // A space opens the list only where a value or an item starts, not while one indents or writes a sentence.
      if (context?.triggerCharacter === " " && !/[-:,{]/.test(document.getText().charAt(offset - 2))) return [];
      return complete(workspace, path, offset).map((suggestion, rank) => itemOf(suggestion, rank, document, client));
    }),
  );

  connection.onDefinition(
    atCursor(({ workspace, path }, offset) =>
      definitions(workspace, path, offset).map((at) => ({ uri: files.uriOf(at.file), range: rangeOf(at, files) })),
    ),
  );

  connection.languages.inlayHint.on(({ textDocument, range }) => {
    const file = files.openFileAt(textDocument.uri);
    if (!file) return null;
    const { workspace, path, document } = file;
    const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
    return inlayHints(workspace, path)
      .filter(({ offset }) => start <= offset && offset <= end)
      .map(({ offset, label }) => ({
        position: document.positionAt(offset),
        label: label.map((phrase) => labelPartOf(phrase, files)),
        paddingLeft: true,
      }));
  });
}

function labelPartOf(phrase: Phrase, files: EditorFiles): InlayHintLabelPart {
  if (typeof phrase === "string") return { value: phrase };
  const { text, file, line } = phrase;
  const start = { line, column: 1 };
  return {
    value: text,
    tooltip: `${pathFrom(files.workspace.options.cwd, file)}:${line}`,
    location: { uri: files.uriOf(file), range: rangeOf({ file, start, end: start }, files) },
  };
}

function itemOf(suggestion: Suggestion, rank: number, document: TextDocument, client: ClientAbilities): CompletionItem {
  const { label, kind, span, text, filter, detail, doc, leadsOn } = suggestion;
  const snippet = client.hasSnippets ? suggestion.snippet : undefined;
  return {
    label,
    kind: ITEM_KINDS[kind],
    detail,
    documentation: doc && markup(doc, client.hasMarkdownCompletions),
    sortText: String(rank).padStart(5, "0"),
    filterText: filter,
    textEdit: { range: rangeIn(span, document), newText: snippet ?? text },
    ...(snippet && { insertTextFormat: InsertTextFormat.Snippet, insertTextMode: InsertTextMode.adjustIndentation }),
    // The protocol has no way to ask for this, so it takes a command of the editor's own.
    ...(leadsOn && client.isExtension && { command: { title: "Suggest", command: "editor.action.triggerSuggest" } }),
  };
}

function rangeIn({ start, end }: Span, document: TextDocument): Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}
