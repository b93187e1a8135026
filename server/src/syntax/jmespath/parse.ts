// A Pratt parser that accepts what Python's `jmespath` does. No package gives the place of each name, which findings need.
import { LIMITS } from "../../base/limits.ts";
import { countOf, didYouMean, listOf } from "../../base/words.ts";
import { type Builtin, FUNCTIONS, POLICY_FUNCTIONS } from "./functions.ts";
import { type Token, tokenize, valueOfToken } from "./tokens.ts";
import { type Comparator, type Expression, ExpressionError } from "./tree.ts";

const COMPARATORS: Readonly<Record<string, Comparator>> = {
  "==": "EQ",
  "!=": "NE",
  ">": "GT",
  ">=": "GTE",
  "<": "LT",
  "<=": "LTE",
};
const BINARY = { "|": "Pipe", "||": "OrExpression", "&&": "AndExpression" } as const;

/** How tightly each symbol binds what stands before it. Any other token ends an expression. */
// biome-ignore format: from the loosest to the tightest
const POWER = {
  "|": 1, "||": 2, "&&": 3, "==": 5, "!=": 5, ">": 5, ">=": 5, "<": 5, "<=": 5,
  "[]": 9, "*": 20, "[?": 21, ".": 40, "!": 45, "{": 50, "[": 55, "(": 60,
} as const;
/** A symbol that binds less tightly than this ends a projection. */
const PROJECTION_ENDS = 10;
const IDENTITY: Expression = { type: "Identity" };

