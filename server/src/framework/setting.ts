// The value type that loading, merging and all rules work on.

import { formatKeyPath, type Key, type KeyPath } from "../base/key-path.ts";
import type { Release } from "../base/release.ts";
import type { Datum } from "../yaml/nodes.ts";
import type { Origin } from "./origin.ts";
import type { Problem } from "./problem.ts";
import { type Field, type Fields, fieldsAt, type ModelShape, type Shape } from "./schema/shapes.ts";

export type Content = Datum | readonly Setting[] | ReadonlyMap<string, Setting> | "absent" | "invalid";

type KeyOf<T> = T extends object ? keyof T & string : never;
type ValueAt<T, K> = T extends object ? (K extends keyof T ? T[K] : never) : never;
type ItemOf<T> = T extends readonly (infer Item)[] ? Item : never;
type EntryOf<T> = T extends Record<string, infer Item> ? Item : never;

/** What validation adds to a setting. */
export interface Typing {
  readonly release: Release;
  /** The shape that was asked for; `model` is the branch of it that applied. */
  readonly shape?: Shape;
  readonly model?: ModelShape;
  /** For an absent setting: where its default comes from. */
  readonly field?: Field;
  /** Its own and those of everything inside it. */
  readonly problems?: readonly Problem[];
}

const NONE: readonly never[] = [];
const UNCOMPUTED = Symbol();

/**
 * The partial view of a value: valid, absent or invalid, and where it was written.
 * `value` is undefined exactly where nothing can be said, so code that reads it is silent on bad input for free.
 */
export class Setting<T = unknown> {
  private computed: unknown = UNCOMPUTED;
  private fields: Fields | undefined = undefined;
  /** Many rules ask for the same key that is not there. */
  private absent: Map<Key, Setting> | undefined = undefined;
  private validated: Setting | undefined = undefined;
  readonly datum: Datum | undefined;
  /** The written keys of a mapping. */
  readonly children: ReadonlyMap<string, Setting> | undefined;

  constructor(
    readonly origin: Origin,
    readonly content: Content,
    readonly typing?: Typing,
  ) {
    const isMapping = content instanceof Map;
    this.children = isMapping ? content : undefined;
    this.datum = isMapping || typeof content === "string" || Array.isArray(content) ? undefined : (content as Datum);
  }

  /** The YAML at `origin`, not yet validated. */
  static raw(origin: Origin): Setting {
    const { node } = origin;
    if (!node || node.kind === "broken") return new Setting(origin, node ? "invalid" : "absent");
    if (node.kind === "scalar") return new Setting(origin, node.datum);
    if (node.kind === "sequence")
      return new Setting(
        origin,
        node.items.map((_, index) => Setting.raw(origin.child(index))),
      );
    const children = new Map<string, Setting>();
    for (const key of node.entries.keys()) children.set(key, Setting.raw(origin.child(key)));
    return new Setting(origin, children);
  }

  /** The converted value with defaults filled in; the default where absent; undefined where any part is invalid. */
  get value(): T | undefined {
    if (this.computed === UNCOMPUTED) this.computed = this.compute();
    return this.computed as T | undefined;
  }

  /** Some layer has the key, whatever its value. */
  get isWritten(): boolean {
    return this.content !== "absent";
  }

  /** Written, of the right kind, and not null. */
  get isSet(): boolean {
    return typeof this.content !== "string" && this.datum?.type !== "null";
  }

  /** Set, and not by coder-eval's packaged default. */
  get isAuthored(): boolean {
    return this.isSet && this.origin.source.kind !== "packaged";
  }

  get problems(): readonly Problem[] {
    return this.typing?.problems ?? NONE;
  }

  /** For messages: `max_turns`, `tags[2]`. */
  get name(): string {
    const { path } = this.origin;
    const lastKey = path.findLastIndex((key) => typeof key === "string");
    return formatKeyPath(path.slice(Math.max(0, lastKey))) || "The file";
  }

  get<U, K extends KeyOf<U>>(this: Setting<U>, key: K): Setting<ValueAt<U, K>> {
    return (this.children?.get(key) ?? this.child(key)) as Setting<ValueAt<U, K>>;
  }

  /** The written items of a list. */
  items<U>(this: Setting<U>): readonly Setting<ItemOf<U>>[] {
    return Array.isArray(this.content) ? this.content : NONE;
  }

