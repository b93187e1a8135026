// What the client has said that it supports. The server sends it nothing else.

import { type InitializeParams, MarkupKind } from "vscode-languageserver";
import type { InitializationOptions } from "./protocol.ts";

export type ClientAbilities = ReturnType<typeof abilitiesOf>;

export function abilitiesOf({ capabilities, initializationOptions }: InitializeParams) {
  const { workspace, textDocument } = capabilities;
  const { hover, completion, codeAction, publishDiagnostics } = textDocument ?? {};
  const edits = workspace?.workspaceEdit;
  return {
    isExtension: (initializationOptions as InitializationOptions | null)?.isExtension === true,
    watchesFiles: workspace?.didChangeWatchedFiles?.dynamicRegistration,
    changesFolders: workspace?.workspaceFolders,
    refreshesHints: workspace?.inlayHint?.refreshSupport,
    hasMarkdownHovers: hover?.contentFormat?.includes(MarkupKind.Markdown),
    hasMarkdownCompletions: completion?.completionItem?.documentationFormat?.includes(MarkupKind.Markdown),
    hasSnippets: completion?.completionItem?.snippetSupport,
    hasRelatedPlaces: publishDiagnostics?.relatedInformation,
    diagnosticTags: publishDiagnostics?.tagSupport?.valueSet ?? [],
    hasActionLiterals: codeAction?.codeActionLiteralSupport !== undefined,
    hasPreferredActions: codeAction?.isPreferredSupport,
    resolvesActionEdits: codeAction?.resolveSupport?.properties.includes("edit"),
    appliesEdits: workspace?.applyEdit,
    hasDocumentChanges: edits?.documentChanges,
    createsFiles: edits?.documentChanges && edits.resourceOperations?.includes("create"),
    hasSnippetEdits: edits?.snippetEditSupport,
  };
}
