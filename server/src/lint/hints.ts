// What a quick look at a file suggests. A hit is checked in full before anything is said of it.
import type { FileReader } from "../base/file-reader.ts";
import { LIMITS } from "../base/limits.ts";
import type { Workspace } from "../project/workspace.ts";
import { nodeAt, toPlain } from "../yaml/nodes.ts";
import { parseYaml } from "../yaml/parse.ts";

// In skimmed text, these are the last bytes of a BOM and of YAML's three line breaks beyond ASCII.
const ID_KEY = /(?:^|[\xBF\x85\xA8\xA9])["']?task_id\b/gm;
/** The way that nearly every task writes it: one word, and then a line that does not continue it. */
const SIMPLE_ID = /^(?:\xEF\xBB\xBF)?task_id: +(["']?)([\w./-]+)\1(?: +#.*| *)[\r\n]+(?:\S| +#)/m;
/** Stands for `task_id`. A short word that starts with a rare letter is found several times faster. */
const ID_MARK = "k_id";

export function likelyIdOf({ reader, searchReader }: Workspace, file: string): unknown {
  return reader.remember(`likely id of ${file}`, () => {
    const text = searchReader.skim(file, ID_MARK);
    const simple = text.match(ID_KEY)?.length === 1 ? SIMPLE_ID.exec(text)?.[2] : undefined;
    return simple ?? (text.includes("task_id") ? parsedIdOf(searchReader, file) : undefined);
  });
}

export function mayBeExperiment({ reader, searchReader }: Workspace, file: string): boolean {
  return reader.remember(`may be experiment ${file}`, () =>
    ["experiment_id", "variant_id"].every((key) => searchReader.skim(file, key).includes(key)),
  );
}

/** For a process that has time to spare now, and none when it is asked. */
export function gatherHints(workspace: Workspace, file: string): void {
  likelyIdOf(workspace, file);
  mayBeExperiment(workspace, file);
}

function parsedIdOf(reader: FileReader, file: string): unknown {
  const { text = "" } = reader.read(file, LIMITS.yamlBytes);
  // Copied, because a slice of the text would keep all of it in memory.
  return structuredClone(toPlain(nodeAt(parseYaml(text).root, ["task_id"])));
}