  entries<U>(this: Setting<U>): [string, Setting<EntryOf<U>>][] {
    return [...(this.children ?? NONE)] as [string, Setting<EntryOf<U>>][];
  }

  /** This setting if its `type` is one of these, narrowed. */
  as<U, Tag extends ValueAt<U, "type"> & string>(
    this: Setting<U>,
    ...tags: Tag[]
  ): Setting<Extract<U, { type: Tag }>> | undefined {
    const tag = this.children?.get("type")?.datum?.value;
    return tags[0] === tag || (tags.length > 1 && tags.includes(tag as Tag))
      ? (this as unknown as Setting<Extract<U, { type: Tag }>>)
      : undefined;
  }

  child(key: Key): Setting {
    const written = typeof key === "number" ? (this as Setting<unknown[]>).items()[key] : this.children?.get(key);
    if (written) return written;
    if (this.content === "invalid") return new Setting(this.origin.child(key), "invalid");
    this.absent ??= new Map();
    const known = this.absent.get(key);
    if (known) return known;
    const field = this.fieldOf(String(key));
    const model = field?.shape.kind === "model" ? field.shape : undefined;
    const typing = this.typing && { release: this.typing.release, shape: undefined, model, field, problems: NONE };
    const absent = new Setting(this.origin.child(key), "absent", typing);
    this.absent.set(key, absent);
    return absent;
  }

  at(path: KeyPath): Setting {
    return path.reduce((setting: Setting, key) => setting.child(key), this);
  }

  /** The description of a key of this mapping, in the release that it was loaded for. */
  fieldOf(key: string): Field | undefined {
    if (!this.typing?.model) return undefined;
    this.fields ??= fieldsAt(this.typing.model, this.typing.release);
    return this.fields.get(key);
  }

  /** Validates this setting once, though an experiment's values are merged into every task. */
  validatedAs(shape: Shape, validate: () => Setting): Setting {
    if (this.validated?.typing?.shape !== shape) this.validated = validate();
    return this.validated;
  }

  /** A raw copy with some keys replaced, or dropped where undefined. Validate it to get a view again. */
  with(changes: Readonly<Record<string, Setting | undefined>>): Setting {
    const children = new Map(this.children);
    for (const key of Object.keys(changes)) {
      const child = changes[key];
      if (child) children.set(key, child);
      else children.delete(key);
    }
    return new Setting(this.origin, children);
  }

  /** A raw value that the framework derives from this one, and that is blamed on it. */
  derive(value: string | number | null): Setting {
    if (value === null) return new Setting(this.origin, { type: "null", value });
    return new Setting(this.origin, typeof value === "string" ? { type: "string", value } : { type: "int", value });
  }

  private compute(): unknown {
    const { content, typing } = this;
    if (content === "invalid") return undefined;
    if (content === "absent") return typing?.field?.fallback?.(typing.release);
    if (Array.isArray(content)) {
      const items = content.map((item: Setting) => item.value);
      return items.includes(undefined) ? undefined : items;
    }
    if (!this.children) return this.datum?.value;
    const value: Record<string, unknown> = {};
    if (typing?.model) {
      if (typing.model.goneKeys) return undefined;
      for (const [key, field] of fieldsAt(typing.model, typing.release)) {
        value[key] = this.children.has(key) ? null : field.fallback?.(typing.release);
        if (value[key] === undefined) return undefined;
      }
    }
    for (const [key, child] of this.children) {
      if (child.value === undefined) return undefined;
      // A plain assignment to this key would set the prototype.
      if (key === "__proto__") Object.defineProperty(value, key, { value: child.value, enumerable: true });
      else value[key] = child.value;
    }
    const [to, from] = typing?.model?.copies ?? NONE;
    if (to && from) value[to] = value[from];
    return value;
  }
}

/** A mapping with some keys replaced. It is the same setting where nothing changes, and needs no second validation. */
export function changed(setting: Setting, changes: Readonly<Record<string, Setting>>): Setting {
  const { children, origin } = setting;
  let copy: Map<string, Setting> | undefined;
  for (const key of children ? Object.keys(changes) : []) {
    const child = changes[key] as Setting;
    if (!child.isWritten || child === children?.get(key)) continue;
    copy ??= new Map(children);
    copy.set(key, child);
  }
  return copy ? new Setting(origin, copy) : setting;
}

export function changedItems(list: Setting<unknown[] | null>, items: readonly Setting[]): Setting {
  return items.every((item, index) => item === list.items()[index]) ? list : new Setting(list.origin, items);
}
