// Tells a task or an experiment from other YAML, also where it is broken.

import { NEWEST_RELEASE } from "../../base/release.ts";
import { withoutUtf16Gaps } from "../../base/text.ts";
import { task } from "../../framework/fields/task.ts";
import { fieldsAt } from "../../framework/schema/shapes.ts";
import { childKeys, childNode, nodeAt, type YamlDocument, type YamlNode } from "../../yaml/nodes.ts";

export type FileRole = "task" | "experiment";

const TELLING_KEYS = ["task_id", "success_criteria", "initial_prompt", "initial_prompt_file"];
const SUPPORTING_KEYS = ["run_limits", "pre_run", "post_run", "sandbox", "simulation"];
const ANY_TELLING_WORD = /task_id|success_criteria|initial_prompt|experiment_id|variant_id/;
const PLACEHOLDER_ID = /^(?:task|experiment)_id:[^#\n]*(?:<[^>\n]+>|\{\{)/m;

/** A quick test that spares parsing other YAML. */
export function mayBeOurs(text: string): boolean {
  return ANY_TELLING_WORD.test(withoutUtf16Gaps(text));
}

export function isPlainlyATask(text: string): boolean {
  return [/^task_id:/m, /^initial_prompt/m, /^success_criteria:/m].every((key) => key.test(text));
}

/** `path` starts inside the suite, since the folders above it may have any name. */
export function isTemplate(path: string, text: string): boolean {
  return /template|skeleton/i.test(path) && PLACEHOLDER_ID.test(text);
}

/** `isAmongOurs`: the config or the files around say that this place holds our files, so one telling key is enough. */
export function roleOf(
  text: string,
  { root, problems }: YamlDocument,
  isAmongOurs: () => boolean,
): FileRole | undefined {
  const keys = new Set(root?.kind === "mapping" ? root.entries.keys() : []);
  if (problems.length > 0) for (const key of likelyTopKeys(withoutUtf16Gaps(text))) keys.add(key);
  const telling = TELLING_KEYS.filter((key) => keys.has(key)).length;
  const hasVariants = keys.has("variants") && withoutUtf16Gaps(text).includes("variant_id");
  if (telling < 2 && (hasVariants || (keys.has("experiment_id") && (isExperimentLike(keys) || isAmongOurs()))))
    return "experiment";
  if (telling === 0) return wrapsTask(root) ? "task" : undefined;
  const isPlain = [...keys].every((key) => fieldsAt(task, NEWEST_RELEASE).has(key));
  // Other tools have a task_id too. Prose specifications have success_criteria, so that alone says little.
  const isTask = telling > 1 || SUPPORTING_KEYS.some((key) => keys.has(key)) || isPlain || isAmongOurs();
  return isTask ? "task" : undefined;
}

/** For a text that does not parse: the keys at the margin or as far in as the first key, and in JSON any key. */
function likelyTopKeys(text: string): string[] {
  const indent = /^[ \t]*(?=["']?\w+["']?:)/m.exec(text)?.[0] ?? "";
  const key = /^\s*\{/.test(text)
    ? /["'](\w+)["']\s*:/g
    : new RegExp(`^(?:\uFEFF|[{\\t] *|${indent})?["']?(\\w+)["']?:`, "gm");
  return [...text.matchAll(key)].map(([, name = ""]) => name);
}

/** A task inside a list, or under a lone `task:` or `tasks:`. Other tools wrap theirs so, hence the stricter test. */
function wrapsTask(root: YamlNode | undefined): boolean {
  const [key, ...others] = root?.kind === "mapping" ? childKeys(root) : [];
  const held = others.length === 0 && (key === "task" || key === "tasks") ? childNode(root, key) : root;
  const inner = held?.kind === "sequence" ? held.items[0] : held;
  if (inner === root || TELLING_KEYS.filter((each) => childNode(inner, each)).length < 2) return false;
  return !!(childNode(inner, "initial_prompt") ?? nodeAt(inner, ["success_criteria", 0, "type"]));
}

function isExperimentLike(keys: ReadonlySet<string>): boolean {
  return keys.has("defaults") || [...keys].every((key) => ["experiment_id", "description", "variants"].includes(key));
}
