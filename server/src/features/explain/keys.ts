// Every key that a task, an experiment or the config has in any release, and the search among them.
import { formatKeyPath } from "../../base/key-path.ts";
import { during } from "../../base/release.ts";
import type { Vocabulary } from "../../framework/models.ts";
import { type Field, historyOf, type ModelShape, type Shape, type UnionShape } from "../../framework/schema/shapes.ts";
import { CONFIG_NAME } from "../../project/config.ts";
import { configShape } from "../../project/config-fields.ts";

export interface KeyEntry {
  /** "a task", "an experiment" or the config's name. */
  readonly file: string;
  /** Without list positions and the keys of free mappings. */
  readonly keys: readonly string[];
  /** As it is written in messages, with `[]` for any item and `*` for any key. */
  readonly path: string;
  /** The nearest type that it lies in, such as a criterion's, and the keys from there on. */
  readonly owner?: { readonly tag: string; readonly union: UnionShape; readonly keys: readonly string[] };
  /** As the release has it, or else as the last release that had it. */
  readonly field: Field;
  readonly history: readonly Field[];
  readonly isInRelease: boolean;
}

type Place = Pick<KeyEntry, "file" | "keys" | "path" | "owner" | "isInRelease">;

export function allKeys({ release, models }: Vocabulary): KeyEntry[] {
  const inShape = (shape: Shape, place: Place): KeyEntry[] => {
    switch (shape.kind) {
      case "model":
        return inModel(shape, place);
      case "either":
        return inShape(shape.main, place);
      case "list":
        return inShape(shape.item, { ...place, path: `${place.path}[]` });
      case "dictionary":
        return shape.afterMerge
          ? inShape(shape.afterMerge, place)
          : inShape(shape.item, { ...place, path: `${place.path}.*` });
      case "union":
        return Object.entries(shape.branches).flatMap(([tag, model]) =>
          inModel(model, {
            ...place,
            owner: { tag, union: shape, keys: [] },
            isInRelease: place.isInRelease && during(release, model.range ?? {}),
          }),
        );
      default:
        return [];
    }
  };
  const inModel = (model: ModelShape, { file, keys, path, owner, isInRelease }: Place): KeyEntry[] =>
    Object.keys(model.fields).flatMap((key) => {
      const history = historyOf(model, key);
      const current = history.find((era) => during(release, era));
      const field = current ?? (history.at(-1) as Field);
      const place = {
        file,
        keys: [...keys, key],
        path: path ? `${path}.${key}` : key,
        owner: owner && { ...owner, keys: [...owner.keys, key] },
        isInRelease: isInRelease && current !== undefined,
      };
      return [{ ...place, field, history }, ...inShape(field.shape, place)];
    });
  const roots = { "a task": models.task, "an experiment": models.experiment, [CONFIG_NAME]: configShape };
  return Object.entries(roots).flatMap(([file, model]) =>
    inModel(model, { file, keys: [], path: "", isInRelease: true }),
  );
}

/**
 * The keys that a topic names: by their whole path, as a finding has it; by a type and a key, as in
 * `run_command.timeout`; or by the end of their path. Only the shallowest in one kind of file count, a task's first.
 */
export function keysNamed(topic: string, entries: readonly KeyEntry[]): KeyEntry[] {
  const path = topic.replace(/\[\d*\]/g, "");
  const steps = path.split(".");
  const fitsWhole = (entry: KeyEntry): boolean => {
    const own = entry.path.replaceAll("[]", "").split(".");
    return own.length === steps.length && own.every((step, index) => step === "*" || step === steps[index]);
  };
  const tests = [
    fitsWhole,
    ({ owner }: KeyEntry): boolean => owner !== undefined && formatKeyPath([owner.tag, ...owner.keys]) === path,
    ({ keys }: KeyEntry): boolean => `.${keys.join(".")}`.endsWith(`.${path}`),
  ];
  const found = tests.map((fits) => entries.filter(fits)).find(({ length }) => length > 0) ?? [];
  const inFile = found.filter(({ file }) => file === found[0]?.file);
  const depth = Math.min(...inFile.map(({ keys }) => keys.length));
  return inFile.filter(({ keys }) => keys.length === depth);
}
