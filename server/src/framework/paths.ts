import { basename, isAbsolute, relative } from "pathe";
import { dirname } from "../base/absolute-path.ts";
import { describeFailure, type FileKind, type FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import { strip } from "../base/python.ts";
import { closest, quoted } from "../base/words.ts";
import type { Environment } from "./framework.ts";
import type { Effect, Problem } from "./problem.ts";
import type { Setting } from "./setting.ts";

const VARIABLE = /\$\{([A-Za-z_]\w*)\}|\$([A-Za-z_]\w*)/g;

export interface Expansion {
  readonly text: string;
  /** The variables that stayed as written. */
  readonly unknown: readonly string[];
}

export function expandVariables(written: string, { variables }: Pick<Environment, "variables">): Expansion {
  const unknown: string[] = [];
  const text = written.replace(VARIABLE, (whole, braced: string | undefined, bare: string) => {
    const value = variables.get(braced ?? bare);
    if (value === undefined) unknown.push(braced ?? bare);
    return value ?? whole;
  });
  return { text, unknown };
}

/** The folder of the file in which a setting is written. */
export function folderOf(setting: Setting): string {
  return dirname(setting.origin.source.path);
}

/** As in coder-eval, links and `..` are resolved only in a relative path. An absolute one is just tidied. */
export function resolvePath(reader: FileReader, folder: string, path: string): string {
  return isAbsolute(path)
    ? path.replace(/(?!^\/\/[^/])\/(?:\.?\/)+/g, "/").replace(/(?<=.)\/\.?$/, "")
    : reader.realPath(`${folder}/${path}`);
}

/** The problem with a path that has to name an existing file or folder, if it does not. */
export function checkPath(
  reader: FileReader,
  at: Setting,
  path: string,
  wanted: FileKind,
  effect?: Effect,
): Problem | undefined {
  const kind = reader.kind(path);
  if (kind === wanted) return undefined;
  const written = String(at.origin.node?.kind === "scalar" ? at.origin.node.datum.value : at.value);
  const suggestion = kind ? undefined : nearestSpelling(reader, written, path, wanted);
  const hint = kind ? "" : suggestion ? ` Did you mean ${suggestion}?` : nearestFolderHint(reader, path, folderOf(at));
  const message = `${quoted(written)} ${kind ? `is not a ${wanted}` : "does not exist"}.${hint}`;
  return { kind: "missing-path", at: at.origin, message, effect, suggestion };
}

/** The text of a prompt file as coder-eval inlines it. */
export function readPrompt(reader: FileReader, at: Setting<string | null>, effect?: Effect): string | Problem {
  const path = resolvePath(reader, folderOf(at), at.value ?? "");
  const text = readText(reader, at, path, effect);
  return typeof text === "string" ? strip(text.replace(/\r\n?/g, "\n")) : text;
}

export function readText(reader: FileReader, at: Setting, path: string, effect?: Effect): string | Problem {
  const missing = checkPath(reader, at, path, "file", effect);
  if (missing) return missing;
  const content = reader.read(path, LIMITS.fileBytes);
  if (!content.failure && content.isUtf8) return content.text;
  const cause = content.failure
    ? describeFailure(content.failure, LIMITS.fileBytes)
    : "is not UTF-8 text. Save it as UTF-8";
  const isOurLimit = content.failure === "too-large";
  return { kind: "invalid-value", at: at.origin, message: `${quoted(String(at.value))} ${cause}.`, effect, isOurLimit };
}

/** `written` with the one misspelt name in it corrected, if that gives a path of the wanted kind. */
export function nearestSpelling(
  reader: FileReader,
  written: string,
  path: string,
  wanted?: FileKind,
): string | undefined {
  const missing = firstMissing(reader, path);
  const [folder, name] = [dirname(missing), basename(missing)];
  const fits = (candidate: string): boolean => {
    const kind = reader.kind(`${folder}/${candidate}${path.slice(missing.length)}`);
    return wanted ? kind === wanted : kind !== undefined;
  };
  const better = closest(
    name,
    reader
      .list(folder)
      .map((entry) => entry.name)
      .filter(fits),
  );
  const parts = written.split("/");
  const index = parts.lastIndexOf(name);
  return better && index >= 0 ? parts.with(index, better).join("/") : undefined;
}

function firstMissing(reader: FileReader, path: string): string {
  const parent = dirname(path);
  return parent === path || reader.kind(parent) ? path : firstMissing(reader, parent);
}

function nearestFolderHint(reader: FileReader, path: string, base: string): string {
  const nearest = dirname(firstMissing(reader, path));
  const shown = relative(reader.realPath(base), nearest);
  return shown === "" || nearest === "/" ? "" : ` The nearest folder that exists is ${shown}.`;
}
