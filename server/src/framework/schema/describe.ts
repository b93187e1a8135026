// The small language in which framework/fields/ describes each field.

import type { Release } from "../../base/release.ts";
import type { Setting } from "../setting.ts";
import type { Checker } from "./checker.ts";
import { text } from "./scalars.ts";
import {
  defaultsOf,
  type EitherShape,
  type Field,
  type FieldOptions,
  type Infer,
  type ModelShape,
  type Shape,
  type Type,
  type UnionShape,
} from "./shapes.ts";

// The vocabulary in which fields/ describes coder-eval's models.

export function required<T>(shape: Type<T>, doc: string, options?: FieldOptions): Field<T> {
  return { shape, doc, nullable: false, ...options };
}

/** Null unless it is set, and null may be written. */
export function optional<T>(shape: Type<T>, doc: string, options?: FieldOptions): Field<T | null> {
  return { shape, doc, nullable: true, fallback: () => null, ...options };
}

export function defaulted<T>(
  shape: Type<T>,
  fallback: NoInfer<T> | ((release: Release) => unknown),
  doc: string,
  options?: FieldOptions,
): Field<T> {
  const compute = typeof fallback === "function" ? (fallback as (release: Release) => unknown) : () => fallback;
  return { shape, doc, nullable: false, fallback: compute, ...options };
}

/** A nested model that is always there, with its own defaults. */
export function block<T>(shape: Type<T, ModelShape>, doc: string): Field<T> {
  return defaulted<T>(shape, (release) => defaultsOf(shape, release), doc);
}

export function nullable<T>(field: Field<T>): Field<T | null> {
  return { ...field, nullable: true };
}

export const anything: Type<unknown> = { kind: "any" };

export function list<T>(item: Type<T>, minItems = 0): Type<T[]> {
  return { kind: "list", item, minItems };
}

export function dictionary<T>(item: Type<T>): Type<Record<string, T>> {
  return { kind: "dictionary", item };
}

export function checkedAfterMerge(afterMerge: Shape, item: Shape = anything): Type<Record<string, unknown>> {
  return { kind: "dictionary", item, afterMerge };
}

export function either<A, B>(main: Type<A>, short: Type<B>): Type<A | B> {
  return { kind: "either", main, short };
}

export function withShortForm<T>(main: Type<T>, short: Shape, expand: EitherShape["expand"]): Type<T> {
  return { kind: "either", main, short, expand };
}

export type FieldTable = ModelShape["fields"];
export type ValuesOf<F extends FieldTable> = {
  [K in keyof F]: F[K] extends readonly (infer Era)[] ? Infer<Era> : Infer<F[K]>;
};

export interface ModelOptions<T> extends Omit<ModelShape, "kind" | "name" | "fields" | "check"> {
  readonly check?: (setting: Setting<T>, checker: Checker) => void;
}

export function model<F extends FieldTable>(
  name: string,
  fields: F,
  options?: ModelOptions<ValuesOf<F>>,
): Type<ValuesOf<F>, ModelShape> {
  return { kind: "model", name, fields, ...options };
}

type Tagged<B> = { [Tag in keyof B]: Omit<Infer<B[Tag]>, "type"> & { type: Tag } }[keyof B];

export function union<B extends Record<string, ModelShape>>(
  name: string,
  models: B,
  options?: Pick<UnionShape, "aliases" | "retired" | "template">,
): Type<Tagged<B>, UnionShape> {
  const branches = Object.entries(models).map(([tag, branch]): [string, ModelShape] => {
    const type = required(text, branch.doc ?? "");
    return [tag, { ...branch, fields: { type, ...branch.fields } }];
  });
  return { kind: "union", name, branches: Object.fromEntries(branches), ...options };
}
