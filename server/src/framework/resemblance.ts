// Guesses which key an author meant by one that coder-eval does not know.

import { lookUp } from "../base/collections.ts";
import type { KeyPath } from "../base/key-path.ts";
import type { Release } from "../base/release.ts";
import { areOpposite } from "../base/words.ts";
import { childKeys } from "../yaml/nodes.ts";
import type { Origin } from "./origin.ts";
import { fieldsAt, type ModelShape, type Shape } from "./schema/shapes.ts";
import { validate } from "./schema/validate.ts";
import { fieldIn, shapeAt } from "./schema/walk.ts";
import { Setting } from "./setting.ts";

/** What people write for a key, in the block that has it or near it. */
const SYNONYMS: Readonly<Record<string, readonly [block: string | undefined, key: string]>> = {
  pattern: [undefined, "command_pattern"],
  file: [undefined, "path"],
  contains: [undefined, "includes"],
  tools: ["agent", "allowed_tools"],
  timeout: ["run_limits", "task_timeout"],
  max_tokens: ["run_limits", "max_total_tokens"],
  max_cost: ["run_limits", "max_usd"],
  max_cost_usd: ["run_limits", "max_usd"],
};

/** Where the key lies that a stray one is another word for: beside it, or in a block of the same layer. */
export function synonymOf(
  at: Origin,
  model: ModelShape,
  root: ModelShape | undefined,
  release: Release,
): KeyPath | undefined {
  const [block, key] = lookUp(SYNONYMS, String(at.key)) ?? [];
  const holder = at.path.slice(0, -1);
  if (key && fieldsAt(model, release).has(key)) return [...holder, key];
  if (!root || !block || !key) return undefined;
  const bases = typeof holder.at(-1) === "string" ? [holder, holder.slice(0, -1)] : [holder];
  return bases.map((base) => [...base, block, key]).find((path) => shapeAt(root, path, release));
}

/** The keys that a stray block holds and that the mapping around it lacks, if they are at least half of its keys. */
export function keysWrappedBy(at: Origin, model: ModelShape, release: Release): string[] {
  const held = childKeys(at.node?.kind === "sequence" ? at.node.items[0] : at.node).map(String);
  const wanted = held.filter((key) => fieldsAt(model, release).has(key) && !at.parent?.child(key).node);
  return 2 * wanted.length >= held.length ? wanted : [];
}

/** Whether a stray key can be a missing one under another name. */
export function mayStandIn(at: Origin, missing: string, model: ModelShape, release: Release): boolean {
  const [key, field] = [String(at.key), fieldsAt(model, release).get(missing)];
  if (!field || areOpposite(key, missing)) return false;
  if (missing.split("_").includes(key) || (/^(?:name|title)$/.test(key) && /_id$|^description$/.test(missing)))
    return true;
  // Any text would pass for a description, and teams keep keys of their own at the top of a task.
  if (missing === "description" || model.extraKeys === "ignored") return missing.startsWith(key);
  return validate(Setting.raw(at), field.shape, { release }).problems.length === 0;
}

/** The keys of a model that best suit what a stray key holds, if any knows at least half of its keys. */
export function keysSuiting(at: Origin, model: ModelShape, release: Release): string[] {
  const shares = [...fieldsAt(model, release)].map(([name, { shape }]) => ({
    name,
    share: shareKnown(at, shape, release),
  }));
  const best = Math.max(0.5, ...shares.map(({ share }) => share));
  return shares.filter(({ share }) => share === best).map(({ name }) => name);
}

/** How many of a block's keys, or of its items' keys, a shape has: from 0 to 1. */
export function shareKnown(at: Origin, shape: Shape, release: Release): number {
  const main = shape.kind === "either" ? shape.main : shape;
  if (at.node?.kind !== (main.kind === "list" ? "sequence" : "mapping")) return 0;
  const [holder, keys] =
    main.kind === "list"
      ? [main.item, childKeys(at.node).flatMap((index) => childKeys(at.child(index).node))]
      : [main, childKeys(at.node)];
  // `timeouts: { task: 60 }` spells task_timeout in two steps.
  const stem = String(at.key).replace(/s$/, "");
  const known = keys.filter(
    (key) => fieldIn(holder, String(key), release) ?? fieldIn(holder, `${key}_${stem}`, release),
  );
  // A criterion has a command too, but not without a type.
  const lacksType = holder.kind === "union" && !holder.untagged && !keys.includes("type");
  return known.length / Math.max(1, keys.length + (lacksType ? 1 : 0));
}
