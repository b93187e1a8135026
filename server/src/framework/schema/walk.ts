import { memoized } from "../../base/collections.ts";
import type { KeyPath } from "../../base/key-path.ts";
import type { Release } from "../../base/release.ts";
import type { Setting } from "../setting.ts";
import { branchesAt, type Field, fieldsAt, type ModelShape, type Role, type Shape, type UnionShape } from "./shapes.ts";

const branchModels = memoized((shape: UnionShape) =>
  memoized((release: Release) => branchesAt(shape, release).map(([, model]) => model)),
);

/** The models that a mapping of this shape may follow, before its `type` is known. */
export function modelsOf(shape: Shape, release: Release): ModelShape[] {
  switch (shape.kind) {
    case "model":
      return [shape];
    case "union":
      return branchModels(shape)(release);
    case "either":
      return modelsOf(shape.main, release);
    case "dictionary":
      return shape.afterMerge ? modelsOf(shape.afterMerge, release) : [];
    default:
      return [];
  }
}

/** The first description of `key` among the models of a shape. */
export function fieldIn(shape: Shape, key: string, release: Release): Field | undefined {
  if (shape.kind === "model") return fieldsAt(shape, release).get(key);
  for (const model of modelsOf(shape, release)) {
    const field = fieldsAt(model, release).get(key);
    if (field) return field;
  }
  return undefined;
}

/** The shape at a key path, or undefined where the path leaves what is described. */
export function shapeAt(root: Shape, path: KeyPath, release: Release): Shape | undefined {
  return path.reduce((shape: Shape | undefined, key) => {
    if (!shape || shape.kind === "any") return shape;
    const main = shape.kind === "either" ? shape.main : shape;
    if (main.kind === "list" || (main.kind === "dictionary" && !main.afterMerge)) return main.item;
    return fieldIn(main, String(key), release)?.shape;
  }, root);
}

export interface RoleText {
  readonly text: Setting<string>;
  /** The mapping that holds it. */
  readonly owner: Setting;
}

/** Every valid text inside `setting` whose field has this role. */
export function textsWithRole(setting: Setting, role: Role, found: RoleText[] = []): RoleText[] {
  for (const item of (setting as Setting<unknown[]>).items()) textsWithRole(item, role, found);
  setting.children?.forEach((child, key) => {
    if (setting.fieldOf(key)?.role !== role) {
      if (!child.datum) textsWithRole(child, role, found);
      return;
    }
    for (const text of child.datum ? [child] : (child as Setting<unknown[]>).items()) {
      if (typeof text.value === "string") found.push({ text: text as Setting<string>, owner: setting });
    }
  });
  return found;
}
