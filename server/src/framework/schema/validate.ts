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
  expectationOf,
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
  /** The release that runs may have keys that we lack. They stay in their block, as values of which nothing can be said. */
  readonly hasUnknownFields?: boolean;
  /** Agent types that a project's plugins add, and the model of any other. */
  readonly pluginTypes?: ReadonlyMap<string, ModelShape>;
}

/** Checks `input` against a shape, value by value, so that one bad value hides nothing else. */
export function validate<T>(input: Setting, shape: Type<T>, context: SchemaContext): Setting<T> {
  if ((shape.kind === "any" && !shape.knownAs) || input.typing?.shape === shape || typeof input.content === "string")
    return input as Setting<T>;
  return input.validatedAs(shape, () => {
    const checked = new Validation(input, shape, context).as(shape);
    return shape.knownAs && checked.problems.length === 0 ? asKnown(input, shape.knownAs, context) : checked;
  }) as Setting<T>;
}

/** A value that a learned release takes, as our own description reads it, if that takes it too. */
function asKnown(input: Setting, shape: Shape, context: SchemaContext): Setting {
  const known = new Validation(input, shape, context).as(shape);
  return known.problems.some(({ shownBy }) => shownBy) ? opaque(input) : known;
}

/** A value that may be right, and that no rule can read. */
function opaque({ origin }: Setting): Setting {
  return new Setting(origin, "invalid");
}

class Validation {
  private readonly problems: Problem[] = [];
  private readonly shownBy: Problem["shownBy"];

