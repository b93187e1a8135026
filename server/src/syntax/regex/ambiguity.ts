import { type CharacterNode, isCharacterNode, matchesCharacter } from "./characters.ts";
import { Matcher, TooManySteps } from "./matcher.ts";
import { type Branch, branchesOf, isLookaround, type RegexNode } from "./tree.ts";

// A repeat takes exponential time if some text can be matched in two ways, and what follows then fails. The body
// becomes a position automaton, and two copies of it are walked in step. What is not modelled is a dead end, so the
// search can miss a case but never invents one.

export interface Blowup {
  readonly repeat: RegexNode;
  /** Each copy of this text doubles the time. */
  readonly text: string;
}

/** Work is counted over the whole pattern, so that none can be slow to check. */
const MAX_STEPS = 100_000;
const MAX_COPIES = 8;
/** A longer text that is only split differently between rounds seldom recurs often enough to matter. */
const MAX_SPLIT_TEXT = 2;
const COMMON_CODES = [..."a0 \n_-A"].map((character) => character.charCodeAt(0));

export function findBlowup(branches: readonly Branch[]): Blowup | undefined {
  try {
    return new Search().in(branches, () => []);
  } catch (error) {
    if (error instanceof TooManySteps || error instanceof RangeError) return undefined;
    throw error;
  }
}

interface Position {
  /** It matches what any of these does. */
  readonly nodes: readonly CharacterNode[];
  /** One that is listed twice can be reached in two ways. */
  readonly next: Position[];
  readonly id: number;
}

interface Fragment {
  readonly first: readonly Position[];
  readonly last: readonly Position[];
  readonly canBeEmpty: boolean;
}

const EMPTY: Fragment = { first: [], last: [], canBeEmpty: true };
const DEAD_END: Fragment = { ...EMPTY, canBeEmpty: false };

class Search {
  private steps = 0;

  in(branches: readonly Branch[], after: () => Branch): Blowup | undefined {
    for (const branch of branches) {
      for (const [index, node] of branch.entries()) {
        if (isCharacterNode(node.kind === "repeat" ? node.body : node)) continue;
        const rest = (): Branch => [...branch.slice(index + 1), ...after()];
        const again: Branch = node.kind === "repeat" && node.max > 1 ? [{ ...node, min: 0 }] : [];
        const afterInner = (): Branch => (isFinal(node) ? [] : [...again, ...rest()]);
        const found = this.at(node, rest) ?? this.in(branchesOf(node), afterInner);
        if (found) return found;
      }
    }
    return undefined;
  }

  private at(repeat: RegexNode, rest: () => Branch): Blowup | undefined {
    if (repeat.kind !== "repeat" || repeat.max !== Infinity || isFinal(repeat)) return undefined;
    const codes =
      this.ambiguousText(this.fragment(repeat.body), Infinity) ??
      this.ambiguousText(this.looped(this.fragment(repeat.body)), MAX_SPLIT_TEXT);
    if (!codes) return undefined;
    const whole = [[repeat, ...rest()]];
    const fails = (ending: number[]): boolean => {
      const matcher = new Matcher([...codes, ...codes, ...codes, ...ending], MAX_STEPS - this.steps);
      const isFound = matcher.matchesAtStart(whole);
      this.spend(matcher.steps + (whole[0]?.length ?? 0));
      return !isFound;
    };
    return [[], [0], [10, 0]].some(fails) ? { repeat, text: String.fromCodePoint(...codes) } : undefined;
  }

  /** The shortest text that leads through the fragment along two different paths. */
  private ambiguousText({ first, last }: Fragment, maxLength: number): number[] | undefined {
    const ends = new Set(last);
    const seen = new Set<string>();
    const queue = [{ left: first, right: first, hasParted: false, text: [] as number[] }];
    for (const state of queue) {
      if (state.text.length >= maxLength) break;
      this.spend(state.left.length * state.right.length + state.text.length);
      for (const [i, left] of state.left.entries()) {
        for (const [j, right] of state.right.entries()) {
          const hasParted = state.hasParted || i !== j;
          const key = `${left.id} ${right.id} ${hasParted}`;
          const code = seen.has(key) ? undefined : this.sharedCode(left, right);
          seen.add(key);
          if (code === undefined) continue;
          const text = [...state.text, code];
          if (hasParted && ends.has(left) && ends.has(right)) return text;
          queue.push({ left: left.next, right: right.next, hasParted, text });
        }
      }
    }
    return undefined;
  }

