import * as jmespath from "jmespath";
import { messageOf } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { countOf, didYouMean, listOf } from "../../base/words.ts";
import { FUNCTIONS } from "./functions.ts";
import { type Token, tokenize, valueOfToken } from "./tokens.ts";
import { type Expression, ExpressionError } from "./tree.ts";

// The package's tree has no offsets, and its lexer differs from Python's. So it is given each name and literal as the
// number of its token. `@` goes as a literal too, since the package misreads `length(@.a)`.

interface PackageNode {
  readonly type: string;
  readonly name?: string;
  readonly value?: unknown;
  readonly children?: readonly unknown[];
}

/** Accepts what Python's `jmespath` can evaluate, and `$name` for each of `variables`. */
export function parseExpression(text: string, variables: readonly string[] = []): Expression | ExpressionError {
  try {
    const tokens = tokenize(text);
    for (const token of tokens) checkToken(token, variables);
    const words = standIns(tokens);
    const tree = compile(words);
    if (typeof tree === "string") throw syntaxError(tree, words, tokens);
    return convert(tree, tokens);
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
}

function checkToken(token: Token, variables: readonly string[]): void {
  const { kind, text } = token;
  if (kind === "variable" && variables.length > 0 && !variables.includes(text.slice(1))) {
    const known = listOf(variables.map((name) => `$${name}`));
    throw new ExpressionError(`there is no variable ${text}, only ${known}`, token);
  }
  if (kind === "stray" && "'\"`".includes(text)) throw new ExpressionError(`this ${text} is never closed`, token);
  if (kind === "stray" || (kind === "variable" && variables.length === 0)) throw misplaced(token);
}

/** What the package is given for each token. It refuses the orders that the package would pass and Python does not. */
function standIns(tokens: readonly Token[]): string[] {
  const open: { isCall: boolean; colons: number }[] = [];
  return tokens.map((token, index) => {
    const { kind, text } = token;
    const [before, around] = [tokens[index - 1], open.at(-1)];
    const followsValue = before !== undefined && endsValue(before);
    if (before?.text === "." && kind !== "name" && kind !== "quoted" && !["*", "[", "{"].includes(text))
      throw misplaced(token);
    // Python does without the commas between a function's arguments.
    const lacksComma = followsValue && (isAtom(token) || text === "&");
    if (lacksComma && !around?.isCall) throw misplaced(token);
    if (around && text === ":" && !followsValue && ++around.colons > 2) throw misplaced(token);
    if (["(", "[", "[?", "{"].includes(text)) open.push({ isCall: text === "(" && followsValue, colons: 0 });
    else if ([")", "]", "}"].includes(text)) open.pop();
    return (lacksComma ? "," : "") + standIn(token, index);
  });
}

function isAtom({ kind, text }: Token): boolean {
  return text === "@" || (kind !== "symbol" && kind !== "number");
}

function endsValue(token: Token): boolean {
  return isAtom(token) || [")", "]", "[]", "}", "*"].includes(token.text);
}

function standIn(token: Token, index: number): string {
  if (!isAtom(token)) return token.text;
  return token.kind === "name" ? `_${index}` : token.kind === "quoted" ? `"_${index}"` : `'_${index}'`;
}

/** The tree, or the package's complaint. */
function compile(words: readonly string[]): PackageNode | string {
  try {
    return (jmespath as unknown as { compile(text: string): PackageNode }).compile(words.join(" "));
  } catch (error) {
    return messageOf(error);
  }
}

/** The faulty token is the last of the shortest start of the expression that draws the same complaint. */
function syntaxError(complaint: string, words: readonly string[], tokens: readonly Token[]): ExpressionError {
  if (complaint.includes("EOF")) return unfinished(tokens);
  let [low, high] = [0, words.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compile(words.slice(0, middle + 1)) === complaint) high = middle;
    else low = middle + 1;
  }
  return misplaced(tokens[low] as Token);
}

function misplaced(token: Token): ExpressionError {
  return new ExpressionError(`${token.text} cannot stand here`, token);
}

function unfinished(tokens: readonly Token[]): ExpressionError {
  const last = tokens.at(-1);
  return new ExpressionError(last ? "it ends too early" : "it is empty", last ?? { start: 0, end: 0 });
}

function convert(node: PackageNode | undefined, tokens: readonly Token[], depth = 0): Expression {
  if (!node) throw unfinished(tokens);
  const whole = { start: 0, end: tokens.at(-1)?.end ?? 0 };
  if (depth > LIMITS.nesting)
    throw new ExpressionError(`it nests past task-lint's limit of ${LIMITS.nesting}`, whole, "too-large");
  const tokenOf = (word: unknown): Token => {
    const token = tokens[Number(String(word).slice(1))];
    if (token) return token;
    throw new ExpressionError("only a function's name can stand before (", whole);
  };
  const parts = (node.children ?? []) as readonly PackageNode[];
  const children = (nodes = parts): Expression[] => nodes.map((child) => convert(child, tokens, depth + 1));
  switch (node.type) {
    case "Field": {
      const token = tokenOf(node.name);
      return { type: "Field", name: String(valueOfToken(token)), isQuoted: token.kind === "quoted", span: token };
    }
    case "Literal": {
      const token = tokenOf(node.value);
      if (token.kind === "variable") return { type: "Variable", name: token.text.slice(1) };
      return token.text === "@" ? { type: "Identity" } : { type: "Literal", value: valueOfToken(token) };
    }
    case "Slice":
      return { type: "Slice", bounds: node.children as (number | null)[] };
    case "Function":
      return call(tokenOf(node.name), children());
    case "MultiSelectHash": {
      const keys = parts.map(({ name }) => String(valueOfToken(tokenOf(name))));
      return { type: "MultiSelectHash", keys, children: children(parts.map(({ value }) => value as PackageNode)) };
    }
    case "MultiSelectList":
      if (parts.length === 0) throw unfinished(tokens);
      return { type: "MultiSelectList", children: children() };
    default:
      return (node.children ? { ...node, children: children() } : node) as Expression;
  }
}

function call(span: Token, children: Expression[]): Expression {
  const name = span.text;
  const known = FUNCTIONS.get(name);
  if (!known) {
    const hint = didYouMean(name, FUNCTIONS.keys()).replace(/^ D(.*)/, " (d$1)");
    throw new ExpressionError(`there is no function ${name}()${hint}`, span);
  }
  const { length } = known.takes;
  if (known.isVariadic ? children.length < length : children.length !== length) {
    const wanted = `${known.isVariadic ? "at least " : ""}${countOf(length, "argument")}`;
    throw new ExpressionError(`${name}() takes ${wanted}, and is given ${children.length}`, span);
  }
  return { type: "Function", name, span, children };
}