/** Accepts what Python's `jmespath` can evaluate. With `variables` it is a policy's: it has those, and `matches()`. */
export function parseExpression(text: string, variables: readonly string[] = []): Expression | ExpressionError {
  try {
    const tokens = tokenize(text);
    for (const token of tokens) checkToken(token, variables);
    return new Parser(tokens, variables.length > 0 ? POLICY_FUNCTIONS : FUNCTIONS).whole();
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

class Parser {
  private position = 0;
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private readonly functions: ReadonlyMap<string, Builtin>,
  ) {}

  whole(): Expression {
    const tree = this.expression(0);
    if (this.next) throw misplaced(this.next);
    return tree;
  }

  /** Reads on for as long as the symbols bind more tightly than `power`. */
  private expression(power: number): Expression {
    if (++this.depth > LIMITS.nesting) {
      const whole = { start: 0, end: this.tokens.at(-1)?.end ?? 0 };
      throw new ExpressionError(`it nests past task-lint's limit of ${LIMITS.nesting}`, whole, "too-large");
    }
    let left = this.opening(this.take());
    while (powerOf(this.next) > power) left = this.continuation(left, this.take());
    this.depth--;
    return left;
  }

  private opening(token: Token): Expression {
    const { kind, text } = token;
    if (kind === "name" || kind === "quoted")
      return { type: "Field", name: String(valueOfToken(token)), isQuoted: kind === "quoted", span: token };
    if (kind === "raw" || kind === "json") return { type: "Literal", value: valueOfToken(token), span: token };
    if (kind === "variable") return { type: "Variable", name: text.slice(1) };
    switch (text) {
      case "@":
        return IDENTITY;
      case "*":
        return { type: "ValueProjection", children: [IDENTITY, this.projected(POWER["*"])] };
      case "!":
        return { type: "NotExpression", children: [this.expression(POWER["!"])] };
      case "&":
        return { type: "ExpressionReference", children: [this.expression(0)] };
      case "(":
        return this.closedBy(")", this.expression(0));
      case "{":
        return this.hash();
      case "[":
        return this.startsIndex() || (this.next?.text === "*" && this.tokens[this.position + 1]?.text === "]")
          ? this.continuation(IDENTITY, token)
          : this.list();
      case "[]":
      case "[?":
        return this.continuation(IDENTITY, token);
      default:
        throw misplaced(token);
    }
  }

  private continuation(left: Expression, token: Token): Expression {
    const { text } = token;
    const comparator = COMPARATORS[text];
    if (comparator) return { type: "Comparator", name: comparator, children: [left, this.expression(powerOf(token))] };
    switch (text) {
      case "|":
      case "||":
      case "&&":
        return { type: BINARY[text], children: [left, this.expression(POWER[text])] };
      case ".":
        return this.skip("*")
          ? { type: "ValueProjection", children: [left, this.projected(POWER["."])] }
          : { type: "Subexpression", children: [left, this.afterDot(POWER["."])] };
      case "[]":
        return { type: "Projection", children: [{ type: "Flatten", children: [left] }, this.projected(POWER["[]"])] };
      case "[?": {
        const condition = this.closedBy("]", this.expression(0));
        return { type: "FilterProjection", children: [left, this.projected(POWER["[?"]), condition] };
      }
      case "[":
        return this.indexed(left);
      case "(":
        return this.call(left, token);
      default:
        throw misplaced(token);
    }
  }

  /** What a projection takes from each item. */
  private projected(power: number): Expression {
    if (powerOf(this.next) < PROJECTION_ENDS) return IDENTITY;
    if (this.next?.text === "[" || this.next?.text === "[?") return this.expression(power);
    this.expect(".");
    return this.afterDot(power);
  }

  private afterDot(power: number): Expression {
    if (this.skip("[")) return this.list();
    if (this.skip("{")) return this.hash();
    if (!isKey(this.next) && this.next?.text !== "*") throw misplaced(this.take());
    return this.expression(power);
  }

  /** After `[`: an index, a slice or `*`. */
  private indexed(left: Expression): Expression {
    let list = left;
    if (this.startsIndex()) {
      const bounds: (number | null)[] = [this.number()];
      while (bounds.length < 3 && this.skip(":")) {
        bounds.push(null);
        // Of several numbers after a colon, Python takes the last.
        while (this.next?.kind === "number") bounds[bounds.length - 1] = this.number();
      }
      const [index = null, stop = null, step = null] = this.closedBy("]", bounds);
      if (bounds.length === 1)
        return { type: "IndexExpression", children: [left, { type: "Index", value: index ?? 0 }] };
      list = { type: "IndexExpression", children: [left, { type: "Slice", bounds: [index, stop, step] }] };
    } else this.closedBy("]", this.expect("*"));
    return { type: "Projection", children: [list, this.projected(POWER["*"])] };
  }

  private startsIndex(): boolean {
    return this.next?.kind === "number" || this.next?.text === ":";
  }

  private number(): number | null {
    if (this.next?.kind !== "number") return null;
    const token = this.take();
    if (token.text.includes(".")) throw misplaced(token);
    return Number(token.text);
  }

  private list(): Expression {
    const children = [this.expression(0)];
    while (this.skip(",")) children.push(this.expression(0));
    return this.closedBy("]", { type: "MultiSelectList", children });
  }

  private hash(): Expression {
    const keys: string[] = [];
    const children: Expression[] = [];
    // Python does without the commas here, as between a function's arguments.
    do {
      const key = this.take();
      if (!isKey(key)) throw misplaced(key);
      keys.push(String(valueOfToken(key)));
      this.expect(":");
      children.push(this.expression(0));
    } while (this.skip(",") || !this.skip("}"));
    return { type: "MultiSelectHash", keys, children };
  }

  private call(callee: Expression, parenthesis: Token): Expression {
    if (callee.type !== "Field" || callee.isQuoted)
      throw new ExpressionError("only a function's name can stand before (", parenthesis);
    const children: Expression[] = [];
    while (!this.skip(")")) {
      children.push(this.expression(0));
      this.skip(",");
    }
    const { name, span } = callee;
    const known = this.functions.get(name);
    if (!known) {
      const hint = didYouMean(name, this.functions.keys()).replace(/^ D(.*)/, " (d$1)");
      throw new ExpressionError(`there is no function ${name}()${hint}`, span);
    }
    const { length } = known.takes;
    if (known.isVariadic ? children.length < length : children.length !== length) {
      const wanted = `${known.isVariadic ? "at least " : ""}${countOf(length, "argument")}`;
      throw new ExpressionError(`${name}() takes ${wanted}, and is given ${children.length}`, span);
    }
    return { type: "Function", name, span, children };
  }

  private get next(): Token | undefined {
    return this.tokens[this.position];
  }

  private take(): Token {
    const token = this.tokens[this.position++];
    if (token) return token;
    const last = this.tokens.at(-1);
    throw new ExpressionError(last ? "it ends too early" : "it is empty", last ?? { start: 0, end: 0 });
  }

  private skip(symbol: string): boolean {
    const isThere = this.next?.text === symbol;
    if (isThere) this.position++;
    return isThere;
  }

  private expect(symbol: string): void {
    if (!this.skip(symbol)) throw misplaced(this.take());
  }

  private closedBy<T>(symbol: string, content: T): T {
    this.expect(symbol);
    return content;
  }
}

function powerOf(token: Token | undefined): number {
  return token?.kind === "symbol" ? (POWER[token.text as keyof typeof POWER] ?? 0) : 0;
}

function isKey(token: Token | undefined): boolean {
  return token?.kind === "name" || token?.kind === "quoted";
}

function misplaced(token: Token): ExpressionError {
  return new ExpressionError(`${token.text} cannot stand here`, token);
}
