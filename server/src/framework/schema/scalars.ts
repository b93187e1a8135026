import * as z from "zod/mini";
import { lazy } from "../../base/collections.ts";
import { parseFloatText, strip } from "../../base/python.ts";
import type { Release } from "../../base/release.ts";
import { listOf } from "../../base/words.ts";
import type { Datum } from "../../yaml/nodes.ts";
import { intDatum } from "../../yaml/scalars.ts";
import type { Bounds, ScalarShape, Type } from "./shapes.ts";

const WHOLE = /^([+-]?\d+(?:_\d+)*)(?:\.0+)?$/;

type Scalar<T> = Type<T, ScalarShape>;

export const text: Scalar<string> = {
  kind: "scalar",
  expected: "text",
  coerce: (datum) => (datum.type === "binary" ? { type: "string", value: datum.value } : datum),
  schema: lazy(() => z.string()),
};

export function matching(pattern: RegExp, expected: string): Scalar<string> {
  return { ...text, expected, schema: lazy(() => z.string().check(z.regex(pattern))) };
}

export function oneOf<const Option extends string>(...options: Option[]): Scalar<Option> {
  const schema = lazy(() => z.enum(options));
  return { kind: "scalar", expected: listOf(options, "or"), options, coerce: (datum) => datum, schema };
}

/** A text with a field validator. `refuse` completes "<key> ...". */
export function textWhere(
  refuse: (value: string, release: Release) => string | false | undefined,
  { stripped = false } = {},
): Scalar<string> {
  return {
    ...text,
    refuse: (value: string, release) => refuse(stripped ? strip(value) : value, release) || undefined,
    normalize: stripped ? (value: string) => ({ type: "string", value: strip(value) }) : undefined,
  };
}

export const boolean: Scalar<boolean> = {
  kind: "scalar",
  expected: "true or false",
  coerce(datum) {
    if (datum.type === "bool" || datum.type === "null") return datum;
    const value = /^(?:1|true|yes|on|t|y)$/i.test(String(datum.value));
    return value || /^(?:0|false|no|off|f|n)$/i.test(String(datum.value)) ? { type: "bool", value } : datum;
  },
  schema: lazy(() => z.boolean()),
};

export function integer(bounds: Bounds = {}): Scalar<number> {
  return {
    kind: "scalar",
    expected: `a whole number${describeBounds(bounds)}`,
    numeric: { ...bounds, whole: true },
    coerce(datum) {
      if (datum.type === "float" && Math.abs(datum.value) >= 2 ** 63) return { type: "float", value: Number.NaN };
      if (datum.type === "bool" || (datum.type === "float" && Number.isInteger(datum.value)))
        return intDatum(BigInt(datum.value));
      const digits =
        datum.type === "string" || datum.type === "binary" ? WHOLE.exec(strip(datum.value))?.[1] : undefined;
      return digits === undefined ? datum : intDatum(BigInt(digits.replaceAll("_", "")));
    },
    // z.int() stops at 2^53, and Python's integers do not.
    schema: lazy(() => boundedNumber(bounds).check(z.refine(Number.isInteger))),
  };
}

export function float(bounds: Bounds & { readonly finite?: boolean } = {}): Scalar<number> {
  return {
    kind: "scalar",
    expected: `a number${describeBounds(bounds)}`,
    numeric: { ...bounds, whole: false },
    coerce(datum) {
      const value = numberIn(datum);
      return value === undefined ? datum : { type: "float", value };
    },
    schema: lazy(() => {
      const finite = boundedNumber(bounds);
      const unbounded = bounds.finite ? [] : [Infinity, -Infinity, Number.NaN].filter((value) => within(value, bounds));
      return unbounded.length === 0 ? finite : z.union([finite, z.literal(unbounded)]);
    }),
  };
}

function numberIn(datum: Datum): number | undefined {
  if (datum.type === "string" || datum.type === "binary") return parseFloatText(datum.value);
  return datum.type === "null" || datum.type === "date" ? undefined : Number(datum.value);
}

function within(value: number, { min, above, max }: Bounds): boolean {
  return (
    (min === undefined || value >= min) && (above === undefined || value > above) && (max === undefined || value <= max)
  );
}

export function boundedNumber({ min, above, max }: Bounds): z.ZodMiniNumber<number> {
  return z
    .number()
    .check(
      ...(min === undefined ? [] : [z.gte(min)]),
      ...(above === undefined ? [] : [z.gt(above)]),
      ...(max === undefined ? [] : [z.lte(max)]),
    );
}

function describeBounds({ min, above, max }: Bounds): string {
  if (min !== undefined) return max === undefined ? ` of at least ${min}` : ` from ${min} to ${max}`;
  return above === undefined ? "" : ` above ${above}${max === undefined ? "" : `, up to ${max}`}`;
}
