// The variables and functions of GNU make.
import { cached, lookUp } from "../../../base/collections.ts";
import type { Shell } from "../flow/shell.ts";
import { bounded, shielded, splitOutside, unknown, wordsIn } from "../flow/text.ts";

export class MakeVariables {
  /** As written. All are expanded on use, so that a `$(shell)` which no launch needs is never followed. */
  private written = new Map<string, { readonly text: string; readonly isDefault?: boolean }>();
  private readonly expanded = new Map<string, string>();
  private exported: readonly string[] = [];

  constructor(
    private readonly file: string,
    private readonly shell: Shell,
    /** Values that no assignment changes: those of the command line, and make's own. */
    private readonly fixed: ReadonlyMap<string, string>,
  ) {}

  /** A copy, for one target, one round of `foreach` or one `call`. */
  with(values: Readonly<Record<string, string>>): MakeVariables {
    const copy = new MakeVariables(this.file, this.shell, new Map([...this.fixed, ...Object.entries(values)]));
    copy.written = new Map(this.written);
    copy.exported = this.exported;
    return copy;
  }

  assign(name: string, operator: string, value: string): void {
    const before = this.written.get(name)?.text;
    if (operator === "?" && (before !== undefined || this.shell.variables.has(name))) return;
    const text = operator === "+" ? `${before ?? ""} ${value}` : operator === "!" ? `$(shell ${value})` : value;
    const own = bounded(text.replaceAll(`$(${name})`, () => before ?? ""));
    this.written.set(name, { text: own, isDefault: operator === "?" });
    this.expanded.clear();
  }

  export(names: readonly string[]): void {
    this.exported = [...this.exported, ...names];
  }

  exportedTo(shell: Shell): Shell {
    for (const name of [...this.exported, ...this.fixed.keys()]) shell.variables.set(name, [this.valueOf(name)]);
    return shell;
  }

  expand(text: string): string {
    let [result, rest] = ["", text];
    for (let at = rest.indexOf("$"); at >= 0; at = rest.indexOf("$")) {
      this.shell.walk.step();
      const next = rest.charAt(at + 1);
      const end = "({".includes(next) ? closerOf(rest, at + 1) : at + 1;
      const reference = end > at + 1 ? rest.slice(at + 2, end) : next;
      result += rest.slice(0, at) + (next === "$" ? "$" : this.reference(reference));
      rest = rest.slice(end + 1);
    }
    return bounded(result + rest);
  }

  private reference(text: string): string {
    const [, name, operand = ""] = /^([a-z-]+)\s+(.*)/s.exec(text) ?? [];
    const [, variable, from = "", to] = /^(\w+):([^=]*)=(.*)/.exec(text) ?? [];
    if (variable && from.includes("%")) return this.reference(`patsubst ${from},${to},$(${variable})`);
    if (name === undefined) return this.valueOf(this.expand(text));
    const { walk } = this.shell;
    const args = splitOutside(operand, ",");
    const arg = (index: number): string => this.expand(args[index] ?? "");
    const each = (index: number, change: (word: string) => string): string => wordsIn(arg(index)).map(change).join(" ");
    switch (name) {
      case "shell":
        return this.shell.outputOf(this.expand(operand)).replaceAll("\n", " ");
      case "wildcard":
      case "sort":
      case "strip":
        return this.expand(operand).trim();
      case "firstword":
      case "lastword":
        return wordsIn(arg(0)).at(name === "firstword" ? 0 : -1) ?? "";
      case "abspath":
      case "realpath":
        return each(0, (word) => shielded(this.shell.pathOf(word) ?? word));
      case "dir":
        return each(0, (word) => word.slice(0, word.lastIndexOf("/") + 1) || "./");
      case "addprefix":
        return each(1, (word) => arg(0) + word);
      case "patsubst":
        return each(2, (word) => {
          const stem = stemOf(word, arg(0));
          return stem === undefined ? word : arg(1).replace("%", () => stem);
        });
      case "foreach":
        return each(1, (word) => this.with({ [arg(0)]: word }).expand(args.slice(2).join(",")));
      case "call":
        return this.with(Object.fromEntries(args.map((_, index) => [index, arg(index)]))).valueOf(arg(0));
      case "if":
        return arg(walk.equals(arg(0), "") ? 2 : 1);
      case "or":
        return args.map((_, index) => arg(index)).reduceRight((fallback, value) => walk.orElse(value, fallback));
      default:
        return unknown(text);
    }
  }

  private valueOf(name: string): string {
    const { shell } = this;
    return cached(this.expanded, name, () => {
      const written = this.written.get(name);
      const own = { CURDIR: shielded(shell.cwd), MAKEFILE_LIST: shielded(this.file), MAKE: "make" };
      const given = this.fixed.get(name) ?? lookUp(own, name);
      if (given !== undefined || !written) return given ?? shell.values(name).join(" ");
      // Set first, for a variable that is defined by itself.
      this.expanded.set(name, unknown(name));
      const value = this.expand(written.text);
      return written.isDefault ? shell.walk.withDefault(name, value) : value;
    });
  }
}

/** What `%` stands for, if the word fits the pattern. */
export function stemOf(word: string, pattern: string): string | undefined {
  const [before = "", after] = pattern.split("%");
  const fits = after !== undefined && word.startsWith(before) && word.endsWith(after);
  return fits ? word.slice(before.length, word.length - after.length) : undefined;
}

function closerOf(text: string, opener: number): number {
  const pair = text.charAt(opener) === "(" ? "()" : "{}";
  let [index, depth] = [opener, 1];
  while (depth > 0 && ++index < text.length) depth += Number(text[index] === pair[0]) - Number(text[index] === pair[1]);
  return index;
}
