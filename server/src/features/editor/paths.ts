import { dirname } from "../../base/absolute-path.ts";
import { isDefined } from "../../base/collections.ts";
import type { Origin } from "../../framework/origin.ts";
import { expandVariables, resolvePath } from "../../framework/paths.ts";
import { suiteRootOf } from "../../project/governing.ts";
import { configTopicOf } from "./config-topics.ts";
import type { Cursor } from "./cursor.ts";
import type { EditorFile } from "./file.ts";
import { plansAt } from "./plans.ts";
import type { KeySchema } from "./schema-at.ts";
import { type Suggestion, spelling } from "./suggestion.ts";

/** The whole value names a file, or a folder. With `words`, only the words that start with a variable name either. */
type PathUse = "file" | "folder" | "words";

const WORD_WITH_VARIABLE = /\$(?:\{\w+\}|\w+)"?\/[^\s"';|&<>()]*/g;

export function pathUseOf(origin: Origin, { role }: KeySchema): PathUse | undefined {
  const topic = configTopicOf(origin);
  if (topic === "glob" || role === "file") return "file";
  if (topic === "folder" || role === "folder") return "folder";
  return role === "shell" || role === "sandbox-path" ? "words" : undefined;
}

/** The word at an offset of a line, if it is a path under a variable, as `$TASK_DIR/check.py` is. */
export function pathWordAt(line: string, offset: number): string | undefined {
  const words = [...line.matchAll(WORD_WITH_VARIABLE)];
  return words.find(({ index, 0: word }) => index <= offset && offset <= index + word.length)?.[0].replace('"', "");
}

/** What a written path names, if that exists. */
export function findPath(file: EditorFile, origin: Origin, written: string): string | undefined {
  const { reader } = file.workspace;
  const { text, unknown } = expandVariables(written, { variables: variablesAt(file, origin) });
  if (unknown.length > 0) return undefined;
  return startsOf(file, origin)
    .map((folder) => resolvePath(reader, folder, text))
    .find((path) => reader.kind(path));
}

function variablesAt({ framework, source }: EditorFile, origin: Origin): Map<string, string> {
  const variables = new Map(framework?.environment.variables);
  return origin.path[0] === "success_criteria" ? variables.set("TASK_DIR", dirname(source.path)) : variables;
}

/** A plugin's path starts where coder-eval is started. All others start at the file that holds them. */
function startsOf(file: EditorFile, origin: Origin): string[] {
  const { path } = file.source;
  if (!origin.path.includes("plugins")) return [dirname(path)];
  const declared = plansAt(file, origin).map(({ run }) => run.cwd);
  return [...declared, suiteRootOf(file.workspace, path), dirname(path)].filter(isDefined);
}

export function pathSuggestions(file: EditorFile, cursor: Cursor, origin: Origin, use: PathUse): Suggestion[] {
  const { typed, offset } = cursor;
  const lastLine = typed.slice(typed.lastIndexOf("\n") + 1);
  const written = use === "words" ? pathWordAt(lastLine, lastLine.length) : typed;
  if (written === undefined) return [];
  const cut = written.lastIndexOf("/") + 1;
  const [parent, partial] = [written.slice(0, cut), written.slice(cut)];
  const rest = file.source.text.slice(offset, cursor.span.end);
  const span = { start: offset - partial.length, end: offset + rest.search(use === "words" ? /[^\w.-]|$/ : /\/|$/) };
  if (parent === "" && partial.startsWith("$")) {
    const names = [...variablesAt(file, origin).keys()].map((name) => `$${name}`);
    return names.map((label) => ({ label, kind: "variable", span, text: label }));
  }
  const folder = findPath(file, origin, parent || ".");
  const entries = (folder === undefined ? [] : file.workspace.reader.list(folder)).filter(
    ({ name, kind }) =>
      (kind === "folder" || (kind === "file" && use !== "folder")) &&
      (!name.startsWith(".") || partial.startsWith(".")) &&
      // In a command, any other name would need the shell's quoting as well.
      (use !== "words" || /^[\p{L}\w.-]+$/u.test(name)),
  );
  return entries.map(({ name, kind }): Suggestion => {
    const base = { label: name, kind: kind === "folder" ? kind : "file" } as const;
    if (use === "words" || spelling(parent + name, cursor) === parent + name) return { ...base, span, text: name };
    if (cursor.style !== "plain") return { ...base, span, text: spelling(name, cursor) };
    return { ...base, span: cursor.span, text: spelling(parent + name, cursor), filter: parent + name };
  });
}
