/** What the server and the VS Code client agree on, beyond the standard protocol. Each request names a document. */
export const STATUS_REQUEST = "task-lint/status";
export const RESOLVE_REQUEST = "task-lint/resolve";
export const PARITY_REQUEST = "task-lint/parity";

export interface DocumentParams {
  readonly textDocument: { readonly uri: string };
}

/** What a file is checked against. The answer comes once no check is pending, and is null if the file is not checked. */
export interface Status {
  readonly kind: "task" | "experiment" | "config";
  readonly release: string;
  /** The path of the file that pins the release. Without one, the release is assumed. */
  readonly pinnedIn?: string;
  readonly harnesses: readonly string[];
}
