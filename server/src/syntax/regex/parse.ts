import { memoized, memoizedLately } from "../../base/collections.ts";
import { LIMITS } from "../../base/limits.ts";
import { NAMED_CHARACTER, Scanner } from "./scanner.ts";
import { type Branch, Flag, type GroupKind, type Regex, RegexError, type RegexNode, type SetItem } from "./tree.ts";
import { widthOf } from "./width.ts";

const INLINE_FLAGS: Record<string, number> = { i: 2, L: 4, m: 8, s: 16, u: 32, x: 64, a: 256 };
const GROUP_OPENERS: [string, GroupKind][] = [
  ["?:", "plain"],
  ["?=", "ahead"],
  ["?!", "not-ahead"],
  ["?<=", "behind"],
  ["?<!", "not-behind"],
  ["?>", "atomic"],
];
const ENCODING_FLAGS = Flag.ascii | Flag.unicode | Flag.locale;
const MAX_REPEAT = 2 ** 32 - 1;

/** Accepts what Python 3.13's `re.compile(pattern, flags)` accepts. */
export function parseRegex(pattern: string, flags = 0): Regex | RegexError {
  return parserWith(flags)(pattern);
}

/** The tasks of a folder share patterns, and most edits leave them alone. */
const parserWith = memoized((flags: number) => memoizedLately((pattern) => parseAnew(pattern, flags)));

function parseAnew(pattern: string, flags: number): Regex | RegexError {
  try {
    return new RegexParser(pattern, flags).regex();
  } catch (error) {
    if (error instanceof RegexError) return error;
    throw error;
  }
}

class RegexParser extends Scanner {
  private groupCount = 0;
  private readonly groupNames = new Map<string, number>();
  private readonly closedGroups = new Map<number, Branch[]>();
  private readonly conditions: RegexNode[] = [];
  /** Inside a lookbehind: the number of groups that were opened before it. */
  private groupsBeforeLookbehind: number | undefined;
  private depth = 0;

  constructor(
    pattern: string,
    private flags: number,
  ) {
    super(pattern);
  }

  regex(): Regex {
    if (this.flags !== (this.flags | 0)) throw this.error("the number is too large", 0, "bad-flags");
    const branches = this.branches();
    if (!this.atEnd) throw this.error("this ) closes no group", this.offset);
    const dangling = this.conditions.find((node) => "index" in node && (node.index ?? 0) > this.groupCount);
    if (dangling) throw new RegexError("the condition names a group that does not exist", dangling);
    if (this.flags & Flag.locale) throw this.error("the LOCALE flag (4) is for bytes only", 0, "bad-flags");
    if (this.flags & Flag.ascii && this.flags & Flag.unicode)
      throw this.error("the ASCII (256) and UNICODE (32) flags clash", 0, "bad-flags");
    return { branches, flags: this.flags, groupCount: this.groupCount, groupNames: this.groupNames };
  }

  private branches(): Branch[] {
    const branches = [this.branch(this.depth === 0)];
    while (this.eat("|")) branches.push(this.branch(false));
    return branches;
  }

