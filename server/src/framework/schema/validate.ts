import { lookUp, memoized } from "../../base/collections.ts";
import { during, formatRange, type Release } from "../../base/release.ts";
import { closest, listOf, quoted } from "../../base/words.ts";
import { pythonText } from "../../yaml/scalars.ts";
import type { ChosenModel, Problem } from "../problem.ts";
import { type Content, Setting } from "../setting.ts";
import { Checker } from "./checker.ts";
import {
  branchesAt,
  type DictionaryShape,
  type EitherShape,
  type Fields,
  fieldsAt,
  type ListShape,
  type ModelShape,
  type ScalarShape,
  type Shape,
  type Type,
  type UnionShape,
} from "./shapes.ts";

export interface SchemaContext {
  readonly release: Release;
  /** Agent types that a project's plugins add, and the model of any other. */
  readonly pluginTypes?: ReadonlyMap<string, ModelShape>;
}

/** Checks `input` against a shape, value by value, so that one bad value hides nothing else. */
export function validate<T>(input: Setting, shape: Type<T>, context: SchemaContext): Setting<T> {
  if (shape.kind === "any" || input.typing?.shape === shape || typeof input.content === "string")
    return input as Setting<T>;
  return input.validatedAs(shape, () => new Validation(input, shape, context).as(shape)) as Setting<T>;
}

class Validation {
  private readonly problems: Problem[] = [];

  constructor(
    private input: Setting,
    private readonly declared: Shape,
    private readonly context: SchemaContext,
  ) {}

  as(shape: Shape): Setting {
    switch (shape.kind) {
      case "any":
        return this.input;
      case "scalar":
        return this.scalar(shape);
      case "list":
        return this.list(shape);
      case "either":
        return this.either(shape);
    }
    const { children } = this.input;
    if (!children) return this.mismatch("a mapping of keys to values");
    if (shape.kind === "dictionary") return this.dictionary(shape, children);
    return shape.kind === "union" ? this.union(shape) : this.model({ model: shape });
  }

  private scalar(shape: ScalarShape): Setting {
    const datum = this.input.datum && shape.coerce(this.input.datum);
    if (!datum || datum.type === "date" || !shape.schema().safeParse(datum.value).success) {
      const suggestion = datum?.type === "string" ? closest(datum.value, shape.options ?? []) : undefined;
      const needsQuotes = !shape.numeric && datum && datum.type !== "null" && datum.type !== "string";
      const written = this.input.origin.node;
      const spelling =
        needsQuotes && written ? this.input.origin.source.text.slice(written.start, written.end) : undefined;
      const fitsQuoted = spelling !== undefined && shape.schema().safeParse(spelling).success;
      return this.mismatch(shape.expected, fitsQuoted ? " Quote it." : "", fitsQuoted ? spelling : suggestion);
    }
    const reason = shape.refuse?.(datum.value as never, this.context.release);
    if (reason)
      return this.fail({ kind: "invalid-value", at: this.input.origin, message: `${this.input.name} ${reason}` });
    return this.result(shape.normalize?.(datum.value as never) ?? datum);
  }

  private list({ item, minItems = 0 }: ListShape): Setting {
    const { content } = this.input;
    if (!Array.isArray(content) || content.length < minItems)
      return this.mismatch(minItems ? "a list with an item" : "a list");
    return this.result(content.map((child) => this.child(child, item, false)));
  }

  private either({ main, short, expand }: EitherShape): Setting {
    const { content, datum } = this.input;
    const isText = datum?.type === "string" || (datum?.type === "binary" && !expand);
    const isShort = short.kind === "list" ? Array.isArray(content) : isText;
    if (!isShort) return this.as(main);
    if (!expand) return this.as(short);
    const checked = this.child(this.input, short, false);
    if (checked.value === undefined) return this.result("invalid");
    this.input = expand(checked);
    return this.as(main);
  }

  private dictionary({ item, nullableItems = false }: DictionaryShape, written: ReadonlyMap<string, Setting>): Setting {
    const children = new Map<string, Setting>();
    for (const [key, child] of written)
      if (this.hasTextKey(child)) children.set(key, this.child(child, item, nullableItems));
    return this.result(children);
  }

