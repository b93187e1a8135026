// A view's URI says all that is needed to fill its tab, which VS Code may also restore after a restart.

import { Uri } from "vscode";

export const SCHEME = "task-lint";

export interface ViewSource {
  readonly request: string;
  /** The URI of the file that the view is about. */
  readonly file: string;
  readonly topic?: string;
}

/** The end of `path` names the tab, and gives it its language. */
export function viewUri(path: string, { request, file, topic }: ViewSource): Uri {
  return Uri.from({ scheme: SCHEME, path, query: file, fragment: topic ? `${request} ${topic}` : request });
}

export function sourceOf({ query, fragment }: Uri): ViewSource {
  const [request = "", topic] = fragment.split(" ");
  return { request, file: query, topic };
}

/** The file itself, or the one that a view is about. */
export function fileBehind(uri: Uri): Uri {
  return uri.scheme === SCHEME ? Uri.parse(sourceOf(uri).file) : uri;
}
