import * as z from "zod/mini";
import { lazy } from "../../base/collections.ts";
import { isText } from "../../base/plain-data.ts";
import { parseFloatText, strip } from "../../base/python.ts";
import type { Release } from "../../base/release.ts";
import { listOf } from "../../base/words.ts";
import type { Datum } from "../../yaml/nodes.ts";
import { intDatum } from "../../yaml/scalars.ts";
import type { Bounds, Lengths, ScalarShape, Type } from "./shapes.ts";

const WHOLE = /^([+-]?\d+(?:_\d+)*)(?:\.0+)?$/;

type Scalar<T> = Type<T, ScalarShape>;

export const text: Scalar<string> = {
  kind: "scalar",
  expected: "text",
  coerce: (datum) => (datum.type === "binary" ? { type: "string", value: datum.value } : datum),
  schema: lazy(() => z.string()),
};

export function matching(pattern: RegExp, expected: string): Scalar<string> {
  return { ...text, expected, hasPattern: true, schema: lazy(() => z.string().check(z.regex(pattern))) };
}

export function textOfLength(lengths: Lengths): Scalar<string> {
  const { minLength: min = 0, maxLength: max = Infinity } = lengths;
  const size = describeBounds({ min: min || undefined, max: lengths.maxLength });
  const expected = min === 1 && max === Infinity ? "text that is not empty" : `text${size && ` with a length${size}`}`;
  // Python counts code points, and zod's own lengths do not.
  const fits = (value: string): boolean => within([...value].length, { min, max });
  return { ...text, expected, lengths, schema: lazy(() => z.string().check(z.refine(fits))) };
}

/** A choice that may hold other values than texts. */
export function oneOfValues(values: readonly (string | number | boolean | null)[]): ScalarShape {
  const texts = oneOf(...values.filter(isText));
  if (values.every(isText)) return texts;
  return { ...texts, expected: listOf(values.map(String), "or"), schema: lazy(() => z.literal(values)) };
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

export function float(bounds: Bounds & { readonly finite?: true } = {}): Scalar<number> {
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

function within(value: number, { min, above, max, below }: Bounds): boolean {
  return (
    (min === undefined || value >= min) &&
    (above === undefined || value > above) &&
    (max === undefined || value <= max) &&
    (below === undefined || value < below)
  );
}

export function boundedNumber({ min, above, max, below }: Bounds): z.ZodMiniNumber<number> {
  return z
    .number()
    .check(
      ...(min === undefined ? [] : [z.gte(min)]),
      ...(above === undefined ? [] : [z.gt(above)]),
      ...(max === undefined ? [] : [z.lte(max)]),
      ...(below === undefined ? [] : [z.lt(below)]),
    );
}

function describeBounds({ min, above, max, below }: Bounds): string {
  if (min !== undefined && max !== undefined) return ` from ${min} to ${max}`;
  const limits = Object.entries({ "of at least": min, above, "up to": max, below });
  return limits.flatMap(([words, limit]) => (limit === undefined ? [] : ` ${words} ${limit}`)).join(",");
}
