import { lookUp, unique } from "../../base/collections.ts";
import type { Origin } from "../../framework/origin.ts";
import {
  type Field,
  fieldsAt,
  type ModelShape,
  type Role,
  type Shape,
  type UnionShape,
} from "../../framework/schema/shapes.ts";
import { fieldIn, modelsOf, shapeAt } from "../../framework/schema/walk.ts";
import { childNode, toPlain, type YamlNode } from "../../yaml/nodes.ts";
import { configTopicOf } from "./config-topics.ts";
import type { EditorFile } from "./file.ts";
import { plansAt } from "./plans.ts";

/** What the field descriptions say of one place in a file. */
export interface KeySchema {
  readonly shape: Shape;
  /** Unset for an item of a list or of a free mapping. */
  readonly field?: Field;
  readonly role?: Role;
  /** Set for the `type` key that picks one of its models. */
  readonly picks?: UnionShape;
}

export function schemaAt(origin: Origin, file: EditorFile): KeySchema | undefined {
  const { parent, key } = origin;
  if (!parent) return { shape: file.shape };
  const holder = schemaAt(parent, file);
  if (!holder) return undefined;
  const shape = formOf(holder.shape, parent.node);
  if (shape.kind === "list") return typeof key === "number" ? { shape: shape.item, role: holder.role } : undefined;
  if (typeof key !== "string") return undefined;
  if (configTopicOf(parent) === "overrides") return overrideSchema(key, file);
  if (shape.kind === "dictionary" && !shape.afterMerge) return { shape: shape.item };
  const fields = modelsAt(shape, parent, file).flatMap((model) => [...fieldsAt(model, file.release)]);
  const known = fields.find(([name, { aliases }]) => name === key || aliases?.includes(key))?.[1];
  const field = known ?? fieldIn(shape, key, file.release);
  const picks = key === "type" ? unionOf(shape) : undefined;
  return field && { shape: field.shape, field, role: field.role, picks };
}

/** A key of a run's `set` is a dotted path into a task. */
function overrideSchema(dotted: string, { release, models }: EditorFile): KeySchema | undefined {
  const path = dotted.split(".");
  const holder = shapeAt(models.task, path.slice(0, -1), release);
  const field = holder && fieldIn(holder, path.at(-1) ?? "", release);
  return field && { shape: field.shape, field, picks: path.at(-1) === "type" ? unionOf(holder) : undefined };
}

/** Of a shape with a short form, the form that the node has. */
export function formOf(shape: Shape, node: YamlNode | undefined): Shape {
  if (shape.kind !== "either") return shape;
  return node?.kind === "sequence" && shape.short.kind === "list" ? shape.short : shape.main;
}

export function unionOf(shape: Shape): UnionShape | undefined {
  const merged = shape.kind === "dictionary" ? shape.afterMerge : shape;
  return merged?.kind === "union" ? merged : undefined;
}

export function tagOf({ node }: Origin): string {
  return String(toPlain(childNode(node, "type")));
}

/** The models that a mapping may turn out to have. A key is safe to write if all of them have it. */
export function modelsAt(shape: Shape, mapping: Origin, file: EditorFile): ModelShape[] {
  const union = unionOf(shape);
  if (!union) return modelsOf(shape, file.release);
  const { untagged } = union;
  const modelOf = (tag: string): ModelShape | undefined =>
    (untagged && file.framework?.pluginTypes.get(tag)) ??
    lookUp(union.branches, lookUp(union.aliases, tag)?.tag ?? tag);
  const tagged = modelOf(tagOf(mapping));
  if (tagged) return [tagged];
  if (!untagged) return modelsOf(shape, file.release);
  // A task's agent is checked alone. An experiment's is checked once it is merged, as the harness that it runs on.
  const plans = shape.kind === "dictionary" ? plansAt(file, mapping) : [];
  return plans.length > 0 ? unique(plans.map(({ harness = "" }) => modelOf(harness) ?? untagged)) : [untagged];
}
