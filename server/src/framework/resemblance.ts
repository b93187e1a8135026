import type { Release } from "../base/release.ts";
import { childKeys } from "../yaml/nodes.ts";
import type { Origin } from "./origin.ts";
import { fieldsAt, type ModelShape, type Shape } from "./schema/shapes.ts";
import { fieldIn } from "./schema/walk.ts";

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
