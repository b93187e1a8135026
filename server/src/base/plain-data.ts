// For parsed files of other tools, which may have any shape.
import { lookUp } from "./collections.ts";

/** What stands at a dotted path, in which `*` is any key. */
export function valuesAt(document: unknown, path: string): unknown[] {
  const under = (key: string, value: unknown): unknown[] =>
    key === "*" ? Object.values(tableOf(value)) : [lookUp(tableOf(value), key)];
  return path.split(".").reduce((values, key) => values.flatMap((value) => under(key, value)), [document]);
}

/** Empty for a scalar. */
export function tableOf(value: unknown): Readonly<Record<string, unknown>> {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>) : {};
}

/** Empty for anything but a scalar. */
export function scalarText(value: unknown): string {
  return typeof value === "object" ? "" : String(value ?? "");
}

export function isText(value: unknown): value is string {
  return typeof value === "string";
}

/** JSON with sorted keys, so that equal data gives equal text. */
export function canonicalJson(data: unknown): string | undefined {
  return JSON.stringify(data, (_, value: unknown) =>
    typeof value === "object" && value !== null && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([left], [right]) => (left < right ? -1 : 1)))
      : value,
  );
}
