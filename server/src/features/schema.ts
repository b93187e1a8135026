import * as z from "zod/mini";
import { groupBy, unique } from "../base/collections.ts";
import type { Vocabulary } from "../framework/models.ts";
import { boundedNumber } from "../framework/schema/scalars.ts";
import {
  branchesAt,
  type DictionaryShape,
  type Field,
  fieldsAt,
  type ListShape,
  type ModelShape,
  type Shape,
  type UnionShape,
} from "../framework/schema/shapes.ts";
import type { SchemaContext } from "../framework/schema/validate.ts";
import { modelsOf } from "../framework/schema/walk.ts";
import { configShape } from "../project/config-fields.ts";

export const SCHEMA_KINDS = ["task", "experiment", "config"] as const;
export type SchemaKind = (typeof SCHEMA_KINDS)[number];

type Schema = z.ZodMiniType;
type Keywords = Record<string, unknown>;

type Context = SchemaContext & Vocabulary;

/**
 * JSON Schema (draft 7) for a kind of file. It has keys, types and bounds, but no rule that spans several keys.
 * A schema cannot warn, so for a release whose fields we do not know it only suggests ours, and refuses nothing.
 */
export function jsonSchemaOf(kind: SchemaKind, context: Context): object {
  const { release, newerVersion = release, models, hasUnknownFields } = context;
  const isLenient = kind !== "config" && hasUnknownFields === true;
  const composer = new Composer(context, isLenient);
  const schema = composer.annotated(composer.schemaOf(kind === "config" ? configShape : models[kind]), {
    title: kind === "config" ? configShape.name : `coder-eval ${newerVersion} ${kind}`,
    ...(isLenient && { $comment: `It suggests the fields of ${release}, and refuses nothing. Run task-lint learn.` }),
  });
  return z.toJSONSchema(schema, { target: "draft-7", metadata: composer.keywords });
}

class Composer {
  readonly keywords = z.registry<Keywords>();

  constructor(
    private readonly context: SchemaContext,
    private readonly isLenient: boolean,
  ) {}

  schemaOf(shape: Shape): Schema {
    const schema = this.exactSchemaOf(shape);
    return shape.isConverted ? z.union([schema, z.unknown()]) : schema;
  }

  private exactSchemaOf(shape: Shape): Schema {
    switch (shape.kind) {
      case "any":
        return z.unknown();
      case "scalar":
        if (!shape.numeric) return shape.lengths ? this.annotated(z.string(), { ...shape.lengths }) : shape.schema();
        return this.annotated(boundedNumber(shape.numeric), shape.numeric.whole ? { type: "integer" } : {});
      case "list": {
        const { minItems, maxItems } = shape;
        return this.annotated(z.array(this.itemOf(shape)), { minItems: minItems || undefined, maxItems });
      }
      case "dictionary":
        return shape.afterMerge ? this.layer(shape.afterMerge) : z.record(z.string(), this.itemOf(shape));
      case "either":
        return z.union([this.schemaOf(shape.main), this.schemaOf(shape.short)]);
      case "union":
        return this.union(shape);
      case "model":
        return this.model(shape);
    }
  }

  private itemOf({ item, nullableItems }: ListShape | DictionaryShape): Schema {
    return nullableItems ? z.nullable(this.schemaOf(item)) : this.schemaOf(item);
  }

  /** Wrapped, because the schema of a scalar is shared by all its fields. */
  annotated(schema: Schema, keywords: Keywords): Schema {
    const wrapped = z.lazy(() => schema);
    this.keywords.add(wrapped, keywords);
    return wrapped;
  }

  private union(union: UnionShape): Schema {
    const branch = ([tag, model]: [string, ModelShape], description = model.doc): Schema =>
      this.model(model, { type: this.annotated(z.literal(tag), { description }) });
    const aliases = Object.entries(union.aliases ?? {}).map(([name, { tag, doc }]) =>
      branch([name, union.branches[tag] as ModelShape], doc),
    );
    const untagged = union.untagged ? [this.model(union.untagged, { type: z.optional(z.null()) })] : [];
    return z.union([...this.branchesOf(union).map((entry) => branch(entry)), ...aliases, ...untagged]);
  }

  private branchesOf(union: UnionShape): [string, ModelShape][] {
    const { release, pluginTypes = [] } = this.context;
    return [...new Map([...branchesAt(union, release), ...(union.untagged ? pluginTypes : [])])];
  }

  private model(model: ModelShape, replacements: Record<string, Schema> = {}): Schema {
    const properties: Record<string, Schema> = {};
    for (const [key, field] of fieldsAt(model, this.context.release)) {
      const schema = this.field(field);
      properties[key] = field.fallback || this.isLenient ? z.optional(schema) : schema;
      for (const alias of field.aliases ?? [])
        properties[alias] = z.optional(this.annotated(schema, { description: `Another name for \`${key}\`.` }));
    }
    return (model.extraKeys || this.isLenient ? z.looseObject : z.strictObject)({ ...properties, ...replacements });
  }

  /** A block of an experiment, which other layers complete: any key of any of its models, and none required. */
  private layer(shape: Shape): Schema {
    const { release, pluginTypes } = this.context;
    const fields = modelsOf(shape, release).flatMap((model) => [...fieldsAt(model, release)]);
    const properties: Record<string, Schema> = {};
    for (const [key, entries] of groupBy(fields, ([name]) => name)) {
      const forms = unique(entries.map(([, field]) => field)).map((field) => this.field(field));
      properties[key] = z.optional(forms.length > 1 ? z.union(forms) : (forms[0] as Schema));
    }
    if (shape.kind !== "union") return z.strictObject(properties);
    const tags = z.nullable(z.enum(this.branchesOf(shape).map(([tag]) => tag)));
    const description = shape.untagged && fieldsAt(shape.untagged, release).get("type")?.doc;
    properties.type = z.optional(this.annotated(tags, { description }));
    const hasUnknownKeys = [...(pluginTypes?.values() ?? [])].some(({ extraKeys }) => extraKeys);
    return (hasUnknownKeys ? z.looseObject : z.strictObject)(properties);
  }

  private field({ shape, nullable, doc, fallback }: Field): Schema {
    const schema = this.schemaOf(shape);
    const value = fallback?.(this.context.release);
    const keywords = {
      description: doc,
      ...(value === undefined || typeof value === "object" ? {} : { default: value }),
    };
    const exact = nullable && shape.kind !== "any" ? z.nullable(schema) : schema;
    return this.annotated(this.isLenient ? z.union([exact, z.unknown()]) : exact, keywords);
  }
}
