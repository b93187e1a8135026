import { isAbsolute } from "pathe";
import type { Framework } from "./framework.ts";
import { expandVariables, resolvePath } from "./paths.ts";

/** An entry of `docker.extra_mounts`, as written. */
export interface Mount {
  readonly source: string;
  readonly destination: string;
}

export function parseMount(spec: string): Mount | undefined {
  const [, source, destination] = /^((?:[A-Za-z]:[\\/])?[^:]+):([^:]+)(?::r[ow])?$/.exec(spec) ?? [];
  return source && destination ? { source, destination } : undefined;
}

/**
 * Where a path that coder-eval looks up from its working folder lies, if the project tells. An absolute path or one
 * under `~` belongs to the machine of the run, of which we know nothing.
 */
export function projectPath(
  written: string,
  cwd: string | undefined,
  { environment, reader }: Framework,
): string | undefined {
  const { text, unknown } = expandVariables(written, environment);
  if (unknown.length > 0 || text.includes("$") || written.startsWith("~") || isAbsolute(written)) return undefined;
  return isAbsolute(text) || cwd !== undefined ? resolvePath(reader, cwd ?? "/", text) : undefined;
}
