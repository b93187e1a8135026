import { behaves } from "../behaviours.ts";
import type { Matrix } from "./matrix.ts";

/** A shell command as a harness's record has it. */
export function recordedCommand(command: string, harness: string, matrix: Matrix): string {
  const { wrapper } = matrix.trait("shell commands", harness);
  return wrapper ? `${wrapper} ${quote(command)}` : command;
}

/**
 * The texts that a `command_pattern` is searched in when an agent runs this command: it matches if any does.
 * coder-eval searches a command of over 2,000 characters in pieces, which this does not follow.
 */
export function searchedTextsOf(command: string, harness: string, matrix: Matrix): string[] {
  const recorded = recordedCommand(command, harness, matrix);
  const unquoted = behaves(matrix.release, "commands-searched-unquoted") ? withoutQuoting(recorded) : undefined;
  return unquoted === undefined || unquoted === recorded ? [recorded] : [recorded, unquoted];
}

/** The ways to write the start of a text, in order of preference, each with what it can hold. */
const QUOTINGS: readonly (readonly [RegExp, (text: string) => string])[] = [
  [/^[\w+\-./:@\]]*/, (text) => text],
  [/^\^?[^'^\\]*/, (text) => `'${text}'`],
  [/^[^`$!^]*/, (text) => `"${text.replace(/["\\]/g, "\\$&")}"`],
];

/** As one word for a shell, the way that Codex writes it: in pieces, each as long as one kind of quoting allows. */
function quote(text: string): string {
  let word = "";
  for (let rest = text; rest !== ""; ) {
    const pieces = QUOTINGS.map(([holds, write]) => ({ piece: holds.exec(rest)?.[0] ?? "", write }));
    const { piece, write } = pieces.reduce((best, each) => (each.piece.length > best.piece.length ? each : best));
    word += write(piece);
    rest = rest.slice(piece.length);
  }
  return word;
}

/** The words of a command, or of the script that it hands to a shell, joined by spaces. Undefined if a quote is open. */
function withoutQuoting(command: string): string | undefined {
  const words = wordsOf(command);
  if (!words?.length) return undefined;
  const end = words.findIndex((word, index) => index > 0 && (/^-[a-z]*c[a-z]*$/i.test(word) || !word.startsWith("-")));
  const script = words[0]?.endsWith("sh") && words[end]?.startsWith("-") ? words.slice(end + 1) : [];
  return (script.length === 0 ? words : script.length === 1 ? wordsOf(script[0] ?? "") : script)?.join(" ");
}

const PIECE = /'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)|([^ \t\r\n'"\\]+)/gs;
const WORD = new RegExp(`(?:${PIECE.source})+`, "gs");

/** Python's `shlex.split`. */
function wordsOf(text: string): string[] | undefined {
  if (/[^ \t\r\n]/.test(text.replace(WORD, ""))) return undefined;
  const unquote = (_: string, single?: string, double?: string, escaped?: string, plain?: string): string =>
    single ?? double?.replace(/\\(["\\])/g, "$1") ?? escaped ?? plain ?? "";
  return (text.match(WORD) ?? []).map((word) => word.replace(PIECE, unquote));
}
