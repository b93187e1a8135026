import { unique } from "../../base/collections.ts";
import { attempt } from "../../base/errors.ts";
import { type CharacterNode, isCharacterNode, matchesCharacter } from "./characters.ts";
import { codePointsOf, Matcher } from "./matcher.ts";
import { allNodes, type Branch, branchesOf, type Regex, type RegexNode } from "./tree.ts";

const MAX_EXAMPLES = 8;
const MAX_LENGTH = 500;
/** Plenty for a sound pattern on a line of text. */
const MAX_STEPS = 50_000;

/** Python's `re.search`. Undefined where the search takes too long. */
export function isFoundIn(text: string, { branches }: Regex, maxSteps = MAX_STEPS): boolean | undefined {
  return attempt(() => new Matcher(codePointsOf(text), maxSteps).search(branches, 0, false) !== undefined);
}

/**
 * Short texts of the kind that a pattern is written for: the first takes each first alternative, the second each second.
 * A lookaround or a backreference may keep one from matching, so try them.
 */
export function examplesOf({ branches }: Regex): string[] {
  const choices = allNodes(branches).reduce((most, node) => Math.max(most, choicesAt(node)), branches.length);
  const examples = Array.from({ length: Math.min(choices, MAX_EXAMPLES) }, (_, turn) => oneOf(branches, turn));
  return unique(examples).filter(({ length }) => length < MAX_LENGTH);
}

function choicesAt(node: RegexNode): number {
  return node.kind === "set" && !node.negated ? node.items.length : branchesOf(node).length;
}

function oneOf(branches: readonly Branch[], turn: number): string {
  const texts = (branches[turn % branches.length] ?? []).map((node) => textOf(node, turn));
  return texts.join("").slice(0, MAX_LENGTH);
}

function textOf(node: RegexNode, turn: number): string {
  if (isCharacterNode(node)) return characterFor(node, turn);
  if (node.kind === "group") return node.type.startsWith("not-") ? "" : oneOf(node.branches, turn);
  if (node.kind !== "repeat") return "";
  const { body, min, max } = node;
  // A gap such as `.*` stands for other words.
  const isGap = min <= 3 && max >= 3 && isCharacterNode(body) && accepts(body, " ") && accepts(body, "x");
  return isGap ? " x " : textOf(body, turn).repeat(Math.min(min, MAX_LENGTH));
}

function characterFor(node: CharacterNode, turn: number): string {
  if (node.kind === "literal") return String.fromCodePoint(node.code);
  const item = node.kind === "set" && !node.negated ? node.items[turn % node.items.length] : undefined;
  if (item?.kind === "range") return String.fromCodePoint(item.from);
  return [..."x1 -"].find((character) => accepts(node, character)) ?? "";
}

function accepts(node: CharacterNode, character: string): boolean {
  return matchesCharacter(node, character.charCodeAt(0));
}