  private branch(opensPattern: boolean): Branch {
    const nodes: Branch = [];
    while (!this.atEnd && this.peek() !== "|" && this.peek() !== ")") {
      if (this.flags & Flag.verbose && this.match(/[ \t\n\r\v\f]+|#(?:\\[\s\S]|[^\\\n])*/y)) continue;
      const node = this.repeat(nodes) ?? this.atom(opensPattern && nodes.length === 0);
      if (node) nodes.push(node);
    }
    return nodes;
  }

  private repeat(nodes: Branch): RegexNode | undefined {
    if (!"*+?{".includes(this.peek())) return undefined;
    const start = this.offset;
    const [sign, low, comma, high] = this.match(/[*+?]|\{(?!\})(\d*)(,?)(\d*)\}/y) ?? [];
    if (!sign) return undefined;
    const min = sign === "+" ? 1 : Number(low || 0);
    const max = sign === "?" ? 1 : low !== undefined && !comma ? min : Number(high || Infinity);
    if (min >= MAX_REPEAT || (max >= MAX_REPEAT && high)) throw this.error("the count is too large", start);
    if (max < min) throw this.error("the smaller count comes first", start);
    const body = nodes.pop();
    if (!body || body.kind === "anchor") throw this.error(`${sign} has nothing before it to repeat`, start);
    if (body.kind === "repeat") throw this.error(`${sign} follows another repeat`, start);
    const mode = this.eat("?") ? "lazy" : this.eat("+") ? "possessive" : "greedy";
    return { kind: "repeat", min, max, mode, body, flags: this.flags, start: body.start, end: this.offset };
  }

  private atom(opensPattern: boolean): RegexNode | undefined {
    const { offset: start, flags } = this;
    const character = this.peek();
    const code = this.nextCode();
    switch (character) {
      case "(":
        return this.group(start, opensPattern);
      case "[":
        return this.set(start);
      case "\\":
        return this.escape(start);
      case ".":
        return { kind: "any", flags, start, end: this.offset };
      case "^":
      case "$":
        return { kind: "anchor", name: character, flags, start, end: this.offset };
      default:
        return { kind: "literal", code, flags, start, end: this.offset };
    }
  }

  private escape(start: number): RegexNode {
    const { flags } = this;
    const anchor = this.match(/[AZbB]/y)?.[0] as "A" | "Z" | "b" | "B" | undefined;
    if (anchor) return { kind: "anchor", name: anchor, flags, start, end: this.offset };
    const name = this.category();
    if (name) return { kind: "category", name, flags, start, end: this.offset };
    const octal = this.match(/0[0-7]{0,2}|[0-7]{3}/y)?.[0];
    const group = octal ? undefined : this.match(/\d\d?/y)?.[0];
    if (group) return this.backreference(Number(group), start);
    const code = octal ? this.octal(octal, start) : this.escapedCode(start);
    return { kind: "literal", code, flags, start, end: this.offset };
  }

  private backreference(index: number, start: number): RegexNode {
    const width = widthOf(this.closedGroup(index, start));
    return { kind: "backreference", index, width, flags: this.flags, start, end: this.offset };
  }

  private closedGroup(index: number, start: number): Branch[] {
    const group = this.closedGroups.get(index);
    if (group && index <= (this.groupsBeforeLookbehind ?? Infinity)) return group;
    throw this.error(`no group ${index} is finished before this reference`, start);
  }

  private set(start: number): RegexNode {
    const negated = this.eat("^");
    const items: SetItem[] = [];
    while (items.length === 0 || !this.eat("]")) {
      const first = this.setItem(start);
      if (!this.match(/-(?!\])/y)) {
        items.push(first);
        continue;
      }
      const last = this.setItem(start);
      if (first.kind !== "range" || last.kind !== "range" || (last.to < first.from && first.from !== NAMED_CHARACTER)) {
        throw this.error("this is not a range; put a literal - last in the set", first.start);
      }
      items.push({ ...first, to: last.to, end: last.end });
    }
    return { kind: "set", negated, items, flags: this.flags, start, end: this.offset };
  }

  private setItem(setStart: number): SetItem {
    const start = this.offset;
    if (this.atEnd) throw new RegexError("this [ is never closed", { start: setStart, end: setStart + 1 });
    const isEscape = this.eat("\\");
    const name = isEscape && this.category();
    if (name) return { kind: "category", name, start, end: this.offset };
    const code = isEscape ? this.escapeInSet(start) : this.nextCode();
    return { kind: "range", from: code, to: code, start, end: this.offset };
  }

  private escapeInSet(start: number): number {
    const octal = this.match(/[0-7]{1,3}/y)?.[0];
    return octal ? this.octal(octal, start) : this.eat("b") ? 8 : this.escapedCode(start);
  }

