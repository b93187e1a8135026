// What a quick look at a YAML file suggests, without parsing it. A hit is read in full before anything rests on it.

import { detached, unique } from "../../base/collections.ts";
import type { FileReader } from "../../base/file-reader.ts";
import { LIMITS } from "../../base/limits.ts";
import { query } from "../../base/query.ts";
import { lineEnd } from "../../base/text.ts";
import { nodeAt, toPlain, type YamlNode } from "../../yaml/nodes.ts";
import { parseYaml } from "../../yaml/parse.ts";

export interface Glance {
  readonly taskId?: string;
  readonly mayBeExperiment: boolean;
  /** Texts that may be the path of a template's or a reference's folder. */
  readonly stagedPaths: readonly string[];
}

// In skimmed text, these are the last bytes of a BOM and of YAML's three line breaks beyond ASCII.
const ID_KEY = /(?:^|[\xBF\x85\xA8\xA9])["']?task_id\b/gm;
/** The way that nearly every task writes its id: one word, and then a line that does not continue it. */
const SIMPLE_ID = /^(?:\xEF\xBB\xBF)?task_id: +(["']?)([\w./-]+)\1(?: +#.*| *)[\r\n]+(?:\S| +#)/m;
/** Before a list the word is prose, or another key. */
const FOLDER_KEY = /\b(?:path|directory)["']?:\s*(?!\s|- )["']?([^"'#,\r\n]*)/g;
/** A block scalar, an alias, an anchor, a tag, an escape or a character beyond ASCII. */
const NEEDS_PARSER = /^(?:[|>&!]|\*\w)|[\\\x80-\uffff]/;
/** A mapping's keys stand closer together than this many characters, comments between them included. */
const NEARBY = 300;

export const glanceAt = query(
  "glance",
  ({ reader }, file: string): Glance => {
    const text = reader.skim(file);
    const simpleId = text.match(ID_KEY)?.length === 1 ? SIMPLE_ID.exec(text)?.[2] : undefined;
    const paths = pathsNear(text, ["template_dir", "reference:", 'reference":']);
    return detached({
      taskId: simpleId ?? (text.includes("task_id") ? parsedIdOf(reader, file) : undefined),
      mayBeExperiment: text.includes("variant_id") && text.includes("experiment_id"),
      stagedPaths: paths ?? stagedPathsIn(reader, file),
    });
  },
  { isStored: true, fingerprint: (glance) => JSON.stringify(glance) },
);

/** The paths of the template folders and of the reference folder that a file names, as it writes them. */
export function stagedPathsIn(reader: FileReader, file: string): string[] {
  const pathsIn = (value: unknown): unknown[] => {
    if (typeof value !== "object" || value === null) return [];
    const { type, path, reference } = value as { type?: unknown; path?: unknown; reference?: { directory?: unknown } };
    return type === "template_dir" ? [path] : [reference?.directory, ...Object.values(value).flatMap(pathsIn)];
  };
  return pathsIn(toPlain(rootOf(reader, file))).filter((path) => typeof path === "string");
}

/** Undefined if one of the paths is written in a way that takes a parser. */
function pathsNear(text: string, marks: readonly string[]): string[] | undefined {
  const paths: string[] = [];
  for (const mark of marks) {
    for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) {
      const nearby = text.slice(Math.max(0, at - NEARBY), lineEnd(text, at + NEARBY));
      for (const [, path = ""] of nearby.matchAll(FOLDER_KEY)) paths.push(path.replace(/[\s}\]]+$/, ""));
    }
  }
  return paths.some((path) => NEEDS_PARSER.test(path)) ? undefined : unique(paths);
}

function parsedIdOf(reader: FileReader, file: string): string | undefined {
  const id = toPlain(nodeAt(rootOf(reader, file), ["task_id"]));
  return typeof id === "string" ? id : undefined;
}

function rootOf(reader: FileReader, file: string): YamlNode | undefined {
  return parseYaml(reader.read(file, LIMITS.yamlBytes).text ?? "").root;
}
