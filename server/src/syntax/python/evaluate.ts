// Works out the Python expressions that paths are built with. Any other has an unknown value.
import { filledIn } from "./placeholders.ts";
import type { PythonNode } from "./tree.ts";
import {
  attributeOf,
  callMethod,
  fieldOf,
  formatted,
  joined,
  type Machine,
  pathOf,
  Stop,
  textOf,
  truthOf,
  type Value,
} from "./values.ts";

export interface Scope {
  readonly machine: Machine;
  read(name: string): Value;
  write(name: string, value: Value): void;
  call(callee: Value, args: readonly Value[], keywords: ReadonlyMap<string, Value>): Value;
  /** Passes over what is not understood, and may have an effect. */
  skip(node: PythonNode): undefined;
  /** Runs what may or may not happen. */
  perhaps(work: () => undefined): undefined;
}

export function evaluate(node: PythonNode | undefined, scope: Scope): Value {
  if (!node) return undefined;
  const { children, text } = node;
  const [first, second, third] = children;
  switch (node.type) {
    case "VariableName":
      return scope.read(text);
    case "String":
    case "FormatString": {
      const value = literalOf(node, scope);
      // Such a path belongs to the machine of the run, of which we know nothing.
      return /^\w*["']+(?:\/(?!\.\.)[^"']|[A-Za-z]:)/.test(text) ? undefined : value;
    }
    case "Number":
      return /^\d+$/.test(text) ? Number(text) : undefined;
    case "Boolean":
      return text === "True";
    case "None":
      return null;
    case "ParenthesizedExpression":
      return evaluate(first, scope);
    case "ArrayExpression":
    case "TupleExpression":
      return itemsOf(children, scope);
    case "ComprehensionExpression":
    case "ArrayComprehensionExpression":
      return comprehension(children, scope) ?? scope.skip(node);
    case "NamedExpression": {
      const value = evaluate(third, scope);
      scope.write(first?.text ?? "", value);
      return value;
    }
    case "ConditionalExpression": {
      const holds = truthOf(evaluate(third, scope));
      return holds === undefined ? scope.skip(node) : evaluate(holds ? first : children[4], scope);
    }
    case "UnaryExpression": {
      const operand = evaluate(second, scope);
      if (first?.text === "-") return typeof operand === "number" ? -operand : undefined;
      return first?.text === "not" ? negated(truthOf(operand)) : undefined;
    }
    case "BinaryExpression":
      return binary(children, scope);
    case "MemberExpression": {
      const owner = evaluate(first, scope);
      if (second?.type === "PropertyName") return attributeOf(owner, second.text);
      const subscript = text.slice(first?.text.length);
      if (subscript.includes(":")) return sliceOf(owner, subscript);
      return itemAt(owner, evaluate(second?.type === "Subscript" ? second.children[0] : second, scope), scope);
    }
    case "CallExpression":
      return call(node, scope);
    default:
      return scope.skip(node);
  }
}

/** The values of a list of expressions, in which `*x` stands for all of x. */
export function itemsOf(nodes: readonly PythonNode[], scope: Scope): Value[] | undefined {
  const groups = nodes.map((node, index): Value => {
    if (node.text === "*") return [];
    return nodes[index - 1]?.text === "*" ? asList(evaluate(node, scope)) : [evaluate(node, scope)];
  });
  return groups.every(Array.isArray) ? groups.flat() : undefined;
}

/** Among other folders, `sys.path` stands for all that it holds. */
function asList(value: Value): Value {
  return fieldOf(value, "name") === "sys.path" ? [value] : value;
}

function literalOf({ type, text, start, children }: PythonNode, scope: Scope): string | undefined {
  const [opening = "", quote = ""] = /^[fFrRuU]*("""|'''|"|')/.exec(text) ?? [];
  if (!opening || text.includes("\\")) return undefined;
  let [value, offset] = ["", opening.length];
  for (const field of type === "FormatString" ? children : []) {
    const inserted = field.children.length === 1 ? textOf(evaluate(field.children[0], scope)) : undefined;
    if (inserted === undefined) return undefined;
    value += text.slice(offset, field.start - start) + inserted;
    offset = field.start - start + field.text.length;
  }
  return filledIn(value + text.slice(offset, -quote.length), scope.machine.variable);
}

/** `[result for name in items if condition]`, with or without the condition. */
function comprehension(
  [result, , name, keyword, source, , condition, more]: readonly PythonNode[],
  scope: Scope,
): Value {
  const items = keyword?.text === "in" && !more ? evaluate(source, scope) : undefined;
  if (!name || !Array.isArray(items)) return undefined;
  const outer = scope.read(name.text);
  const results = items.flatMap((item) => {
    scope.write(name.text, item);
    const holds = !condition || truthOf(evaluate(condition, scope));
    return holds === false ? [] : [holds && evaluate(result, scope)];
  });
  scope.write(name.text, outer);
  return results.length > 0 && results[0] === undefined ? undefined : results;
}

function binary(nodes: readonly PythonNode[], scope: Scope): Value {
  const operator = nodes
    .slice(1, -1)
    .map(({ text }) => text)
    .join(" ");
  const [left, last] = [evaluate(nodes[0], scope), nodes.at(-1)];
  if (operator === "and" || operator === "or") {
    const holds = truthOf(left);
    if (holds === undefined) return scope.perhaps(() => void evaluate(last, scope));
    return holds === (operator === "or") ? left : evaluate(last, scope);
  }
  const right = operator === "+" && last?.type === "String" ? literalOf(last, scope) : evaluate(last, scope);
  if (!operator.endsWith("in")) return operate(left, operator, right);
  const isIn = contains(right, left, scope.machine);
  return operator === "in" ? isIn : negated(isIn);
}

export function operate(left: Value, operator: string, right: Value): Value {
  const areNumbers = typeof left === "number" && typeof right === "number";
  switch (operator) {
    case "+": {
      const [one, other] = [asList(left), asList(right)];
      if (Array.isArray(one) && Array.isArray(other)) return [...one, ...other];
      return typeof left === "string" && typeof right === "string" ? left + right : undefined;
    }
    case "/":
      return pathOf(joined([left, right]));
    case "%":
      return typeof left === "string" ? formatted(left, "%s", Array.isArray(right) ? right : [right]) : undefined;
    case "==":
    case "is":
      return areEqual(left, right);
    case "!=":
    case "is not":
      return negated(areEqual(left, right));
    case ">":
    case "<=":
      return areNumbers ? left > right === (operator === ">") : undefined;
    case "<":
    case ">=":
      return areNumbers ? left < right === (operator === "<") : undefined;
    default:
      return undefined;
  }
}

function contains(holder: Value, item: Value, machine: Machine): boolean | undefined {
  const [name, folder] = [fieldOf(holder, "name"), fieldOf(holder, "listing")];
  // To add a folder a second time changes nothing, so it is taken to be absent.
  if (name === "sys.path") return false;
  if (typeof item !== "string") return undefined;
  const found = name === "os.environ" ? machine.variable(item) : folder && machine.kind(joined([folder, item]) ?? "");
  return found === undefined ? undefined : found !== null;
}

function areEqual(left: Value, right: Value): boolean | undefined {
  const [one, other] = [left, right].map((value) => (typeof value === "object" && value ? textOf(value) : value));
  return one === undefined || other === undefined ? undefined : one === other;
}

function negated(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

function itemAt(owner: Value, key: Value, { machine }: Scope): Value {
  if (Array.isArray(owner) && typeof key === "number") {
    if (key >= owner.length || key < -owner.length) throw new Stop();
    return owner.at(key);
  }
  const name = fieldOf(owner, "name");
  if (key === 0) return name === "sys.argv" ? machine.script : name === "sys.path" ? machine.firstFolder() : undefined;
  return name === "os.environ" && typeof key === "string" ? (machine.variable(key) ?? undefined) : undefined;
}

function sliceOf(owner: Value, subscript: string): Value {
  const [isPlain, start, end] = /^\[(-?\d+)?:(-?\d+)?\]$/.exec(subscript) ?? [];
  return isPlain && Array.isArray(owner) ? owner.slice(Number(start ?? 0), Number(end ?? Infinity)) : undefined;
}

function call(node: PythonNode, scope: Scope): Value {
  const [callee, { children: nodes }] = node.children as [PythonNode, PythonNode];
  const firstKeyword = nodes.findIndex(({ type }) => type === "AssignOp") - 1;
  const isGenerator = nodes[1]?.text === "for";
  const args = isGenerator
    ? [comprehension(nodes, scope) ?? scope.skip(node.children[1] as PythonNode)]
    : (itemsOf(firstKeyword < 0 ? nodes : nodes.slice(0, firstKeyword), scope) ?? [undefined]);
  const keywords = new Map<string, Value>();
  for (const [index, { type }] of nodes.entries())
    if (type === "AssignOp") keywords.set(nodes[index - 1]?.text ?? "", evaluate(nodes[index + 1], scope));
  const [holder, method] = callee.type === "MemberExpression" ? callee.children : [];
  if (!holder || method?.type !== "PropertyName") return scope.call(evaluate(callee, scope), args, keywords);
  const owner = evaluate(holder, scope);
  if (owner === undefined) return scope.skip(node);
  // Any method of a list may change it.
  if (Array.isArray(owner)) scope.write(holder.text, undefined);
  return fieldOf(owner, "name")
    ? scope.call(attributeOf(owner, method.text), args, keywords)
    : callMethod(owner, method.text, args, scope.machine);
}
