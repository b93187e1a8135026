import { cached, memoized } from "../base/collections.ts";
import type { Release } from "../base/release.ts";
import type { Field, Shape } from "./schema/shapes.ts";
import { fieldIn, modelsOf } from "./schema/walk.ts";
import { Setting } from "./setting.ts";

/** Merges the keys that each layer wrote, lowest layer first. Layers that are absent or null add nothing. */
export function mergeLayers(shape: Shape, layers: readonly Setting[], release: Release): Setting | undefined {
  let merged: Setting | undefined;
  for (const layer of layers) {
    // Nothing is known of a block that one layer got wrong as a whole.
    if (layer.content === "invalid") return layer;
    if (layer.children) merged = needsMerging(merged, layer) ? mergeOnce(shape, merged, layer, release) : layer;
  }
  return merged;
}

const mergesOf = memoized((_patch: Setting) => new WeakMap<Setting, Setting>());

/** What is merged from no task's values is the same for every task, and is then validated only once too. */
function mergeOnce(shape: Shape, base: Setting | undefined, patch: Setting, release: Release): Setting {
  const merge = (): Setting => mergeMappings(shape, base, patch, release);
  if (!base || base.origin.source.kind === "task" || patch.origin.source.kind === "task") return merge();
  return cached(mergesOf(patch), base, merge);
}

function mergeMappings(shape: Shape | undefined, base: Setting | undefined, patch: Setting, release: Release): Setting {
  const children = new Map(base?.children);
  const exclusive = (shape && modelsOf(shape, release)[0]?.exclusive) ?? [];
  if (exclusive.some((key) => patch.children?.get(key)?.isSet)) for (const key of exclusive) children.delete(key);
  for (const [key, value] of patch.children ?? []) {
    const merged = mergeValue(shape && fieldIn(shape, key, release), children.get(key), value, release);
    if (merged) children.set(key, merged);
  }
  return new Setting(patch.origin, children);
}

export function mergeValue(
  field: Field | undefined,
  base: Setting | undefined,
  patch: Setting,
  release: Release,
): Setting | undefined {
  if (field?.merge === "replace") return patch;
  if (field?.merge) {
    if (patch.content === "absent" || patch.datum?.type === "null") return base;
    if (!Array.isArray(base?.content) || !Array.isArray(patch.content)) return patch;
    const items = field.merge === "append" ? [...base.content, ...patch.content] : [...patch.content, ...base.content];
    return new Setting(patch.origin, items);
  }
  return needsMerging(base, patch) ? mergeMappings(field?.shape, base, patch, release) : patch;
}

/** Only a flag can give null to a list that adds up, and that is dropped even where no layer has the block yet. */
function needsMerging(base: Setting | undefined, patch: Setting): boolean {
  return !!patch.children && (!!base?.children || patch.origin.layer === "cli");
}
