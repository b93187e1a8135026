// What a description of a field consists of, and which fields a release has.

import type * as z from "zod/mini";
import { lookUp, memoized, unique } from "../../base/collections.ts";
import { during, type Release, type ReleaseRange } from "../../base/release.ts";
import type { Datum } from "../../yaml/nodes.ts";
import type { Setting } from "../setting.ts";
import type { Checker } from "./checker.ts";

export type Shape = ScalarShape | AnyShape | ListShape | DictionaryShape | ModelShape | UnionShape | EitherShape;

/** A shape, and the TypeScript type of its valid values. */
export type Type<T, S extends Shape = Shape> = S & { readonly infers?: T };
export type Infer<X> = X extends { readonly infers?: infer T } ? T : never;

/** What only a shape of a learned release has. See framework/learned/. */
interface LearnedMarks {
  /** A validator that we cannot read sees the value first, and may turn it into one that fits. */
  readonly isConverted?: boolean;
  /** The shape that our code was written for. Of a valid value that does not fit it, nothing can be said. */
  readonly knownAs?: Shape;
}

export interface Bounds {
  readonly min?: number;
  readonly above?: number;
  readonly max?: number;
  readonly below?: number;
}

export interface Lengths {
  readonly minLength?: number;
  readonly maxLength?: number;
}

export interface ScalarShape extends LearnedMarks {
  readonly kind: "scalar";
  /** Completes "must be ...". */
  readonly expected: string;
  /** The values of a choice. */
  readonly options?: readonly string[];
  readonly numeric?: Bounds & { readonly whole: boolean };
  readonly lengths?: Lengths;
  /** It stands for a validator that asks more of a text than its type does. */
  readonly hasPattern?: boolean;
  /** pydantic's lax conversion, which runs before the schema. */
  coerce(datum: Datum): Datum;
  /** Type and bounds of the converted value. */
  schema(): z.ZodMiniType;
  /** A field validator: why the value is refused, completing "<key> ...". */
  readonly refuse?: ((value: never, release: Release) => string | undefined) | undefined;
  readonly normalize?: ((value: never) => Datum) | undefined;
}

export interface AnyShape extends LearnedMarks {
  readonly kind: "any";
}

export interface ListShape extends LearnedMarks {
  readonly kind: "list";
  readonly item: Shape;
  readonly nullableItems?: boolean;
  readonly minItems?: number;
  readonly maxItems?: number;
}

export interface DictionaryShape extends LearnedMarks {
  readonly kind: "dictionary";
  readonly item: Shape;
  readonly nullableItems?: boolean;
  readonly takesAnyKey?: boolean;
  /** An experiment's `agent` is a free mapping until it is merged; then it has to have this shape. */
  readonly afterMerge?: Shape;
}

export interface ModelShape extends LearnedMarks {
  readonly kind: "model";
  /** For messages: "a file_exists criterion". */
  readonly name: string;
  /** A field that changed has one description for each range of releases. */
  readonly fields: Readonly<Record<string, Field | readonly Field[]>>;
  readonly doc?: string;
  readonly range?: ReleaseRange;
  readonly extraKeys?: "ignored" | "kept";
  /** Keys that only releases before our oldest had, with what to do now. */
  readonly retired?: Readonly<Record<string, string>>;
  /** Keys of ours that a learned release lacks. Code may count on them, so such a block has no `value` as a whole. */
  readonly goneKeys?: readonly string[];
  /** Setting one of these in a layer drops the inherited others. */
  readonly exclusive?: readonly string[];
  /** Cross-field validators. They see a partial view, and stay silent on what is invalid. */
  readonly check?: (setting: Setting<never>, checker: Checker) => void;
  /** `[to, from]`: a field that the framework overwrites with another. */
  readonly copies?: readonly [string, string];
}

/** Models told apart by their `type` key. */
export interface UnionShape extends LearnedMarks {
  readonly kind: "union";
  /** For messages: "criterion type". */
  readonly name: string;
  readonly branches: Readonly<Record<string, ModelShape>>;
  /** Other spellings of a type, each with values that it forces. */
  readonly aliases?: Readonly<Record<string, UnionAlias>>;
  readonly retired?: Readonly<Record<string, string>>;
  /** Set for a task's agent: the model that applies without `type`. Plugins may then add types. */
  readonly untagged?: ModelShape;
  /** What all types have, and so a learned one too. Its name follows the type's: "criterion". */
  readonly template?: ModelShape;
}

export interface UnionAlias {
  readonly tag: string;
  readonly doc: string;
  readonly forces: Readonly<Record<string, string | number>>;
}

/** A main shape, and a short form of another kind of node. */
export interface EitherShape extends LearnedMarks {
  readonly kind: "either";
  readonly main: Shape;
  readonly short: Shape;
  /** Rewrites the short form as the main one. Without it the short form is a value in its own right. */
  readonly expand?: (short: Setting) => Setting;
}

/** What a text is written in. It applies to each item of a list. */
export type Role = "regex" | "shell" | "jmespath" | "sandbox-path" | "file" | "folder" | "tool";

export interface FieldOptions extends ReleaseRange {
  /** By default models and mappings merge deeply, and all else is replaced. */
  readonly merge?: "append" | "prepend" | "replace";
  readonly role?: Role;
  readonly aliases?: readonly string[];
  /** For a field with `until`: what to write in later releases. */
  readonly successor?: string;
  /** The sibling key that takes over, so that its absence is not reported as a second fault. */
  readonly replacedBy?: string;
}

export interface Field<T = unknown> extends FieldOptions {
  readonly shape: Shape;
  readonly doc: string;
  readonly nullable: boolean;
  /** Unset for a required field. */
  readonly fallback?: (release: Release) => unknown;
  /** In a learned release: a default, and a null, that our code was not written for, and so does not get to see. */
  readonly foreignDefault?: unknown;
  readonly isNullForeign?: boolean;
  readonly infers?: T;
}

export type Fields = ReadonlyMap<string, Field>;

const fieldsByRelease = memoized((model: ModelShape) => memoized((release: Release) => collectFields(model, release)));

export function fieldsAt(model: ModelShape, release: Release): Fields {
  return fieldsByRelease(model)(release);
}

function collectFields(model: ModelShape, release: Release): Fields {
  const fields = new Map<string, Field>();
  for (const key of Object.keys(model.fields)) {
    const field = historyOf(model, key).find((era) => during(release, era));
    if (field) fields.set(key, field);
  }
  return fields;
}

/** A key's descriptions over all releases, oldest first. */
export function historyOf(model: ModelShape, key: string): readonly Field[] {
  return [lookUp(model.fields, key) ?? []].flat();
}

export function branchesAt(union: UnionShape, release: Release): [string, ModelShape][] {
  return Object.entries(union.branches).filter(([, model]) => during(release, model.range ?? {}));
}

export function defaultsOf(model: ModelShape, release: Release): Record<string, unknown> {
  return Object.fromEntries([...fieldsAt(model, release)].map(([key, field]) => [key, field.fallback?.(release)]));
}

/** Completes "must be ...". */
export function expectationOf(shape: Shape): string {
  switch (shape.kind) {
    case "any":
      return "anything";
    case "scalar":
      return shape.expected;
    case "either":
      return unique([shape.short, shape.main].map(expectationOf)).join(", or ");
    case "list": {
      const { minItems = 0, maxItems } = shape;
      if (maxItems !== undefined) return `a list of ${minItems} to ${maxItems} items`;
      return minItems > 1 ? `a list of at least ${minItems} items` : minItems ? "a list with an item" : "a list";
    }
    default:
      return "a mapping of keys to values";
  }
}
