import { isAbsolute } from "pathe";
import { absolutePath, foldersAbove, isWithin } from "../../base/absolute-path.ts";
import { groupBy, unique } from "../../base/collections.ts";
import { LIMITS } from "../../base/limits.ts";
import { repositoryAt } from "../../project/governing.ts";
import { pathFrom } from "../../project/location.ts";
import type { Workspace } from "../../project/workspace.ts";
import type { Invocation } from "./flow/shell.ts";
import type { Layout } from "./layout.ts";

export interface FoundVariable {
  readonly name: string;
  /** Unset where nothing tells. */
  readonly folder?: string;
  readonly guess?: string;
}

/** A variable that starts a path, or that is the whole of a `path:`. */
const USE =
  /(?<![\w/.}-])\$\{?([A-Z][A-Z\d_]*)\}?(\/[\w./-]*)|\bpath: *["']?\$\{?([A-Z][A-Z\d_]*)\}?["']?\s*(?:[,}#]|$)/gm;
/** Of YAML, or of a script inside it. */
const COMMENT = /(?<!\S)#.*/g;
/** coder-eval, the system or the command itself sets these. */
const NOT_THE_SUITES = new Set(["TASK_DIR", "REFERENCE_DIR", "HOME", "PWD", "OLDPWD", "TMPDIR", "TMP", "TEMP", "PATH"]);

/** The variables that the files use as folders, and the folder that each is set to or must be for its paths to exist. */
export function findVariables(
  workspace: Workspace,
  layout: Layout,
  invocations: readonly Invocation[],
): FoundVariable[] {
  const { reader } = workspace;
  const uses = [...layout.tasks, ...layout.experiments].flatMap((file) => {
    const text = (reader.read(file, LIMITS.yamlBytes).text ?? "").replace(COMMENT, "");
    return [...text.matchAll(USE)]
      .map(([, prefix, rest = "", whole = ""]) => ({ name: prefix ?? whole, rest, file }))
      .filter(({ name }) => !NOT_THE_SUITES.has(name) && !text.includes(`${name}=`));
  });
  const top = repositoryAt(workspace, layout.root) ?? layout.root;
  return [...groupBy(uses, ({ name }) => name)].map(([name, all]): FoundVariable => {
    const given = invocations.map(({ variable }) => variable(name)).filter(isAbsolute);
    const stated = unique(given.map((value) => absolutePath(top, value)))
      .filter((folder) => isWithin(top, folder) && reader.kind(folder) === "folder")
      .map((folder) => pathFrom(layout.root, folder));
    if (stated.length === 1) return { name, folder: stated[0] };
    const paths = unique(all.map(({ rest }) => rest)).filter((rest) => /\w/.test(rest));
    const [best] = foldersAbove(all[0].file)
      .filter((folder) => isWithin(top, folder) && all.every(({ file }) => isWithin(folder, file)))
      .map((folder) => ({ folder, hits: paths.filter((rest) => reader.kind(folder + rest)).length }))
      .sort((left, right) => right.hits - left.hits);
    if (!best || best.hits * 2 <= paths.length) return { name };
    return {
      name,
      folder: pathFrom(layout.root, best.folder),
      guess: `${best.hits} of its ${paths.length} paths exist there.`,
    };
  });
}
