import { parseFloatText } from "../../base/python.ts";
import { listOf } from "../../base/words.ts";
import { codePointsOf, Matcher, TooManySteps } from "../regex/matcher.ts";
import { parseRegex } from "../regex/parse.ts";
import { RegexError } from "../regex/tree.ts";
import { compare, EvaluationError, isEqual, type JsonType, typeOf } from "./values.ts";

/** `function` is an `&expression`; a type with `[]` is a list of it. */
type Parameter = readonly (JsonType | "function" | "number[]" | "string[]")[] | "any";
type Key = (item: unknown) => unknown;

export interface Builtin {
  readonly takes: readonly Parameter[];
  readonly isVariadic?: boolean;
  /** Set where every result has this type. */
  readonly gives?: JsonType;
  run(...args: never[]): unknown;
}

const NUMBER = ["number"] as const;
const TEXT = ["string"] as const;
const SORTABLE = ["number[]", "string[]"] as const;
const BY_KEY = [["array"], ["function"]] as const;

const sum = (items: number[]): number => items.reduce((total, item) => total + item, 0);

/** `direction` is -1 for the largest first. Equal items keep their order. */
function sorted(items: unknown[], key: Key = (item) => item, direction = 1): unknown[] {
  const keyed = items.map((item) => ({ item, key: key(item) }));
  for (const each of keyed) compare(each.key, each.key);
  return keyed.sort((left, right) => direction * compare(left.key, right.key)).map(({ item }) => item);
}

function asciiJson(value: unknown): string {
  return String(JSON.stringify(value)).replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function contains(whole: string | unknown[], part: unknown): boolean {
  if (typeof whole !== "string") return whole.some((item) => isEqual(item, part));
  if (typeof part === "string") return whole.includes(part);
  throw new EvaluationError(`contains() cannot look for ${typeOf(part)} in a string`);
}

export const FUNCTIONS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    abs: { takes: [NUMBER], gives: "number", run: Math.abs },
    avg: { takes: [["number[]"]], run: (items: number[]) => (items.length > 0 ? sum(items) / items.length : null) },
    ceil: { takes: [NUMBER], gives: "number", run: Math.ceil },
    contains: { takes: [["array", "string"], "any"], gives: "boolean", run: contains },
    ends_with: { takes: [TEXT, TEXT], gives: "boolean", run: (text: string, end: string) => text.endsWith(end) },
    floor: { takes: [NUMBER], gives: "number", run: Math.floor },
    join: { takes: [TEXT, ["string[]"]], run: (glue: string, items: string[]) => items.join(glue) },
    keys: { takes: [["object"]], run: Object.keys },
    length: {
      takes: [["string", "array", "object"]],
      gives: "number",
      run: (value: string | object) => (typeof value === "string" ? [...value] : Object.keys(value)).length,
    },
    map: { takes: [["function"], ["array"]], run: (key: Key, items: unknown[]) => items.map((item) => key(item)) },
    max: { takes: [SORTABLE], run: (items: unknown[]) => sorted(items).at(-1) },
    max_by: { takes: BY_KEY, run: (items: unknown[], key: Key) => sorted(items, key, -1)[0] },
    merge: {
      takes: [["object"]],
      isVariadic: true,
      run: (...objects: object[]) => Object.fromEntries(objects.flatMap(Object.entries)),
    },
    min: { takes: [SORTABLE], run: (items: unknown[]) => sorted(items)[0] },
    min_by: { takes: BY_KEY, run: (items: unknown[], key: Key) => sorted(items, key)[0] },
    not_null: { takes: ["any"], isVariadic: true, run: (...all: unknown[]) => all.find((value) => value !== null) },
    reverse: {
      takes: [["array", "string"]],
      run: (value: string | unknown[]) => (Array.isArray(value) ? value.toReversed() : [...value].reverse().join("")),
    },
    sort: { takes: [SORTABLE], run: sorted },
    sort_by: { takes: BY_KEY, run: sorted },
    starts_with: { takes: [TEXT, TEXT], gives: "boolean", run: (text: string, head: string) => text.startsWith(head) },
    sum: { takes: [["number[]"]], gives: "number", run: sum },
    to_array: { takes: ["any"], run: (value: unknown) => (Array.isArray(value) ? value : [value]) },
    to_number: {
      takes: ["any"],
      run: (value: unknown) =>
        typeof value === "string" ? parseFloatText(value) : typeof value === "number" ? value : null,
    },
    to_string: { takes: ["any"], run: (value: unknown) => (typeof value === "string" ? value : asciiJson(value)) },
    type: { takes: ["any"], run: typeOf },
    values: { takes: [["object"]], run: Object.values },
  }),
);

/** Python's `re.search`. A missing key matches nothing, so that it needs no default. */
function matches(text: string | null, pattern: string): boolean {
  const regex = parseRegex(pattern);
  if (regex instanceof RegexError) throw new EvaluationError(`matches() is given no valid regex: ${regex.message}`);
  try {
    return text !== null && new Matcher(codePointsOf(text)).search(regex.branches, 0, false) !== undefined;
  } catch (error) {
    if (!(error instanceof TooManySteps || error instanceof RangeError)) throw error;
    throw new EvaluationError("the regex of matches() takes too many steps");
  }
}

export const POLICY_FUNCTIONS: ReadonlyMap<string, Builtin> = new Map(FUNCTIONS).set("matches", {
  takes: [["string", "null"], TEXT],
  gives: "boolean",
  run: matches,
});

export function callFunction(name: string, args: readonly unknown[]): unknown {
  const { takes, run } = POLICY_FUNCTIONS.get(name) as Builtin;
  for (const [index, value] of args.entries()) {
    const allowed = takes[index] ?? takes[0] ?? "any";
    const fits = (type: string): boolean =>
      type === typeOf(value) ||
      (Array.isArray(value) && type.endsWith("[]") && value.every((item) => `${typeOf(item)}[]` === type));
    if (allowed !== "any" && !allowed.some(fits))
      throw new EvaluationError(`${name}() takes ${listOf(allowed, "or")}, and is given ${typeOf(value)}`);
  }
  return run(...(args as never[])) ?? null;
}