  private group(start: number, opensPattern: boolean): RegexNode | undefined {
    if (this.peek() !== "?") return this.capture(start);
    const opener = GROUP_OPENERS.find(([text]) => this.eat(text));
    if (opener) return opener[1].endsWith("behind") ? this.lookbehind(opener[1], start) : this.body(opener[1], start);
    if (this.match(/\?#(?:\\[\s\S]|[^\\)])*\)/y)) return undefined;
    const defined = this.match(/\?P<([^>]*)>/y)?.[1];
    if (defined !== undefined) return this.capture(start, defined);
    const used = this.match(/\?P=([^)]*)\)/y)?.[1];
    if (used !== undefined) return this.backreference(this.namedGroup(used, start), start);
    const condition = this.match(/\?\(([^)]*)\)/y)?.[1];
    if (condition !== undefined) return this.conditional(condition, start);
    const [found, on = "", off, close] = this.match(/\?([aiLmsux]+|(?=-))(?:-([imsx]+))?([:)])/y) ?? [];
    if (found && !(off && close === ")")) return this.inlineFlags(on, off ?? "", close === ")", start, opensPattern);
    const hint = this.match(/\?<\w+>/y) ? "; a named group is written (?P<name>...)" : "";
    throw this.error(`Python has no such (? group${hint}`, start);
  }

  private inlineFlags(
    on: string,
    off: string,
    isGlobal: boolean,
    start: number,
    opens: boolean,
  ): RegexNode | undefined {
    const [added = 0, removed = 0] = [on, off].map((text) =>
      [...text].reduce((all, c) => all | (INLINE_FLAGS[c] ?? 0), 0),
    );
    if (added & Flag.locale || added & removed || (on.includes("a") && on.includes("u"))) {
      throw this.error("these flags cannot be used together on text", start);
    }
    const outer = this.flags;
    if (isGlobal) {
      if (!opens) throw this.error(`(?${on}) is allowed only at the very start`, start, "late-flags");
      this.flags |= added;
      return undefined;
    }
    this.flags = ((added & ENCODING_FLAGS ? outer & ~ENCODING_FLAGS : outer) | added) & ~removed;
    const node = this.body("plain", start);
    this.flags = outer;
    return node;
  }

  private capture(start: number, name?: string): RegexNode {
    const index = ++this.groupCount;
    if (name !== undefined) {
      if (!/^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(name) || this.groupNames.has(name))
        throw this.error("the group needs a new, plain name", start);
      this.groupNames.set(name, index);
    }
    const node = this.body("capture", start);
    this.closedGroups.set(index, node.branches);
    return { ...node, index };
  }

  private namedGroup(name: string, start: number): number {
    const index = this.groupNames.get(name);
    if (index === undefined) throw this.error(`no group is named ${name}`, start);
    return index;
  }

  private lookbehind(type: GroupKind, start: number): RegexNode {
    const outer = this.groupsBeforeLookbehind;
    this.groupsBeforeLookbehind ??= this.groupCount;
    const node = this.body(type, start);
    this.groupsBeforeLookbehind = outer;
    const { min, max } = widthOf(node.branches);
    if (min !== max) throw this.error("Python needs a lookbehind of one fixed length", start);
    if (min > MAX_REPEAT) throw this.error("the lookbehind is too long", start);
    return node;
  }

  private conditional(condition: string, start: number): RegexNode {
    const index = /^0*[1-9]\d*$/.test(condition) ? Number(condition) : this.namedGroup(condition, start);
    if (this.groupsBeforeLookbehind !== undefined) this.closedGroup(index, start);
    const { branches, flags, end } = this.body("plain", start);
    if (branches.length > 2) throw this.error("a condition takes two branches at most", start);
    const node: RegexNode = {
      kind: "conditional",
      index,
      branches: [branches[0] ?? [], branches[1] ?? []],
      flags,
      start,
      end,
    };
    this.conditions.push(node);
    return node;
  }

  private body(type: GroupKind, start: number): RegexNode & { kind: "group" } {
    if (++this.depth > LIMITS.nesting)
      throw this.error(`groups nest past task-lint's limit of ${LIMITS.nesting}`, start, "too-deep");
    const branches = this.branches();
    this.depth--;
    if (!this.eat(")")) throw new RegexError("this ( is never closed", { start, end: start + 1 });
    return { kind: "group", type, branches, flags: this.flags, start, end: this.offset };
  }
}
