import type { Span } from "../../base/text.ts";
import { ExpressionError } from "./tree.ts";

export interface Token extends Span {
  /** `stray` is a character that starts no token. */
  readonly kind: "name" | "number" | "quoted" | "raw" | "json" | "variable" | "symbol" | "stray";
  readonly text: string;
}

/** Far above real use. */
const MAX_LENGTH = 2000;
const KINDS = ["name", "number", "quoted", "raw", "json", "variable", "symbol", "stray"] as const;
const TOKEN =
  /([A-Za-z_]\w*)|(-?\d+(?:\.\d+)?)|("(?:\\.|[^"\\])*")|('(?:\\.|[^'\\])*')|(`(?:\\.|[^`\\])*`)|(\$[a-z]+)|(\[[?\]]|\|\||&&|[<>=!]=|[.*[\],:@(){}|&<>!])|([^ \t\r\n])/gsu;

/** The tokens of Python's `jmespath`, and `$name`. */
export function tokenize(expression: string): Token[] {
  if (expression.length > MAX_LENGTH) {
    const message = `it is longer than task-lint's limit of ${MAX_LENGTH} characters`;
    throw new ExpressionError(message, { start: 0, end: expression.length }, "too-large");
  }
  return [...expression.matchAll(TOKEN)].map((match) => {
    const { 0: text, index: start } = match;
    // Only the group that matched holds the text.
    const kind = KINDS[match.indexOf(text, 1) - 1] ?? "stray";
    return { kind, text, start, end: start + text.length };
  });
}

/** The name or the value that a token spells. */
export function valueOfToken(token: Token): unknown {
  const { kind, text } = token;
  const inner = text.slice(1, -1);
  if (kind === "raw") return inner.replaceAll("\\'", "'");
  if (kind !== "quoted" && kind !== "json") return text;
  const json = inner.replaceAll("\\`", "`");
  // Between backticks, what is no JSON counts as a text.
  for (const spelling of kind === "quoted" ? [text] : [json, `"${json.trimStart()}"`]) {
    try {
      return JSON.parse(spelling);
    } catch {}
  }
  throw new ExpressionError(`${text} is not valid JSON`, token);
}
