// Tells which removed YAML file an added one used to be. git's own guess would miss a file that is not staged yet, and
// it mixes up the tasks of a moved folder, which are often nearly alike.

import { groupBy } from "../../base/collections.ts";
import type { Database } from "../../base/database.ts";
import { LIMITS } from "../../base/limits.ts";
import { YAML_NAME } from "../../project/files/search.ts";

/** The share of lines that two files with different ids must have in common. */
const ALIKE = 0.5;
/** Past this many pairs, only files that kept their name and their folder's are compared. */
const MAX_PAIRS = 250_000;

interface Text {
  readonly path: string;
  readonly id: string | undefined;
  readonly lines: ReadonlySet<string>;
}

/** The earlier name of each renamed file. */
export function formerNamesAmong(changed: readonly string[], before: Database, now: Database): Map<string, string> {
  const onlyIn = (one: Database, other: Database): string[] =>
    changed.filter((path) => YAML_NAME.test(path) && one.kind(path) === "file" && !other.kind(path));
  const [removed, added] = [onlyIn(before, now), onlyIn(now, before)];
  const formerNames = new Map<string, string>();
  if (removed.length === 0 || added.length === 0) return formerNames;
  const olds = new Set(removed.map((path) => textOf(before, path)));
  const news = new Set(added.map((path) => textOf(now, path)));

  /** Among files with the same key, the likest pairs first. */
  function pairOff(keyOf: (text: Text) => string | undefined, atLeast: number): void {
    const byKey = groupBy(olds, keyOf);
    byKey.delete(undefined);
    const pairs = [...news]
      .flatMap((text) => (byKey.get(keyOf(text)) ?? []).map((old) => ({ text, old, share: shareOf(old, text) })))
      .filter(({ share }) => share >= atLeast)
      .map((pair) => ({ ...pair, tail: sharedTail(pair.old.path, pair.text.path) }))
      .sort((left, right) => right.share - left.share || right.tail - left.tail);
    for (const { text, old } of pairs) {
      if (!olds.has(old) || !news.delete(text)) continue;
      olds.delete(old);
      formerNames.set(text.path, old.path);
    }
  }

  pairOff(({ id }) => id, 0);
  pairOff(({ path }) => path.split("/").slice(-2).join("/"), ALIKE);
  if (olds.size * news.size <= MAX_PAIRS) pairOff(() => "", ALIKE);
  return formerNames;
}

function textOf(reader: Database, path: string): Text {
  const { text = "" } = reader.read(path, LIMITS.yamlBytes);
  const id = /^\uFEFF?(task_id|experiment_id): *["']?([^\s"'#|>]+)/m.exec(text)?.slice(1).join();
  return { path, id, lines: new Set(text.match(/\S(?:.*\S)?/g)) };
}

function shareOf({ lines }: Text, other: Text): number {
  let shared = 0;
  for (const line of lines) if (other.lines.has(line)) shared++;
  return shared / Math.max(1, lines.size, other.lines.size);
}

/** How many characters two paths end in alike. */
function sharedTail(one: string, other: string): number {
  let count = 0;
  while (count < one.length && one.at(-count - 1) === other.at(-count - 1)) count++;
  return count;
}
