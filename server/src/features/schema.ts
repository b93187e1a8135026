import * as z from "zod/mini";
import { groupBy, unique } from "../base/collections.ts";
import { experiment } from "../framework/fields/experiment.ts";
import { task } from "../framework/fields/task.ts";
import { boundedNumber } from "../framework/schema/scalars.ts";
import {
  branchesAt,
  type Field,
  fieldsAt,
  type ModelShape,
  type Shape,
  type UnionShape,
} from "../framework/schema/shapes.ts";
import type { SchemaContext } from "../framework/schema/validate.ts";
import { modelsOf } from "../framework/schema/walk.ts";
import { configShape } from "../project/config-fields.ts";

const SHAPES = { task, experiment, config: configShape };

export type SchemaKind = keyof typeof SHAPES;
export const SCHEMA_KINDS = Object.keys(SHAPES) as SchemaKind[];

type Schema = z.ZodMiniType;
type Keywords = Record<string, unknown>;

/** JSON Schema (draft 7) for a kind of file. It has keys, types and bounds, but no rule that spans several keys. */
export function jsonSchemaOf(kind: SchemaKind, context: SchemaContext): object {
  const composer = new Composer(context);
  const title = kind === "config" ? configShape.name : `coder-eval ${context.release} ${kind}`;
  const schema = composer.annotated(composer.schemaOf(SHAPES[kind]), { title });
  return z.toJSONSchema(schema, { target: "draft-7", metadata: composer.keywords });
}

class Composer {
  readonly keywords = z.registry<Keywords>();

  constructor(private readonly context: SchemaContext) {}

  schemaOf(shape: Shape): Schema {
    switch (shape.kind) {
      case "any":
        return z.unknown();
      case "scalar":
        if (!shape.numeric) return shape.schema();
        return this.annotated(boundedNumber(shape.numeric), shape.numeric.whole ? { type: "integer" } : {});
      case "list":
        return z.array(this.schemaOf(shape.item)).check(...(shape.minItems ? [z.minLength(shape.minItems)] : []));
      case "dictionary": {
        if (shape.afterMerge) return this.layer(shape.afterMerge);
        const item = this.schemaOf(shape.item);
        return z.record(z.string(), shape.nullableItems ? z.nullable(item) : item);
      }
      case "either":
        return z.union([this.schemaOf(shape.main), this.schemaOf(shape.short)]);
      case "union":
        return this.union(shape);
      case "model":
        return this.model(shape);
    }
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
      properties[key] = field.fallback ? z.optional(schema) : schema;
      if (field.alias)
        properties[field.alias] = z.optional(this.annotated(schema, { description: `Another name for \`${key}\`.` }));
    }
    return (model.extraKeys ? z.looseObject : z.strictObject)({ ...properties, ...replacements });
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
    return (pluginTypes?.size ? z.looseObject : z.strictObject)(properties);
  }

  private field({ shape, nullable, doc, fallback }: Field): Schema {
    const schema = this.schemaOf(shape);
    const value = fallback?.(this.context.release);
    const keywords = {
      description: doc,
      ...(value === undefined || typeof value === "object" ? {} : { default: value }),
    };
    return this.annotated(nullable && shape.kind !== "any" ? z.nullable(schema) : schema, keywords);
  }
}
