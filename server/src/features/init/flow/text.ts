// Text of which parts may not be known. Such parts are marked with private-use characters, which pass through a shell
// parser as plain letters.

/** A value that comes from outside, such as a secret or a program's output, by the name that it goes by. */
export const UNKNOWN_PART = /\uE000\w*\uE001/g;
/** Variables that are defined by each other can double in size at each step. */
const MAX_LENGTH = 20_000;
const SHIELD = 0xe100;

export function unknown(name: string): string {
  return `\uE000${name.slice(0, 200).replace(/\W/g, "_")}\uE001`;
}

export function isKnown(text: string): boolean {
  return !text.includes("\uE000");
}

export function knownPart(text: string): string {
  return text.replace(UNKNOWN_PART, "");
}

export function isWhollyUnknown(text: string): boolean {
  return text !== "" && knownPart(text) === "";
}

export function bounded(text: string): string {
  return text.length > MAX_LENGTH ? unknown("too long") : text;
}

/** Keeps the shell from reading a space or a quote in the name of the folder into which the repository was cloned. */
export function shielded(path: string): string {
  return path.replace(/[ -,;-@[-^`{-~]/g, (character) => String.fromCharCode(SHIELD + character.charCodeAt(0)));
}

export function unshielded(text: string): string {
  return text.replace(/[\uE100-\uE17F]/g, (character) => String.fromCharCode(character.charCodeAt(0) - SHIELD));
}

export function wordsIn(text: string): string[] {
  return text.split(/\s+/).filter(Boolean);
}

/** Splits where `separator` stands outside brackets, and outside any of `quotes`. The parts are trimmed. */
export function splitOutside(text: string, separator: string, quotes = ""): string[] {
  const parts: string[] = [];
  let [start, depth, quote] = [0, 0, ""];
  for (let index = 0; index < text.length; index++) {
    const character = text.charAt(index);
    if (quote) quote = character === quote ? "" : quote;
    else if (depth === 0 && index >= start && text.startsWith(separator, index)) {
      parts.push(text.slice(start, index));
      start = index + separator.length;
    } else if (quotes.includes(character)) quote = character;
    else depth += Number("([{".includes(character)) - Number(")]}".includes(character));
  }
  return [...parts, text.slice(start)].map((part) => part.trim());
}
