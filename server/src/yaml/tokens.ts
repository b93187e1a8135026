import { CST, Lexer, Parser } from "yaml";
import { LIMITS } from "../base/limits.ts";
import type { Span } from "../base/text.ts";
import { SyntaxFault } from "./fault.ts";

/** The private members of `yaml`'s lexer that we lean on. The version is pinned exactly, and tests cover each use. */
interface LexerInternals {
  indentNext: number;
  lex(source: string): Generator<string>;
  parseQuotedScalar(): Generator<string, string>;
  parseFlowCollection(): Generator<string, string>;
}

/** PyYAML lets quoted and flow text continue at any indentation, and authors rely on it. */
class LenientLexer extends (Lexer as unknown as new () => LexerInternals) {
  override parseQuotedScalar(): Generator<string, string> {
    return this.atAnyIndent(super.parseQuotedScalar());
  }

  override parseFlowCollection(): Generator<string, string> {
    return this.atAnyIndent(super.parseFlowCollection());
  }

  private *atAnyIndent(scan: Generator<string, string>): Generator<string, string> {
    const indent = this.indentNext;
    this.indentNext = 0;
    const next = yield* scan;
    this.indentNext = indent;
    return next;
  }
}

export const TAB_MESSAGE = "YAML allows no tab here. Use spaces.";

export function readTokens(text: string): { tokens: CST.Token[]; comments: Span[] } {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  const comments: Span[] = [];
  let inScalar = false;
  for (const lexeme of new LenientLexer().lex(text)) {
    const start = parser.offset;
    if (!inScalar) {
      const first = lexeme[0];
      if (first === "#") comments.push({ start, end: start + lexeme.length });
      else if ((first === " " || first === "\t") && lexeme.includes("\t")) {
        throw new SyntaxFault(start + lexeme.indexOf("\t"), TAB_MESSAGE);
      }
    }
    inScalar = lexeme === CST.SCALAR;
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length > LIMITS.nesting + 2) {
      throw new SyntaxFault(start, `Values are nested deeper than task-lint's limit of ${LIMITS.nesting}.`, "limit");
    }
  }
  tokens.push(...parser.end());
  return { tokens, comments };
}
