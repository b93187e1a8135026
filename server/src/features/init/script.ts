import { isAbsolute } from "pathe";
import { type Assignment, type Command, parse, type SyntaxNode, type Word } from "unbash";
import { absolutePath, dirname } from "../../base/absolute-path.ts";

/** Shell text, with what is known of where it runs. Nothing is ever run. */
export interface Script {
  readonly text: string;
  readonly file: string;
  /** Where it may be started, the likeliest first. */
  readonly folders: readonly [string, ...string[]];
  readonly variables: Readonly<Record<string, string>>;
  readonly isWindows?: boolean;
}

/** One `coder-eval run`. A word that still holds `$` is not known, and `{a,b}` stands for each of several values. */
export interface Invocation {
  readonly args: readonly string[];
  readonly cwd: string;
  readonly variables: ReadonlyMap<string, string>;
}

export const UNKNOWN = "${?}";
export const NAMES_PROGRAM = /coder[-_]eval/;

const PROGRAM = /(?:^|[/\\])coder[-_]eval(?:\.exe|(?:@|==)\S+)?$/;
const VARIABLE = /\$\{(\w+)(?::?[-=]([^}]*))?\}|\$(\w+)/g;
/** Variables that are defined by each other can double in size at each step. */
export const MAX_VALUE_LENGTH = 10_000;

export function isKnown(word: string): boolean {
  return !/[$`]/.test(word);
}

export function anyOf(values: readonly string[]): string {
  return values.length === 1 ? values.join() : `{${values.join(",")}}`;
}

export function invocationsIn(script: Script, cwd: string): Invocation[] {
  const shell = new Shell(cwd, new Map([...Object.entries(script.variables), ["0", script.file]]));
  shell.walk(parse(script.text.replaceAll("\r\n", "\n")));
  return shell.invocations;
}

/** Follows `cd` and assignments through a script, from top to bottom. */
class Shell {
  readonly invocations: Invocation[] = [];

  constructor(
    private cwd: string,
    private readonly variables: Map<string, string>,
  ) {}

  walk(node: SyntaxNode): void {
    const { cwd } = this;
    if (node.type === "For")
      this.variables.set(
        node.name.value,
        node.wordlist ? anyOf(node.wordlist.flatMap((word) => this.words(word))) : UNKNOWN,
      );
    if (node.type === "Command") this.command(node);
    else for (const child of Object.values(node).flat()) if (child?.type && child.type !== "Word") this.walk(child);
    if (node.type === "Subshell") this.cwd = cwd;
  }

  private command({ name, prefix, args }: Command): void {
    for (const part of [...prefix, ...args]) if (part.type === "Assignment") this.assign(part);
    const words = [name, ...args].flatMap((word) => (word?.type === "Word" ? this.words(word) : []));
    const [first, target] = words;
    if (first === "cd" && target && isKnown(target)) this.cwd = absolutePath(this.cwd, target);
    const start = words.findIndex((word, index) => PROGRAM.test(word) && words[index + 1] === "run");
    if (start >= 0 && first !== "echo" && first !== "printf")
      this.invocations.push({ args: words.slice(start + 2), cwd: this.cwd, variables: new Map(this.variables) });
  }

  /** Which of two values a variable has at a later line may depend on a condition. */
  private assign({ name, value, append }: Assignment): void {
    const text = value.type === "Word" && !append ? this.expand(value.value) : UNKNOWN;
    this.variables.set(name, (this.variables.get(name) ?? text) === text ? text : UNKNOWN);
  }

  private words({ text, value }: Word): string[] {
    const expanded = this.expand(value);
    const isSplit = /^\$[^"']*$|^\$\(find .*\)$/.test(text) && !isAbsolute(expanded) && !expanded.includes("$(");
    return isSplit ? expanded.split(/\s+/).filter(Boolean) : [expanded];
  }

  /** Variables, and the usual ways to name a folder or the files in it. */
  private expand(written: string): string {
    const text = written
      .replace(VARIABLE, (_, braced: string | undefined, fallback: string | undefined, bare: string) => {
        const name = braced ?? bare;
        return (name === "PWD" ? this.cwd : this.variables.get(name)) ?? fallback ?? UNKNOWN;
      })
      .replace(/\$\(dirname (?:-- )?"?\$\{BASH_SOURCE\[0\]\}"?\)/g, () => dirname(this.variables.get("0") ?? ""))
      .replace(/\$\(dirname (?:-- )?"?([^"$()]+)"?\)/g, (_, path: string) => dirname(absolutePath(this.cwd, path)))
      .replace(/\$\((?:cd "?([^"$()]+?)"? *(?:&&|;) *)?pwd\)/g, (_, path = ".") => absolutePath(this.cwd, path))
      .replace(/\$\(git rev-parse --show-toplevel\)/g, () => this.variables.get("GITHUB_WORKSPACE") ?? UNKNOWN)
      .replace(/\$\(find ([\w./-]+)(?: -type f| -name ["']?\*\.ya?ml["']?)*(?: \| sort)?\)/g, "$1");
    return text.length > MAX_VALUE_LENGTH ? UNKNOWN : text;
  }
}
