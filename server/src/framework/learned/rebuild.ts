// Makes shapes from a table of facts. Whatever the table leaves as we know it stays our own description, with its doc,
// its role and its validators.
import { groupBy, lookUp } from "../../base/collections.ts";
import { tableOf } from "../../base/plain-data.ts";
import { during, type Release } from "../../base/release.ts";
import { withArticle } from "../../base/words.ts";
import { BUILT_IN_MODELS, type Models } from "../models.ts";
import { anything, required } from "../schema/describe.ts";
import { boolean, float, integer, oneOfValues, text, textOfLength } from "../schema/scalars.ts";
import {
  defaultsOf,
  type Field,
  fieldsAt,
  historyOf,
  type ModelShape,
  type Shape,
  type UnionAlias,
  type UnionShape,
} from "../schema/shapes.ts";
import { shapeAt } from "../schema/walk.ts";
import { areEqual, type Facts, type FactTable, parentOf, placeFacts, type ShapeFacts, shapeFacts } from "./facts.ts";

const LEARNED_DOC = "Learned from the installed coder-eval, whose docs say what it does.";

export function rebuiltModels(table: FactTable, release: Release): Models {
  const rebuilder = new Rebuilder(table, release);
  const task = rebuilder.model("task", BUILT_IN_MODELS.task);
  rebuilder.mergedInto = task;
  const unionAt = (path: (string | number)[], usual: UnionShape): UnionShape => {
    const shape = shapeAt(task, path, release);
    return shape?.kind === "union" ? shape : usual;
  };
  return {
    task,
    experiment: rebuilder.model("experiment", BUILT_IN_MODELS.experiment),
    agent: unionAt(["agent"], BUILT_IN_MODELS.agent),
    criterion: unionAt(["success_criteria", 0], BUILT_IN_MODELS.criterion),
  };
}

/** Each method takes a path, and `ours`, the description that we have at that path, if any. */
class Rebuilder {
  /** The task, whose blocks an experiment's free mappings have to fit once they are merged. */
  mergedInto: ModelShape | undefined;
  private readonly pathsBelow: ReadonlyMap<string, readonly string[]>;

  constructor(
    private readonly table: FactTable,
    private readonly release: Release,
  ) {
    this.pathsBelow = groupBy(table.keys(), parentOf);
  }

  model(path: string, ours: ModelShape): ModelShape {
    const fields = new Map(Object.entries(ours.fields));
    const current = fieldsAt(ours, this.release);
    const learned = this.namesBelow(path, ".");
    for (const [key, below] of learned) {
      const field = this.field(below, current.get(key) ?? historyOf(ours, key).at(-1));
      if (field !== current.get(key)) fields.set(key, field);
    }
    const gone = [...current.keys()].filter((key) => !learned.has(key) && (key !== "type" || !path.endsWith(")")));
    for (const key of gone) fields.delete(key);
    const { otherKeys, converted } = this.factsAt(path);
    const isSame = gone.length === 0 && [...fields].every(([key, field]) => field === lookUp(ours.fields, key));
    if (isSame && otherKeys === ours.extraKeys && !converted) return ours;
    return {
      ...ours,
      fields: Object.fromEntries(fields),
      extraKeys: otherKeys,
      isConverted: converted,
      goneKeys: gone.length > 0 ? gone : undefined,
    };
  }

  private field(path: string, ours: Field | undefined): Field {
    const { required, nullable, default: value, aliases, merge, type } = this.factsAt(path);
    const shape = this.shape(path, ours?.shape);
    const isNullable = nullable || (type === "any" && ours?.nullable) || undefined;
    const place = { required, nullable: isNullable, default: value, aliases, merge };
    if (shape === ours?.shape && during(this.release, ours) && areEqual(place, placeFacts(ours, this.release)))
      return ours;
    const isBlock = shape.kind === "model" && typeof value === "object" && value !== null;
    const whole = isBlock ? { ...defaultsOf(shape, this.release), ...value } : value;
    const isForeign = ours !== undefined && !suits(whole, ours.shape, ours.nullable);
    return {
      shape,
      doc: ours?.doc ?? LEARNED_DOC,
      role: ours?.role,
      nullable: isNullable ?? false,
      aliases,
      merge,
      fallback: required ? undefined : () => (isForeign ? undefined : whole),
      foreignDefault: isForeign ? whole : undefined,
      isNullForeign: ours && !ours.nullable,
    };
  }

  private shape(path: string, ours: Shape | undefined): Shape {
    const facts = this.factsAt(path);
    if (ours?.kind === "either" && ours.expand && shapeFacts(ours).type === facts.type) {
      const main = this.shape(path, ours.main);
      return main === ours.main ? ours : { ...ours, main };
    }
    const alike = ours && shapeFacts(ours).type === facts.type ? ours : undefined;
    const shape = this.shapeOfType(path, facts, alike);
    if (shape === ours) return facts.converted ? { ...ours, isConverted: true } : ours;
    // Our descriptions of the parts of a block carry over. A changed scalar or union is checked against ours as a whole.
    const knownAs = alike && shape.kind !== "scalar" && shape.kind !== "either" ? shape.knownAs : ours;
    return { ...shape, isConverted: facts.converted, knownAs };
  }

  private shapeOfType(path: string, facts: Facts, ours: Shape | undefined): Shape {
    switch (facts.type) {
      case "list":
      case "mapping":
        return this.collection(path, facts, ours);
      case "model":
        return this.model(path, ours?.kind === "model" ? ours : { kind: "model", name: nameAt(path), fields: {} });
      case "tagged":
        return this.union(path, ours?.kind === "union" ? ours : { kind: "union", name: "type", branches: {} });
      case "union":
        return this.either(path, ours);
      default: {
        const { required: _, nullable, default: value, aliases, merge, converted, ...own } = facts;
        return ours && areEqual(own, shapeFacts(ours)) ? ours : leafOf(own);
      }
    }
  }

