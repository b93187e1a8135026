// What a quick look at a file suggests. A hit is checked in full before anything is said of it.
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import type { Workspace } from "../project/workspace.ts";
import { nodeAt, toPlain } from "../yaml/nodes.ts";
import { parseYaml } from "../yaml/parse.ts";

// A skimmed BOM is three characters.
const ID_KEY = /^(?:\xEF\xBB\xBF)?["']?task_id\b/gm;
/** The way that nearly every task writes it: one word, which no indented line continues. */
const SIMPLE_ID = /^(?:\xEF\xBB\xBF)?task_id: +(["']?)([\w./-]+)\1(?: +#.*| *)$(?![\r\n]+ +[^\s#])/m;
/** Stands for `task_id`. V8 finds a short word that starts with a rare letter several times faster. */
const ID_MARK = "k_id";

export function likelyIdOf({ reader }: Workspace, file: string): unknown {
  return reader.remember(`likely id of ${file}`, () => {
    const text = reader.skim(file);
    const first = text.indexOf(ID_MARK);
    if (first < 0) return undefined;
    const isSingle = !text.includes(ID_MARK, first + 1) || text.match(ID_KEY)?.length === 1;
    const id = (isSingle && SIMPLE_ID.exec(text)?.[2]) || (text.includes("task_id") ? parsedIdOf(reader, file) : null);
    // Copied, because a slice of the text would keep all of it in memory.
    return JSON.parse(JSON.stringify(id));
  });
}

export function mayBeExperiment({ reader }: Workspace, file: string): boolean {
  return reader.remember(`may be experiment ${file}`, () => {
    const text = reader.skim(file);
    return text.includes("experiment_id") && text.includes("variant_id");
  });
}

/** For a process that has time to spare now, and none when it is asked. */
export function hintsOf(workspace: Workspace, file: string): { id: unknown; isExperiment: boolean } {
  return { id: likelyIdOf(workspace, file), isExperiment: mayBeExperiment(workspace, file) };
}

function parsedIdOf(reader: FileReader, file: string): unknown {
  const { text = "" } = reader.read(file, LIMITS.yamlBytes);
  return toPlain(nodeAt(parseYaml(text).root, ["task_id"])) ?? null;
}
