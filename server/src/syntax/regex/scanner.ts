import { type Category, RegexError } from "./tree.ts";

const CONTROL_ESCAPES: Record<string, number> = { a: 7, f: 12, n: 10, r: 13, t: 9, v: 11 };
const HEX_ESCAPES: Record<string, RegExp> = { x: /[\da-f]{2}/iy, u: /[\da-f]{4}/iy, U: /[\da-f]{8}/iy };

/** Stands for `\N{name}`. We carry no table of Unicode names, so any name passes. */
export const NAMED_CHARACTER = 0xfffd;

/** A cursor in a Python pattern, with the escapes that mean the same inside and outside a set. */
export class Scanner {
  offset = 0;

  constructor(readonly pattern: string) {}

  get atEnd(): boolean {
    return this.offset >= this.pattern.length;
  }

  peek(): string {
    return this.pattern.charAt(this.offset);
  }

  eat(text: string): boolean {
    if (!this.pattern.startsWith(text, this.offset)) return false;
    this.offset += text.length;
    return true;
  }

  /** `sticky` needs the y flag. */
  match(sticky: RegExp): RegExpExecArray | undefined {
    sticky.lastIndex = this.offset;
    const match = sticky.exec(this.pattern) ?? undefined;
    if (match) this.offset = sticky.lastIndex;
    return match;
  }

  nextCode(): number {
    const code = this.pattern.codePointAt(this.offset) ?? 0;
    this.offset += code > 0xffff ? 2 : 1;
    return code;
  }

  error(message: string, start: number, code?: RegexError["code"]): RegexError {
    return new RegexError(
      message,
      { start, end: Math.min(Math.max(this.offset, start + 1), this.pattern.length) },
      code,
    );
  }

  /** After a backslash. */
  category(): Category | undefined {
    return this.match(/[dDsSwW]/y)?.[0] as Category | undefined;
  }

  octal(digits: string, start: number): number {
    const code = Number.parseInt(digits, 8);
    if (code > 0o377) throw this.error(`the octal escape \\${digits} is above \\377`, start);
    return code;
  }

  /** The one character that the escape at `start` stands for; the cursor is after its backslash. */
  escapedCode(start: number): number {
    if (this.atEnd) throw this.error("the pattern ends in a lone backslash", start);
    const code = this.nextCode();
    const letter = String.fromCodePoint(code);
    const hex = HEX_ESCAPES[letter];
    if (hex) {
      const value = Number.parseInt(this.match(hex)?.[0] ?? "", 16);
      if (!(value <= 0x10ffff)) throw this.error(`\\${letter} needs the hex digits of a character`, start);
      return value;
    }
    if (letter === "N" && this.match(/\{[A-Za-z][A-Za-z\d -]+\}/y)) return NAMED_CHARACTER;
    const control = CONTROL_ESCAPES[letter];
    if (control === undefined && /[A-Za-z\d]/.test(letter)) throw this.error(`Python has no escape \\${letter}`, start);
    return control ?? code;
  }
}