  private collection(path: string, { type, minLength, maxLength, anyKeys }: Facts, ours: Shape | undefined): Shape {
    const known = ours?.kind === "list" || ours?.kind === "dictionary" ? ours : undefined;
    const itemPath = path + (type === "list" ? "[]" : ".*");
    const item = this.shape(itemPath, known?.item);
    const nullableItems = this.factsAt(itemPath).nullable;
    const knownAs = nullableItems && !known?.nullableItems ? known : undefined;
    const usual = known?.kind === "dictionary" ? known.afterMerge : undefined;
    const afterMerge = usual && this.mergedInto && shapeAt(this.mergedInto, [nameAt(path)], this.release);
    const shape: Shape =
      type === "list"
        ? { kind: "list", item, nullableItems, knownAs, minItems: minLength ?? 0, maxItems: maxLength }
        : { kind: "dictionary", item, nullableItems, knownAs, afterMerge, takesAnyKey: anyKeys };
    return known && isCopyOf(shape, known) ? known : shape;
  }

  private either(path: string, ours: Shape | undefined): Shape {
    const known = ours?.kind === "either" ? [ours.short, ours.main] : [];
    const paths = [...this.namesBelow(path, "|").values()];
    const forms = paths.map((below, index) => this.shape(below, known[index]));
    if (ours && forms.length === known.length && forms.every((form, index) => form === known[index])) return ours;
    const own = paths.map((below) => this.shape(below, undefined));
    return own.reduceRight((main, short) => ({ kind: "either", main, short }), own.pop() ?? anything);
  }

  private union(path: string, ours: UnionShape): UnionShape {
    const learned = this.namesBelow(path, "(");
    const isGone = ([tag, model]: [string, ModelShape]): boolean =>
      !learned.has(tag) && during(this.release, model.range ?? {});
    const branches = new Map(Object.entries(ours.branches).filter((branch) => !isGone(branch)));
    const aliases = new Map<string, UnionAlias>();
    for (const [tag, below] of learned) {
      const { type: target = "", ...forces } = this.factsAt(below).sets ?? {};
      if (this.factsAt(below).type !== "alias") branches.set(tag, this.branch(below, tag, ours));
      else if (this.table.get(learned.get(String(target)) ?? "")?.type === "model")
        aliases.set(tag, { tag: String(target), forces, doc: lookUp(ours.aliases, tag)?.doc ?? LEARNED_DOC });
    }
    const shape = {
      ...ours,
      branches: Object.fromEntries(branches),
      aliases: Object.fromEntries(aliases),
      untagged: ours.untagged && this.model(path, ours.untagged),
    };
    const isSame = isCopyOf(shape.branches, ours.branches) && areEqual(shape.aliases, ours.aliases ?? {});
    return isSame && shape.untagged === ours.untagged ? ours : shape;
  }

  private branch(path: string, tag: string, { branches, template }: UnionShape): ModelShape {
    const known = lookUp(branches, tag);
    if (known && during(this.release, known.range ?? {})) return this.model(path, known);
    const { name = "block", fields, ...common } = template ?? { kind: "model" };
    const model = this.model(path, {
      ...common,
      name: `${withArticle(tag)} ${name}`,
      doc: LEARNED_DOC,
      fields: { type: required(text, LEARNED_DOC), ...fields },
    });
    return this.factsAt(path).type === "model" ? model : { ...model, extraKeys: "kept" };
  }

  private factsAt(path: string): Facts {
    return this.table.get(path) ?? { type: "any" };
  }

  /** The paths one step below, where the step starts with this sign, by the name in the step. */
  private namesBelow(path: string, sign: string): Map<string, string> {
    const paths = (this.pathsBelow.get(path) ?? []).filter((below) => below[path.length] === sign);
    return new Map(paths.map((below) => [decodeURIComponent(below.slice(path.length + 1).replace(/\)$/, "")), below]));
  }
}

function leafOf(facts: ShapeFacts): Shape {
  const { type, min, above, max, below, finite, minLength, maxLength, options = [] } = facts;
  if (type === "string") return textOfLength({ minLength, maxLength });
  if (type === "integer") return integer({ min, above, max, below });
  if (type === "number") return float({ min, above, max, below, finite });
  if (type === "choice") return oneOfValues(options);
  return type === "boolean" ? boolean : anything;
}

/** For messages: `egress` for a block at that key, and `an item of rules` for one in that list. */
function nameAt(path: string): string {
  const [, key = "", rest = ""] = /\.([\w%~-]+)((?:\[\]|\.\*|\|\d+|\([^)]*\))*)$/.exec(path) ?? [];
  return /[[*]/.test(rest) ? `an item of ${decodeURIComponent(key)}` : decodeURIComponent(key);
}

function isCopyOf(copy: object, original: object): boolean {
  const [left, right] = [tableOf(copy), tableOf(original)];
  return Object.keys({ ...left, ...right }).every((key) => lookUp(left, key) === lookUp(right, key));
}

/** Whether code that was written for this shape can be given the value. */
function suits(value: unknown, shape: Shape, isNullable = false): boolean {
  if (value === undefined || shape.kind === "any") return true;
  if (value === null) return isNullable;
  switch (shape.kind) {
    case "scalar":
      return shape.schema().safeParse(value).success;
    case "either":
      return suits(value, shape.main) || (!shape.expand && suits(value, shape.short));
    case "list":
      return Array.isArray(value) && value.every((item) => suits(item, shape.item));
    default:
      return typeof value === "object" && !Array.isArray(value);
  }
}
