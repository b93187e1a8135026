import { type Command, forEachChild, type ParsedScript, parse, type SyntaxNode, type Word } from "unbash";
import { memoizedLately } from "../base/collections.ts";
import type { Span } from "../base/text.ts";

/** Linux refuses a longer argument, so no longer command ever reaches a shell. */
const MAX_LENGTH = 2 ** 17;
/** Each substitution is parsed anew, so deep ones cost their length many times over. */
const MAX_PARSED = 2 * MAX_LENGTH;
const SHELL = /^(?:ba|da|z|k)?sh$/;

/** A simple command. */
export interface Call {
  readonly node: Command;
  /** Without its folder. */
  readonly program: string;
  readonly args: readonly Word[];
}

/** A command's tree, walked once. */
export class ShellScript {
  readonly root: ParsedScript;
  /** Every node, each before those inside it. */
  readonly nodes: SyntaxNode[] = [];
  readonly calls: Call[] = [];
  /** The texts that it hands to `bash -c` and its kin, by the call that does so. */
  readonly inner = new Map<Command, ShellScript>();
  /** False after a syntax error, where the tree is a guess, and where it is too large to walk. */
  readonly isSound: boolean = true;

  constructor(
    readonly text: string,
    /** The shell that reads it, with its options. */
    readonly shell: readonly string[] = ["sh"],
    private readonly offset = 0,
  ) {
    this.root = parse(text.length > MAX_LENGTH ? "" : text);
    let parsed = 0;
    for (const pending: SyntaxNode[] = [this.root]; pending.length > 0; ) {
      const node = pending.pop() as SyntaxNode;
      // The positions in a backtick script with escapes are those of another text.
      if (node.type === "Script" && node.source !== undefined) continue;
      this.nodes.push(node);
      if (node.type === "Script") {
        parsed += node.end - node.pos;
        this.isSound = !node.errors?.length && parsed <= MAX_PARSED;
        if (!this.isSound) break;
      }
      if (node.type === "Command") this.addCall(callOf(node));
      const children: SyntaxNode[] = [];
      forEachChild(node, (child) => children.push(child));
      for (const child of children.reverse()) pending.push(child);
    }
  }

  /** This script, and all those inside it. */
  get all(): ShellScript[] {
    return [this, ...[...this.inner.values()].flatMap((script) => script.all)];
  }

  /** Where a node stands in the outermost command. */
  span({ pos, end }: { readonly pos: number; readonly end: number }): Span {
    return { start: this.offset + pos, end: this.offset + end };
  }

  private addCall(call: Call): void {
    this.calls.push(call);
    const words = [call.program, ...call.args.map(({ value }) => value)];
    const start = words.findIndex((word) => SHELL.test(baseName(word)));
    const option = start < 0 ? -1 : words.findIndex((word, index) => index > start && /^-[a-z]{0,8}c$/.test(word));
    const { text = "", pos = 0 } = call.args[option] ?? {};
    // Only a text without escapes lines up with the command, character for character.
    if (!/^(?:'[^']*'|"[^"\\]*")$/.test(text)) return;
    const shell = words.slice(start, option + 1).map(baseName);
    this.inner.set(call.node, new ShellScript(text.slice(1, -1), shell, this.offset + pos + 1));
  }
}

/** The tasks of a folder mostly run the same few commands. */
export const shellScriptOf = memoizedLately((text) => new ShellScript(text));

export function callOf(node: Command): Call {
  return { node, program: baseName(node.name?.value ?? ""), args: node.args.filter((arg) => arg.type === "Word") };
}

/** The call that a node is, if it is a lone simple command. */
export function asCall(node: SyntaxNode | undefined): Call | undefined {
  return node?.type === "Command" ? callOf(node) : undefined;
}

export function isTest(call: Call | undefined): boolean {
  return call?.program === "test" || call?.program === "[";
}

/** The arguments that are no options. */
export function operandsOf({ args }: Call): Word[] {
  return args.filter(({ value }) => !value.startsWith("-"));
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
