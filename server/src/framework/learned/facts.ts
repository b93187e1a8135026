// A release's fields as a flat table, in which ours can be compared with those of an installed coder-eval.
// The paths and the facts are part of a stored format: docs/newer-releases.md describes them.
import { isDefined } from "../../base/collections.ts";
import { canonicalJson } from "../../base/plain-data.ts";
import type { Release } from "../../base/release.ts";
import { BUILT_IN_MODELS } from "../models.ts";
import { boolean } from "../schema/scalars.ts";
import {
  type Bounds,
  branchesAt,
  defaultsOf,
  type Field,
  fieldsAt,
  type Lengths,
  type ScalarShape,
  type Shape,
} from "../schema/shapes.ts";

// biome-ignore format: a table
export const FACT_TYPES = [
  "any", "string", "integer", "number", "boolean", "choice", "list", "mapping", "model", "tagged", "union", "alias",
] as const;

export type Option = string | number | boolean | null;

/** What a value has to be. */
export interface ShapeFacts extends Bounds, Lengths {
  readonly type: (typeof FACT_TYPES)[number];
  readonly options?: readonly Option[];
  readonly finite?: true;
  readonly otherKeys?: "ignored" | "kept";
  /** A mapping's keys need not be text. */
  readonly anyKeys?: true;
  /** For an alias: the keys that it overwrites, `type` among them. */
  readonly sets?: Readonly<Record<string, string | number>>;
  /** A validator sees the value first, and may turn it into one that fits. */
  readonly converted?: true;
}

/** The same, with what its place says. A key that is not required and has no `default` has one that is not known. */
export interface Facts extends ShapeFacts {
  readonly required?: true;
  readonly nullable?: true;
  readonly default?: unknown;
  readonly aliases?: readonly string[];
  readonly merge?: Field["merge"];
}

export type FactTable = ReadonlyMap<string, Facts>;

/** Null for a path that is gone, with all below it. */
export type Differences = Readonly<Record<string, Facts | null>>;

/** `.key`, `.*` for any key, `[]` for any item, `(tag)` for the model of that type, and `|0` for a union's first form. */
export const STEP = /\.(?:[\w%~-]+|\*)|\[\]|\([\w%~-]+\)|\|\d+/;
const LAST_STEP = new RegExp(`(?:${STEP.source})$`);

export function parentOf(path: string): string {
  return LAST_STEP.test(path) ? path.replace(LAST_STEP, "") : "";
}

export function factsAt(release: Release): FactTable {
  const table = new Map<string, Facts>();
  const add = (path: string, shape: Shape, place: Omit<Facts, "type"> = {}): void => {
    const own = shapeFacts(shape);
    table.set(path, { ...own, ...place, ...(own.type === "any" && { nullable: undefined }) });
    addInner(path, shape);
  };
  const addInner = (path: string, shape: Shape): void => {
    if (shape.kind === "list" || shape.kind === "dictionary")
      add(path + (shape.kind === "list" ? "[]" : ".*"), shape.item, { nullable: shape.nullableItems || undefined });
    else if (shape.kind === "either" && shape.expand) addInner(path, shape.main);
    else if (shape.kind === "either") {
      add(`${path}|0`, shape.short);
      add(`${path}|1`, shape.main);
    } else if (shape.kind === "union") {
      if (shape.untagged) addInner(path, shape.untagged);
      for (const [tag, model] of branchesAt(shape, release)) add(`${path}(${tag})`, model);
      for (const [name, { tag, forces }] of Object.entries(shape.aliases ?? {}))
        table.set(`${path}(${name})`, { type: "alias", sets: { type: tag, ...forces } });
    } else if (shape.kind === "model") {
      for (const [key, field] of fieldsAt(shape, release))
        if (key !== "type" || !path.endsWith(")")) add(`${path}.${key}`, field.shape, placeFacts(field, release));
    }
  };
  add("task", BUILT_IN_MODELS.task);
  add("experiment", BUILT_IN_MODELS.experiment);
  return table;
}

export function shapeFacts(shape: Shape): ShapeFacts {
  switch (shape.kind) {
    case "any":
      return { type: "any" };
    case "scalar":
      return scalarFacts(shape);
    case "list":
      return { type: "list", minLength: shape.minItems || undefined };
    case "dictionary":
      return { type: "mapping" };
    case "model":
      return { type: "model", otherKeys: shape.extraKeys };
    case "union":
      return { type: "tagged" };
    case "either":
      return shape.expand ? shapeFacts(shape.main) : { type: "union" };
  }
}

function scalarFacts(shape: ScalarShape): ShapeFacts {
  if (shape.options) return { type: "choice", options: shape.options.toSorted() };
  if (!shape.numeric) return { type: shape === boolean ? "boolean" : "string", ...shape.lengths };
  const { whole, ...bounds } = shape.numeric;
  return { type: whole ? "integer" : "number", ...bounds };
}

export function placeFacts(
  { shape, fallback, nullable, aliases, merge }: Field,
  release: Release,
): Omit<Facts, "type"> {
  const value = fallback?.(release);
  // A block with its own defaults is `{}`, so that a new key in it is one difference and not two.
  const isBlock = shape.kind === "model" && areEqual(value, defaultsOf(shape, release));
  return {
    required: fallback ? undefined : true,
    nullable: nullable || undefined,
    default: isBlock ? {} : value,
    aliases,
    merge,
  };
}

export function areEqual(left: unknown, right: unknown): boolean {
  return canonicalJson(left) === canonicalJson(right);
}

export function differencesBetween(base: FactTable, other: FactTable): Differences {
  const changed = [...other].filter(([path, facts]) => !areEqual(facts, base.get(path)));
  // Older releases keep their aliases where they cannot be listed, so one that is not seen may still be there.
  const gone = [...base]
    .filter(([path, { type }]) => !other.has(path) && other.has(parentOf(path)) && type !== "alias")
    .map(([path]) => [path, null]);
  return Object.fromEntries([...changed, ...gone]);
}

export function withDifferences(base: FactTable, differences: Differences): FactTable {
  const all = new Map<string, Facts | null>([...base, ...Object.entries(differences)]);
  return new Map([...all].flatMap(([path, facts]) => (isDefined(facts) ? [[path, facts]] : [])));
}
