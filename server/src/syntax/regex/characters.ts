import { isPythonSpace } from "../../base/python.ts";
import { type Category, Flag, type RegexNode } from "./tree.ts";

export type CharacterNode = RegexNode & { kind: "literal" | "any" | "category" | "set" };

export function isCharacterNode(node: RegexNode): node is CharacterNode {
  return node.kind === "literal" || node.kind === "any" || node.kind === "category" || node.kind === "set";
}

export function matchesCharacter(node: CharacterNode, code: number): boolean {
  if (node.kind === "any") return code !== 10 || (node.flags & Flag.dotAll) !== 0;
  if (node.kind === "category") return inCategory(node.name, code, node.flags);
  const spellings = caseVariants(code, node.flags);
  if (node.kind === "literal") return spellings.includes(lowerCase(node.code, node.flags));
  const isListed = node.items.some((item) =>
    item.kind === "category"
      ? inCategory(item.name, code, node.flags)
      : spellings.some((spelling) => item.from <= spelling && spelling <= item.to),
  );
  return isListed !== node.negated;
}

export function inCategory(name: Category, code: number, flags: number): boolean {
  const lower = name.toLowerCase();
  return isMember(lower, String.fromCodePoint(code), (flags & Flag.ascii) !== 0) === (name === lower);
}

function isMember(category: string, character: string, isAscii: boolean): boolean {
  if (category === "s") return isAscii ? /[ \t-\r]/.test(character) : isPythonSpace(character);
  // A Unicode class is slow to compile, and few patterns need one.
  if (isAscii || character < "\x80") return (category === "d" ? /\d/ : /\w/).test(character);
  return (category === "d" ? /\p{Nd}/u : /[\p{L}\p{N}_]/u).test(character);
}

/** The character and its other cases. Going up and then down takes `ſ` to `s`, as Python does. */
function caseVariants(code: number, flags: number): number[] {
  if (!ignoresCaseOf(code, flags)) return [code];
  const lower = lowerCase(code, flags);
  const [upper = "", second] = String.fromCodePoint(lower).toUpperCase();
  const upperCode = second ? lower : (upper.codePointAt(0) ?? lower);
  return [code, lower, upperCode, lowerCase(upperCode, flags)];
}

/** The character itself, unless the flags ignore its case. */
export function lowerCase(code: number, flags: number): number {
  return ignoresCaseOf(code, flags) ? (String.fromCodePoint(code).toLowerCase().codePointAt(0) ?? code) : code;
}

function ignoresCaseOf(code: number, flags: number): boolean {
  return (flags & Flag.ignoreCase) !== 0 && (code < 128 || !(flags & Flag.ascii));
}
