// Follows a policy's expression through the shapes of all releases at once, to find the names that lead nowhere.

import { isDefined } from "../../base/collections.ts";
import { parseKeyPath } from "../../base/key-path.ts";
import type { Span } from "../../base/text.ts";
import { closest, didYouMean, quoted } from "../../base/words.ts";
import type { Models } from "../../framework/models.ts";
import { anything, list } from "../../framework/schema/describe.ts";
import { oneOf } from "../../framework/schema/scalars.ts";
import type { ModelShape, Shape, UnionShape } from "../../framework/schema/shapes.ts";
import type { Setting } from "../../framework/setting.ts";
import type { Policy } from "../../project/config-fields.ts";
import { conditionOf, faultWithin, type PolicyFault, targetOf } from "../../project/config-policies.ts";
import type { Project } from "../../project/project.ts";
import type { Expression } from "../../syntax/jmespath/tree.ts";

/** The shapes that a value may have. With none, or with `anything` among them, nothing is known of it. */
type Shapes = readonly Shape[];

/** The functions that give a list back in another order, and those that pick one of its items. */
const REORDER = ["sort", "sort_by", "reverse"];
const PICK = ["min", "max", "min_by", "max_by"];

export function unknownNamesIn(project: Project, models: Models): PolicyFault[] {
  return project.config
    .get("policies")
    .items()
    .flatMap((policy) => new Trace(policy, project, models).faults);
}

class Trace {
  readonly faults: PolicyFault[] = [];
  private readonly file: Shapes;
  private readonly variables: readonly string[];
  private readonly condition: Setting;

  constructor(
    policy: Setting<Policy>,
    private readonly project: Project,
    models: Models,
  ) {
    const shape = models[policy.get("on").value ?? "task"];
    const { variables } = targetOf(policy);
    const { at, tree } = conditionOf(policy);
    [this.file, this.variables, this.condition] = [[shape], variables, at];
    const each = policy.get("each");
    const seen = each.isSet ? itemsOf(this.followPath(each, this.file)) : this.file;
    this.follow(tree as Expression, seen);
    // A slip that stands in the expression too is said once.
    if (this.faults.length === 0) this.followPath(policy.get("at"), seen);
  }

  private followPath(path: Setting<string | null>, start: Shapes): Shapes {
    const complain = (message: string): unknown => this.faults.push({ at: path, message });
    return parseKeyPath(path.value ?? "").reduce(
      (shapes, key) => (typeof key === "number" ? itemsOf(shapes) : this.underKey(shapes, key, complain)),
      start,
    );
  }

  /** What an expression gives where `@` has one of the shapes `current`. */
  private follow(node: Expression, current: Shapes): Shapes {
    if (node.type === "Identity" || node.type === "Slice") return current;
    if (node.type === "Index") return itemsOf(current);
    if (node.type === "Literal") return [];
    if (node.type === "Variable") return this.variables.includes(node.name) ? this.file : [];
    if (node.type === "Field") return this.underKey(current, node.name, (message) => this.complain(node.span, message));
    if (node.type === "ExpressionReference") return [];
    if (node.type === "Function") return this.call(node.name, node.children, current);
    const [first, second, condition] = node.children as readonly [Expression, Expression, Expression?];
    const left = this.follow(first, current);
    switch (node.type) {
      case "Subexpression":
      case "IndexExpression":
      case "Pipe":
        return this.follow(second, left);
      case "Flatten":
        return itemsOf(left).map((item) => (item.kind === "list" ? item : list(item)));
      case "Projection":
      case "FilterProjection":
        if (condition) this.follow(condition, itemsOf(left));
        return this.follow(second, itemsOf(left)).map((item) => list(item));
      case "ValueProjection":
        this.follow(second, []);
        return [];
      case "Comparator":
        this.checkChoices(left, second);
        this.checkChoices(this.follow(second, current), first);
        return [];
      case "OrExpression": {
        const right = this.follow(second, current);
        // A literal is the default for a missing key, and adds no name.
        return second.type === "Literal" ? left : [left, right].flatMap((each) => (each.length > 0 ? each : anything));
      }
      default:
        for (const child of node.children.slice(1)) this.follow(child, current);
        return [];
    }
  }

