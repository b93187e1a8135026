import { basename, join } from "pathe";
import { dirname } from "../../base/absolute-path.ts";
import { LIMITS } from "../../base/limits.ts";
import { yamlFilesIn } from "../../project/discover.ts";
import type { Workspace } from "../../project/workspace.ts";

/**
 * Whether anything may still look for a file at its old place once `edited` are written: a path in the suite's YAML, or its
 * name in a file beside it, such as a checking script. Prose in an edited file does not count.
 */
export function isStillNamed(workspace: Workspace, file: string, edited: ReadonlyMap<string, string>): boolean {
  const { reader } = workspace;
  const [folder, name] = [dirname(file), basename(file)];
  const textOf = (path: string): string => reader.read(path, LIMITS.yamlBytes).text ?? "";
  const neighbours = reader.list(folder).map((entry) => `${folder}/${entry.name}`);
  if (neighbours.some((path) => path !== file && !edited.has(path) && textOf(path).includes(name))) return true;
  const leadsHere = (from: string, path: string): boolean => {
    const [, variable, rest = ""] = /^(\$\{?\w+\}?)?(.*)$/.exec(path) ?? [];
    return variable && !variable.includes("TASK_DIR") ? file.endsWith(rest) : join(dirname(from), rest) === file;
  };
  if ([...edited].some(([from, text]) => pathsIn(text, name).some((path) => leadsHere(from, path)))) return true;
  return yamlFilesIn(workspace, workspace.suiteRoot(file) ?? workspace.options.cwd)
    .filter((from) => !edited.has(from))
    .some((from) =>
      reader
        .remember(`paths to ${name} in ${from}`, () => pathsIn(textOf(from), name))
        .some((path) => leadsHere(from, path)),
    );
}

/** The words with a folder before `name`. Quotes are dropped first, as the shell drops those of `"$TASK_DIR"/name`. */
function pathsIn(text: string, name: string): string[] {
  if (!text.includes(`/${name}`)) return [];
  return text
    .replace(/\\?["']/g, "")
    .split(/[\s=:,;()[\]<>|&`]|(?<!\$)\{/)
    .flatMap((word) =>
      word.includes(`/${name}`) ? word.slice(0, word.lastIndexOf(`/${name}`) + name.length + 1) : [],
    );
}
