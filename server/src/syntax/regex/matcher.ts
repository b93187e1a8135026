import { LIMITS } from "../../base/limits.ts";
import { type CharacterNode, inCategory, isCharacterNode, lowerCase, matchesCharacter } from "./characters.ts";
import { type Branch, Flag, type RegexNode } from "./tree.ts";
import { widthOf } from "./width.ts";

/** The match took more steps than it was given. */
export class TooManySteps extends Error {}

/** Start and end of each group, in code points; group 0 is the whole match. */
export type Captures = (readonly [number, number] | undefined)[];

type Continuation = (position: number) => boolean;
type NodeOf<Kind> = RegexNode & { kind: Kind };

/** Matches as Python does. Unlike `RegExp` it counts its steps, so no pattern can hang us. */
export class Matcher {
  private captures: Captures = [];
  steps = 0;

  constructor(
    private readonly text: readonly number[],
    private readonly maxSteps: number = LIMITS.regexSteps,
  ) {}

  matchesAtStart(branches: readonly Branch[]): boolean {
    return this.either(branches, 0, () => true);
  }

  /** The first match at or after `from`. With `mustAdvance`, an empty match at `from` does not count. */
  search(branches: readonly Branch[], from: number, mustAdvance: boolean): Captures | undefined {
    for (let start = from; start <= this.text.length; start++) {
      this.captures = [];
      const isFound = this.either(branches, start, (end) => {
        this.captures[0] = [start, end];
        return !(mustAdvance && end === from);
      });
      if (isFound) return this.captures;
    }
    return undefined;
  }

  private either(branches: readonly Branch[], position: number, next: Continuation): boolean {
    this.step(branches.length);
    return branches.some((branch) => this.sequence(branch, 0, position, next));
  }

  private sequence(branch: Branch, index: number, position: number, next: Continuation): boolean {
    const node = branch[index];
    return node ? this.node(node, position, (end) => this.sequence(branch, index + 1, end, next)) : next(position);
  }

  private node(node: RegexNode, position: number, next: Continuation): boolean {
    if (isCharacterNode(node)) return this.character(node, position) && next(position + 1);
    this.step();
    switch (node.kind) {
      case "anchor":
        return this.isAt(node, position) && next(position);
      case "group":
        return this.group(node, position, next);
      case "repeat":
        return node.mode === "possessive"
          ? this.atomically((done) => this.repeat(node, 0, position, done), next)
          : this.repeat(node, 0, position, next);
      case "conditional":
        return this.sequence(node.branches[this.captures[node.index] ? 0 : 1] ?? [], 0, position, next);
      case "backreference": {
        const span = this.captures[node.index];
        if (!span) return false;
        const codes = this.text.slice(...span);
        this.step(codes.length);
        const isSame = codes.every((code, offset) => {
          const other = this.text[position + offset];
          return other !== undefined && lowerCase(code, node.flags) === lowerCase(other, node.flags);
        });
        return isSame && next(position + codes.length);
      }
    }
  }

  private character(node: CharacterNode, position: number): boolean {
    this.step(node.kind === "set" ? node.items.length : 1);
    const code = this.text[position];
    return code !== undefined && matchesCharacter(node, code);
  }

  private group({ type, index = 0, branches }: NodeOf<"group">, position: number, next: Continuation): boolean {
    if (type === "plain") return this.either(branches, position, next);
    if (type === "atomic") return this.atomically((done) => this.either(branches, position, done), next);
    if (type === "capture") {
      return this.either(branches, position, (end) =>
        this.orUndo(() => {
          this.captures[index] = [position, end];
          return next(end);
        }),
      );
    }
    const start = type.endsWith("behind") ? position - widthOf(branches).min : position;
    return this.orUndo(() => {
      const isFound = start >= 0 && this.either(branches, start, () => true);
      return isFound !== type.startsWith("not") && next(position);
    });
  }

  private repeat(node: NodeOf<"repeat">, count: number, position: number, next: Continuation): boolean {
    if (isCharacterNode(node.body)) return this.repeatCharacter(node, node.body, position, next);
    const again = (): boolean =>
      count < node.max &&
      this.node(node.body, position, (end) =>
        end === position && count >= node.min ? next(end) : this.repeat(node, count + 1, end, next),
      );
    if (count < node.min) return again();
    return node.mode === "lazy" ? next(position) || again() : again() || next(position);
  }

  /** A loop, so that `.*` over a long prompt needs no deep stack. */
  private repeatCharacter(node: NodeOf<"repeat">, body: CharacterNode, start: number, next: Continuation): boolean {
    let count = 0;
    for (; ; count++) {
      if (node.mode === "lazy" && count >= node.min && next(start + count)) return true;
      if (count >= node.max || !this.character(body, start + count)) break;
    }
    for (; node.mode !== "lazy" && count >= node.min; count--) if (next(start + count)) return true;
    return false;
  }

  private atomically(match: (done: Continuation) => boolean, next: Continuation): boolean {
    let end = 0;
    const keepEnd = (position: number): boolean => {
      end = position;
      return true;
    };
    return this.orUndo(() => match(keepEnd) && next(end));
  }

  private orUndo(attempt: () => boolean): boolean {
    this.step(this.captures.length);
    const before = [...this.captures];
    if (attempt()) return true;
    this.captures = before;
    return false;
  }

  private isAt({ name, flags }: NodeOf<"anchor">, position: number): boolean {
    const [before, after] = [this.text[position - 1], this.text[position]];
    const isMultiline = (flags & Flag.multiline) !== 0;
    if (name === "A" || name === "^") return before === undefined || (name === "^" && isMultiline && before === 10);
    if (name === "Z" || name === "$") {
      return (
        after === undefined || (name === "$" && after === 10 && (isMultiline || position === this.text.length - 1))
      );
    }
    const [wordBefore, wordAfter] = [before, after].map((code) => code !== undefined && inCategory("w", code, flags));
    return this.text.length > 0 && (wordBefore !== wordAfter) === (name === "b");
  }

  private step(count = 1): void {
    this.steps += count;
    if (this.steps > this.maxSteps) throw new TooManySteps();
  }
}

export function codePointsOf(text: string): number[] {
  return [...text].map((character) => character.codePointAt(0) ?? 0);
}
