import { LIMITS } from "../base/limits.ts";
import type { Workspace } from "../project/workspace.ts";
import { nodeAt, toPlain } from "../yaml/nodes.ts";
import { parseYaml } from "../yaml/parse.ts";

const ID_KEY = /^["']?task_id\b/gm;
/** The way that nearly every task writes it: one word, which no indented line continues. */
const SIMPLE_ID = /^task_id: +(["']?)([\w./-]+)\1(?: +#.*| *)$(?![\r\n]+ +[^\s#])/m;

/** What a quick look at a file suggests. A hit is checked in full before anything is said of it. */
export function hintsOf({ reader }: Workspace, file: string): { id: unknown; isExperiment: boolean } {
  return reader.remember(`hints of ${file}`, () => {
    const { text = "" } = reader.read(file, LIMITS.yamlBytes);
    return { id: idIn(text), isExperiment: text.includes("variant_id") && text.includes("experiment_id") };
  });
}

function idIn(text: string): unknown {
  const first = text.indexOf("task_id");
  if (first < 0) return undefined;
  const isSingle = !text.includes("task_id", first + 1) || text.match(ID_KEY)?.length === 1;
  const simple = isSingle ? SIMPLE_ID.exec(text)?.[2] : undefined;
  // Copied, because a slice of the text would keep all of it in memory.
  return JSON.parse(JSON.stringify(simple ?? toPlain(nodeAt(parseYaml(text).root, ["task_id"]))));
}
