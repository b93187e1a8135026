import { relative } from "pathe";
import { type Connection, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import { UsageError } from "../base/errors.ts";
import { parity } from "../features/parity/parity.ts";
import { renderParity } from "../features/parity/render.ts";
import { resolveTask } from "../features/resolve.ts";
import { renderResolution } from "../features/resolve-text.ts";
import type { Workspace } from "../project/workspace.ts";
import { type DocumentParams, PARITY_REQUEST, RESOLVE_REQUEST } from "./protocol.ts";
import { pathOf } from "./uris.ts";

/** The text of `task-lint resolve` and `task-lint parity` for a document, with unsaved edits. */
export function serveViews(connection: Connection, workspace: Workspace): void {
  const serve = (method: string, render: (path: string) => string): void => {
    connection.onRequest(method, ({ textDocument: { uri } }: DocumentParams) => {
      try {
        const path = pathOf(uri);
        if (!path) throw new UsageError("Save this as a file first.");
        return render(path);
      } catch (error) {
        throw error instanceof UsageError ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
      }
    });
  };
  const showPath = (file: string): string => relative(workspace.options.cwd, file);
  serve(RESOLVE_REQUEST, (path) => renderResolution(resolveTask(workspace, path, { maxRows: 1 }), showPath).text);
  serve(PARITY_REQUEST, (path) => renderParity(parity(workspace, path)));
}
