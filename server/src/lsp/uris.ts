import { normalize } from "pathe";
import { URI } from "vscode-uri";

/** The core's path for a `file:` URI. Other schemes, such as an old revision or an untitled buffer, have none. */
export function pathOf(uri: string): string | undefined {
  const { scheme, authority, path } = URI.parse(uri);
  if (scheme !== "file") return undefined;
  return normalize(authority ? `//${authority}${path}` : path.replace(/^\/(?=[a-z]:)/i, ""));
}

export function fileUri(path: string): string {
  return URI.file(path).toString();
}

export function pathsOf(things: readonly { readonly uri: string }[]): string[] {
  return things.flatMap(({ uri }) => pathOf(uri) ?? []);
}
