export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, [T, ...T[]]> {
  const groups = new Map<K, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Keeps the first item of each key. */
export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] {
  return [...groupBy(items, keyOf).values()].map(([first]) => first);
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

interface Store<K, V> {
  get(key: K): V | undefined;
  has(key: K): boolean;
  set(key: K, value: V): unknown;
}

export function cached<K, V>(store: Store<K, V>, key: K, compute: () => V): V {
  const known = store.get(key);
  if (known !== undefined || store.has(key)) return known as V;
  const value = compute();
  store.set(key, value);
  return value;
}

/** For a pure function of one value that never changes. The result for an object is let go with the object. */
export function memoized<K, V>(compute: (key: K) => V): (key: K) => V {
  const [byObject, byValue] = [new WeakMap<object, V>(), new Map<K, V>()];
  return (key) => cached((typeof key === "object" && key ? byObject : byValue) as Store<K, V>, key, () => compute(key));
}

/** `memoized` for texts that users type, of which there is no end. It forgets all once it holds a few hundred. */
export function memoizedLately<V>(compute: (text: string) => V): (text: string) => V {
  const results = new Map<string, V>();
  return (text) => {
    if (results.has(text)) return results.get(text) as V;
    if (results.size >= 256) results.clear();
    const own = detached(text);
    return cached(results, own, () => compute(own));
  };
}

/** A copy of plain JSON that is to be kept. A text that was cut from a file would keep the whole file in memory. */
export function detached<T>(data: T): T {
  return JSON.parse(JSON.stringify(data));
}

export function lazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

export function isDefined<T>(value: T | undefined | null): value is T {
  return value !== undefined && value !== null;
}

/** Safe for a key that a user wrote, such as `constructor`. */
export function lookUp<T>(table: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return table && Object.hasOwn(table, key) ? table[key] : undefined;
}
