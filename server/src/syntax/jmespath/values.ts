export type JsonType = "null" | "boolean" | "number" | "string" | "array" | "object";

/** An expression met a value that it cannot work on. */
export class EvaluationError extends Error {}

export function typeOf(value: unknown): JsonType | "function" {
  return value === null ? "null" : Array.isArray(value) ? "array" : (typeof value as JsonType | "function");
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeOf(value) === "object";
}

/** Everything but null, false and what is empty. Zero is true. */
export function isTrue(value: unknown): boolean {
  if (value === null || value === false || value === "") return false;
  return typeof value !== "object" || Object.keys(value).length > 0;
}

export function isEqual(left: unknown, right: unknown): boolean {
  if (!left || typeof left !== "object" || typeOf(left) !== typeOf(right)) return left === right;
  const others = new Map(Object.entries(right as object));
  const entries = Object.entries(left);
  return entries.length === others.size && entries.every(([key, value]) => isEqual(value, others.get(key)));
}

export function isOrdered(value: unknown): value is number | string {
  return typeof value === "number" || typeof value === "string";
}

export function compare(left: unknown, right: unknown): number {
  if (!isOrdered(left) || !isOrdered(right) || typeof left !== typeof right)
    throw new EvaluationError(`${typeOf(left)} and ${typeOf(right)} cannot be put in order`);
  return left < right ? -1 : left > right ? 1 : 0;
}