  private sharedCode(left: Position, right: Position): number | undefined {
    const listed = [...left.nodes, ...right.nodes].flatMap(listedCodes);
    this.spend(listed.length ** 2);
    return [...listed, ...COMMON_CODES].find((code) =>
      [left, right].every(({ nodes }) => nodes.some((node) => matchesCharacter(node, code))),
    );
  }

  private fragment(node: RegexNode): Fragment {
    this.spend(1);
    if (isCharacterNode(node)) return this.position([node]);
    if (isFinal(node)) return DEAD_END;
    if (node.kind === "group") return this.choice(node.branches);
    if (node.kind !== "repeat" || node.min > MAX_COPIES) return DEAD_END;
    const copies = Array.from({ length: node.min }, () => this.fragment(node.body));
    if (node.max > node.min) {
      const extra = this.fragment(node.body);
      copies.push({ ...(node.max === Infinity ? this.looped(extra) : extra), canBeEmpty: true });
    }
    return this.sequence(copies);
  }

  private choice(branches: readonly Branch[]): Fragment {
    const [[...model] = [], ...others] = branches;
    const tails = branches.flatMap((branch) => alternativesOf(branch.at(-1)));
    const head = model.slice(0, -1);
    // Python turns branches that differ only in a last, listed character into one set.
    if (others.length > 0 && tails.every(isListable) && others.every((other) => isSameText(other.slice(0, -1), head)))
      return this.sequence([...head.map((node) => this.fragment(node)), this.position(tails)]);
    const parts = branches.map((branch) => this.sequence(branch.map((node) => this.fragment(node))));
    return {
      first: parts.flatMap(({ first }) => first),
      last: parts.flatMap(({ last }) => last),
      canBeEmpty: parts.some(({ canBeEmpty }) => canBeEmpty),
    };
  }

  private sequence(parts: readonly Fragment[]): Fragment {
    return parts.reduce((before, part) => {
      this.link(before, part);
      return {
        first: before.canBeEmpty ? [...before.first, ...part.first] : before.first,
        last: part.canBeEmpty ? [...before.last, ...part.last] : part.last,
        canBeEmpty: before.canBeEmpty && part.canBeEmpty,
      };
    }, EMPTY);
  }

  private looped(fragment: Fragment): Fragment {
    this.link(fragment, fragment);
    return fragment;
  }

  private link({ last }: Fragment, { first }: Fragment): void {
    this.spend((last.length + 1) * (first.length + 1));
    for (const position of last) position.next.push(...first);
  }

  private position(nodes: readonly CharacterNode[]): Fragment {
    const only = [{ nodes, next: [], id: this.spend(1) }];
    return { first: only, last: only, canBeEmpty: false };
  }

  private spend(steps: number): number {
    this.steps += steps;
    if (this.steps > MAX_STEPS) throw new TooManySteps();
    return this.steps;
  }
}

/** Once it has matched, Python does not go back into it. */
function isFinal(node: RegexNode): boolean {
  if (node.kind === "repeat") return node.mode === "possessive";
  return isLookaround(node) || (node.kind === "group" && node.type === "atomic");
}

/** Python drops the brackets of a plain group. */
function alternativesOf(node: RegexNode | undefined): (RegexNode | undefined)[] {
  const isPlain = node?.kind === "group" && node.type === "plain" && node.branches.every(({ length }) => length === 1);
  return isPlain ? node.branches.flatMap(([only]) => alternativesOf(only)) : [node];
}

function isListable(node: RegexNode | undefined): node is CharacterNode {
  return node?.kind === "literal" || node?.kind === "category" || (node?.kind === "set" && !node.negated);
}

function isSameText(left: Branch, right: Branch): boolean {
  const spell = (branch: Branch): string =>
    JSON.stringify(branch, (key, value) => (key === "start" || key === "end" ? undefined : value));
  return (
    left.length === right.length &&
    left.every(isCharacterNode) &&
    right.every(isCharacterNode) &&
    spell(left) === spell(right)
  );
}

function listedCodes(node: CharacterNode): number[] {
  if (node.kind === "literal") return [node.code];
  return node.kind === "set" ? node.items.flatMap((item) => (item.kind === "range" ? [item.from] : [])) : [];
}