  constructor(
    private input: Setting,
    private readonly declared: Shape,
    private readonly context: SchemaContext,
  ) {
    this.shownBy = declared.isConverted ? "converted" : "fields";
  }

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
    if (!children) return this.mismatch(shape);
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
      return this.mismatch(shape, fitsQuoted ? " Quote it." : "", fitsQuoted ? spelling : suggestion);
    }
    const reason = shape.refuse?.(datum.value as never, this.context.release);
    if (reason)
      return this.fail({ kind: "invalid-value", at: this.input.origin, message: `${this.input.name} ${reason}` });
    return this.result(shape.normalize?.(datum.value as never) ?? datum);
  }

  private list(shape: ListShape): Setting {
    const { item, nullableItems = false, minItems = 0, maxItems = Infinity } = shape;
    const { content } = this.input;
    if (!Array.isArray(content) || content.length < minItems || content.length > maxItems) return this.mismatch(shape);
    return this.result(content.map((child) => this.child(child, item, nullableItems)));
  }

  private either(shape: EitherShape): Setting {
    const { main, short, expand } = shape;
    if (!expand) return this.firstFitting(shape);
    const { content, datum } = this.input;
    if (short.kind === "list" ? !Array.isArray(content) : datum?.type !== "string") return this.as(main);
    const checked = this.child(this.input, short, false);
    if (checked.value === undefined) return this.result("invalid");
    this.input = expand(checked);
    return this.as(main);
  }

  /** Where no form fits, the faults are those of the one that comes nearest. */
  private firstFitting(shape: EitherShape): Setting {
    const tries = [shape.short, shape.main].map((form) => new Validation(this.input, form, this.context).as(form));
    const [best] = tries
      .filter(({ content, problems }) => content !== "invalid" || problems[0]?.shownBy !== "fields")
      .sort((left, right) => left.problems.length - right.problems.length);
    if (!best) return this.mismatch(shape);
    for (const problem of best.problems)
      this.problems.push(this.declared.isConverted ? { ...problem, shownBy: "converted" } : problem);
    return this.result(best.content, best.typing?.model);
  }

  private dictionary(shape: DictionaryShape, written: ReadonlyMap<string, Setting>): Setting {
    const { item, nullableItems = false, takesAnyKey } = shape;
    const children = new Map<string, Setting>();
    for (const [key, child] of written)
      if (takesAnyKey || this.hasTextKey(child)) children.set(key, this.child(child, item, nullableItems));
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
    const [at, shownBy] = [tagSetting.origin, this.shownBy];
    if (typeof tag !== "string") {
      const message = `${this.input.name} needs a type: ${listOf(known(), "or")}.`;
      return this.fail({ kind: tagSetting.isWritten ? "invalid-value" : "missing-key", at, message, shownBy });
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
        shownBy,
        message: `coder-eval ${release} has no ${union.name} ${tag}. ${advice}`,
      });
    const suggestion = closest(tag, known());
    const hint = suggestion ? `Did you mean ${suggestion}?` : `The built-in ones are ${listOf(known())}.`;
    const problem = {
      at,
      message: `${quoted(tag)} is no known ${union.name}. ${hint}`,
      suggestion,
      shownBy,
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
    const shownBy = model.isConverted ? "converted" : this.shownBy;
    const children = new Map<string, Setting>();
    written.forEach((child, writtenKey) => {
      const key = fields.has(writtenKey) ? writtenKey : canonicalKey(writtenKey, fields, written);
      const field = fields.get(key);
      if (field?.isNullForeign && field.nullable && child.datum?.type === "null") children.set(key, opaque(child));
      else if (field) children.set(key, this.child(child, field.shape, field.nullable, model));
      else if (model.extraKeys === "kept") children.set(key, model.goneKeys?.includes(key) ? opaque(child) : child);
      // In a flag's value, coder-eval looks for a like field before it validates, and crashes on a key that is no text.
      else if (this.hasTextKey(child, child.origin.source.kind === "flags" ? "aborts" : undefined)) {
        this.problems.push({ kind: "unknown-key", at: child.origin, message: "", strayIn: { ...place, key }, shownBy });
        const mayBeTaken = this.context.hasUnknownFields || shownBy === "converted";
        if (mayBeTaken && !model.extraKeys) children.set(key, opaque(child));
      }
    });
    for (const key of requiredKeys(fields)) {
      if (children.has(key)) continue;
      this.problems.push({
        kind: "missing-key",
        at: origin.child(key),
        message: `${key} is required in ${model.name}.`,
        shownBy,
      });
    }
    const setting = this.result(children, model);
    model.check?.(setting as Setting<never>, new Checker(this.context.release, this.problems));
    return setting;
  }

  private child(input: Setting, shape: Shape, isNullable: boolean, holder = this.declared): Setting {
    if (isNullable && input.datum?.type === "null") {
      const model = shape.kind === "model" ? shape : undefined;
      return model ? new Setting(input.origin, input.content, { release: this.context.release, model }) : input;
    }
    const child = validate(input, shape, this.context);
    // A block's converter is taken to reshape its values, as from a list to a mapping, and to leave scalars alone.
    const mayBeConverted =
      holder.isConverted &&
      child.content === "invalid" &&
      (holder.kind !== "model" || shape.kind !== "scalar" || !input.datum);
    for (const problem of child.problems)
      this.problems.push(mayBeConverted ? { ...problem, shownBy: "converted" } : problem);
    return child;
  }

  private hasTextKey({ origin }: Setting, effect?: Problem["effect"]): boolean {
    const key = origin.keyNode;
    if (!key || key.datum.type === "string") return true;
    const message = `YAML reads the key ${origin.source.text.slice(key.start, key.end)} as ${describeDatum(key.datum)}. Quote it.`;
    this.problems.push({ kind: "invalid-value", at: origin, span: key, message, effect, shownBy: this.shownBy });
    return false;
  }

  private mismatch(shape: Shape, advice = "", suggestion?: string): Setting {
    const { name, datum, origin, content } = this.input;
    const found = datum ? describeDatum(datum) : Array.isArray(content) ? describeList(content, shape) : "a mapping";
    const failsPattern = shape.kind === "scalar" && shape.hasPattern && datum?.type === "string";
    return this.fail({
      kind: "invalid-value",
      at: origin,
      message: `${name} must be ${expectationOf(shape)}, but is ${found}.${advice}`,
      suggestion,
      shownBy: failsPattern ? undefined : this.shownBy,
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
  return [...fields].find(([name, field]) => field.aliases?.includes(key) && !written.has(name))?.[0] ?? key;
}

function describeList({ length }: readonly unknown[], shape: Shape): string {
  return length === 0 ? "an empty list" : shape.kind === "list" ? `a list of ${length}` : "a list";
}

function describeDatum(datum: NonNullable<Setting["datum"]>): string {
  if (datum.type === "null") return "empty";
  if (datum.type === "bool") return `the boolean ${datum.value}`;
  if (datum.type === "string" || datum.type === "binary") return quoted(datum.value);
  return `the ${datum.type === "date" ? "date" : "number"} ${pythonText(datum)}`;
}
