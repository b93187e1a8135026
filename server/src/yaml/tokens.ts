import { CST, Lexer, Parser } from "yaml";
import { LIMITS } from "../base/limits.ts";
import { BOM, type Span } from "../base/text.ts";
import { SyntaxFault } from "./fault.ts";

/** The private members of `yaml`'s lexer and parser that we lean on. The version is pinned exactly, and tests cover each use. */
interface LexerInternals {
  indentNext: number;
  flowLevel: number;
  pos: number;
  buffer: string;
  pushUntil(ends: (character: string) => boolean): Generator<string, number>;
  charAt(ahead: number): string | undefined;
  lex(source: string): Generator<string>;
  parseQuotedScalar(): Generator<string, string>;
  parseFlowCollection(): Generator<string, string>;
}

type ParserInternals = Pick<Parser, "next" | "end" | "stack"> & { offset: number; indent: number; atNewLine: boolean };

/** Where PyYAML is more lenient. Authors rely on quoted and flow text that continues at any indentation. */
class LenientLexer extends (Lexer as unknown as new () => LexerInternals) {
  override parseQuotedScalar(): Generator<string, string> {
    return this.atAnyIndent(() => super.parseQuotedScalar());
  }

  override parseFlowCollection(): Generator<string, string> {
    return this.atAnyIndent(() => super.parseFlowCollection());
  }

  /** The dash of `[cat, -]` is text, so the lexer is not shown the bracket or comma after it. */
  override charAt(ahead: number): string | undefined {
    const character = super.charAt(ahead);
    const followsDash = ahead === 1 && this.flowLevel > 0 && this.buffer[this.pos] === "-";
    return followsDash && character && ",]}".includes(character) ? "-" : character;
  }

  /** A colon ends the name of an anchor or an alias. */
  override pushUntil(ends: (character: string) => boolean): Generator<string, number> {
    const isName = /[&*]/.test(this.buffer.charAt(this.pos));
    return super.pushUntil(isName ? (character) => character === ":" || ends(character) : ends);
  }

  private *atAnyIndent(scan: () => Generator<string, string>): Generator<string, string> {
    const indent = this.indentNext;
    this.indentNext = 0;
    const next = yield* scan();
    this.indentNext = indent;
    return next;
  }
}

export const TAB_MESSAGE = "YAML allows no tab here. Use spaces.";

export function readTokens(text: string): { tokens: CST.Token[]; comments: Span[] } {
  const parser = new Parser() as unknown as ParserInternals;
  const tokens: CST.Token[] = [];
  const comments: Span[] = [];
  let inScalar = false;
  // After a BOM, `yaml` would not count the first line's indentation.
  parser.offset = text.startsWith(BOM) ? 1 : 0;
  for (const lexeme of new LenientLexer().lex(text.slice(parser.offset))) {
    const start = parser.offset;
    if (!inScalar) {
      const first = lexeme[0];
      if (first === "#") comments.push({ start, end: start + lexeme.length });
      else if (first === BOM)
        throw new SyntaxFault(start, "An invisible U+FEFF (BOM) stands here. Delete it.", "value");
      // PyYAML lets a | or > stand on its own line, as far left as its key.
      else if ((first === "|" || first === ">") && parser.atNewLine) parser.indent++;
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