  private call(name: string, args: readonly Expression[], current: Shapes): Shapes {
    const [first = [], second = []] = args.map((each) => this.follow(each, current));
    const items = itemsOf(name === "map" ? second : first);
    for (const each of args) if (each.type === "ExpressionReference") this.follow(each.children[0], items);
    if (name === "contains") {
      this.checkChoices(items, args[1]);
      // In a text, `contains` looks for a part.
      if (args[0]?.type !== "Literal" || Array.isArray(args[0].value)) this.checkChoices(second, args[0]);
    }
    return REORDER.includes(name) ? first : PICK.includes(name) ? items : [];
  }

  private underKey(shapes: Shapes, key: string, complain: (message: string) => unknown): Shapes {
    const forms = shapes.flatMap(formsOf);
    const models = forms.flatMap(modelsIn);
    const found = forms.flatMap((form): Shapes => {
      if (form.kind === "any" || form.kind === "dictionary") return [form.kind === "any" ? form : form.item];
      if (form.kind === "union" && key === "type") return [this.typesOf(form)];
      return modelsIn(form).flatMap((model) => shapesOfKey(model, key));
    });
    if (found.length > 0 || forms.length === 0) return found;
    const known = models.flatMap(({ fields }) => Object.keys(fields));
    const isTop = models.some(({ extraKeys }) => extraKeys === "ignored");
    if (isTop && this.project.config.get("own-keys").value?.includes(key)) return [];
    // A plugin's harness has keys that we cannot know.
    const isOpen = this.project.customHarnesses.size > 0 && forms.some((form) => "untagged" in form);
    if (isOpen && !closest(key, known)) return [];
    if (models.length > 0) {
      const advice = isTop ? " If your team reads it, list it under own-keys." : "";
      complain(`No release has a key ${quoted(key)} here, so this is always null.${didYouMean(key, known) || advice}`);
    } else if (forms.some(({ kind }) => kind === "list"))
      complain(`A list has no key ${quoted(key)}, so this is always null. For its items, write [] before the dot.`);
    else complain(`A single value has no key ${quoted(key)}, so this is always null.`);
    return [];
  }

  private typesOf({ branches, aliases = {}, retired = {}, untagged }: UnionShape): Shape {
    const custom = untagged ? [...this.project.customHarnesses.keys()] : [];
    return oneOf(...[branches, aliases, retired].flatMap(Object.keys), ...custom);
  }

  /** Checks the texts that a value is compared with, where it can only be one of some choices. */
  private checkChoices(shapes: Shapes, compared: Expression | undefined): void {
    const choices = shapes.flatMap(formsOf).map((form) => (form.kind === "scalar" ? form.options : undefined));
    if (choices.length === 0 || !choices.every(isDefined)) return;
    const known = choices.flat();
    for (const node of compared?.type === "MultiSelectList" ? compared.children : [compared]) {
      if (node?.type !== "Literal") continue;
      for (const value of [node.value].flat()) {
        if (typeof value !== "string" || value === "" || known.includes(value)) continue;
        this.complain(
          node.span,
          `No release takes ${quoted(value)} here, so nothing equals it.${didYouMean(value, known)}`,
        );
      }
    }
  }

  private complain(within: Span, message: string): void {
    this.faults.push(faultWithin(this.condition, within, message));
  }
}

/** The ways in which a value of this shape can be written. */
function formsOf(shape: Shape): Shapes {
  if (shape.kind === "either") return [shape.main, shape.short].flatMap(formsOf);
  return shape.kind === "dictionary" && shape.afterMerge ? formsOf(shape.afterMerge) : [shape];
}

function itemsOf(shapes: Shapes): Shapes {
  return shapes
    .flatMap(formsOf)
    .flatMap((form) => (form.kind === "list" ? form.item : form.kind === "any" ? form : []));
}

function modelsIn(form: Shape): ModelShape[] {
  return form.kind === "union" ? Object.values(form.branches) : form.kind === "model" ? [form] : [];
}

/** In any release, and under either of its spellings. */
function shapesOfKey({ fields, retired = {} }: ModelShape, key: string): Shapes {
  if (Object.hasOwn(retired, key)) return [anything];
  return Object.entries(fields).flatMap(([name, history]) =>
    [history].flat().flatMap(({ aliases, shape }) => (name === key || aliases?.includes(key) ? shape : [])),
  );
}