  private union(union: UnionShape): Setting {
    const { release, pluginTypes } = this.context;
    const tagSetting = this.input.child("type");
    if (tagSetting.content === "invalid") return this.result("invalid");
    if (union.untagged && !tagSetting.isSet) {
      if (tagSetting.isWritten) this.input = this.input.with({ type: undefined });
      return this.model({ model: union.untagged, union });
    }
    const tag = tagSetting.value;
    const known = (): string[] => [
      ...branchesAt(union, release).map(([name]) => name),
      ...Object.keys(union.aliases ?? {}),
    ];
    const at = tagSetting.origin;
    if (typeof tag !== "string") {
      const message = `${this.input.name} needs a type: ${listOf(known(), "or")}.`;
      return this.fail({ kind: tagSetting.isWritten ? "invalid-value" : "missing-key", at, message });
    }
    const alias = lookUp(union.aliases, tag);
    if (alias) {
      const forced = Object.entries({ type: alias.tag, ...alias.forces }).map(([key, value]) => [
        key,
        tagSetting.derive(value),
      ]);
      this.input = this.input.with(Object.fromEntries(forced));
      return this.union(union);
    }
    const plugin = union.untagged && pluginTypes?.get(tag);
    const model = plugin ?? lookUp(union.branches, tag);
    if (model && (plugin || during(release, model.range ?? {}))) return this.model({ model, union, tag });
    const advice = model ? `It is in ${formatRange(model.range ?? {})}.` : lookUp(union.retired, tag);
    if (advice)
      return this.fail({
        kind: "removed-key",
        at,
        message: `coder-eval ${release} has no ${union.name} ${tag}. ${advice}`,
      });
    const suggestion = closest(tag, known());
    const hint = suggestion ? `Did you mean ${suggestion}?` : `The built-in ones are ${listOf(known())}.`;
    const problem = {
      at,
      message: `${quoted(tag)} is no known ${union.name}. ${hint}`,
      suggestion,
      isUnknownName: true,
    };
    if (!union.untagged) return this.fail({ ...problem, kind: "invalid-value" });
    this.problems.push({ ...problem, kind: "unknown-harness" });
    return this.model({ model: { ...union.untagged, extraKeys: "kept" }, union, tag });
  }

  private model(place: ChosenModel): Setting {
    const { model } = place;
    const { origin, children: written = new Map<string, Setting>() } = this.input;
    const fields = fieldsAt(model, this.context.release);
    const children = new Map<string, Setting>();
    written.forEach((child, writtenKey) => {
      const key = fields.has(writtenKey) ? writtenKey : canonicalKey(writtenKey, fields, written);
      const field = fields.get(key);
      if (field) children.set(key, this.child(child, field.shape, field.nullable));
      else if (model.extraKeys === "kept") children.set(key, child);
      else if (this.hasTextKey(child))
        this.problems.push({ kind: "unknown-key", at: child.origin, message: "", strayIn: { ...place, key } });
    });
    for (const key of requiredKeys(fields)) {
      if (children.has(key)) continue;
      this.problems.push({
        kind: "missing-key",
        at: origin.child(key),
        message: `${key} is required in ${model.name}.`,
      });
    }
    const setting = this.result(children, model);
    model.check?.(setting as Setting<never>, new Checker(this.context.release, this.problems));
    return setting;
  }

  private child(input: Setting, shape: Shape, isNullable: boolean): Setting {
    if (isNullable && input.datum?.type === "null") {
      const model = shape.kind === "model" ? shape : undefined;
      return model ? new Setting(input.origin, input.content, { release: this.context.release, model }) : input;
    }
    const child = validate(input, shape, this.context);
    for (const problem of child.problems) this.problems.push(problem);
    return child;
  }

  private hasTextKey({ origin }: Setting): boolean {
    const key = origin.keyNode;
    if (!key || key.datum.type === "string") return true;
    const message = `YAML reads the key ${origin.source.text.slice(key.start, key.end)} as ${describeDatum(key.datum)}. Quote it.`;
    this.problems.push({ kind: "invalid-value", at: origin, span: key, message });
    return false;
  }

  private mismatch(expected: string, advice = "", suggestion?: string): Setting {
    const { name, datum, origin, content } = this.input;
    const found = datum
      ? describeDatum(datum)
      : Array.isArray(content)
        ? content.length
          ? "a list"
          : "an empty list"
        : "a mapping";
    return this.fail({
      kind: "invalid-value",
      at: origin,
      message: `${name} must be ${expected}, but is ${found}.${advice}`,
      suggestion,
    });
  }

  private fail(problem: Problem): Setting {
    this.problems.push(problem);
    return this.result("invalid");
  }

  private result(content: Content, model?: ModelShape): Setting {
    const typing = {
      release: this.context.release,
      shape: this.declared,
      model,
      field: undefined,
      problems: this.problems,
    };
    return new Setting(this.input.origin, content, typing);
  }
}

const requiredKeys = memoized((fields: Fields) =>
  [...fields].filter(([, { fallback }]) => !fallback).map(([key]) => key),
);

/** An alias stands for its field only where the field's own name is not written too. */
function canonicalKey(key: string, fields: Fields, written: ReadonlyMap<string, Setting>): string {
  return [...fields].find(([name, field]) => field.alias === key && !written.has(name))?.[0] ?? key;
}

function describeDatum(datum: NonNullable<Setting["datum"]>): string {
  if (datum.type === "null") return "empty";
  if (datum.type === "bool") return `the boolean ${datum.value}`;
  if (datum.type === "string" || datum.type === "binary") return quoted(datum.value);
  return `the ${datum.type === "date" ? "date" : "number"} ${pythonText(datum)}`;
}
