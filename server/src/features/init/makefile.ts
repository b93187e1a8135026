import { dirname } from "../../base/absolute-path.ts";
import { isKnown, MAX_VALUE_LENGTH, NAMES_PROGRAM, type Script, UNKNOWN } from "./script.ts";

const ASSIGNMENT = /^(?:export +|override +)*(\w+) *([:?+!]*)= *(.*)/;
/** The innermost `$(...)` or `${...}`. */
const REFERENCE = /\$\(([^()]*)\)|\$\{([^{}]*)\}/g;
/** Stand-ins for the shell's own `$`, `(` and `)`, which make must not read again. */
const [DOLLAR, OPEN, CLOSE] = ["\uE000", "\uE001", "\uE002"];

/** Each recipe line that names coder-eval, with make's variables filled in. */
export function makefileScripts(file: string, text: string): Script[] {
  const lines = text.replace(/\\\r?\n\s*/g, " ").split(/\r?\n/);
  const make = new Make(lines.filter((line) => !line.startsWith("\t")));
  const folder = dirname(file);
  const exports = lines.flatMap((line) => /^export +(\w+)/.exec(line)?.[1] ?? []);
  const preamble = exports.map((name) => `${name}="${make.toShell(`$(${name})`)}"\n`).join("");
  return lines
    .filter((line) => line.startsWith("\t"))
    .map((line) => make.toShell(line.replace(/^[\s@+-]+/, "")))
    .filter((command) => NAMES_PROGRAM.test(command))
    .map((command) => ({ text: preamble + command, file, folders: [folder], variables: { CURDIR: folder } }));
}

class Make {
  private readonly written = new Map<string, string>();
  private readonly expanded = new Map([["CURDIR", hide("${CURDIR}")]]);

  constructor(lines: readonly string[]) {
    for (const line of lines) {
      const [, name, operator, value = ""] = ASSIGNMENT.exec(line.replace(/#.*/, "").trim()) ?? [];
      if (!name || (operator === "?" && this.written.has(name))) continue;
      // A second assignment is mostly under a condition.
      this.written.set(name, this.written.has(name) || operator === "+" || operator === "!" ? hide(UNKNOWN) : value);
    }
  }

  toShell(text: string): string {
    return this.expand(text).replaceAll(DOLLAR, "$").replaceAll(OPEN, "(").replaceAll(CLOSE, ")");
  }

  private expand(written: string): string {
    let text = written.replaceAll("$$", DOLLAR).replace(/\$[*@<^]/g, () => hide(UNKNOWN));
    for (let before = ""; text !== before && text.length <= MAX_VALUE_LENGTH; ) {
      before = text;
      text = text.replace(REFERENCE, (_, round: string | undefined, curly: string) => this.evaluate(round ?? curly));
    }
    return text.length > MAX_VALUE_LENGTH ? hide(UNKNOWN) : text;
  }

  private evaluate(reference: string): string {
    const [, name, argument = ""] = /^([a-z-]+) +(.*)/.exec(reference) ?? [];
    if (name === undefined) return this.variable(reference);
    if (name === "shell") return hide(`$(${argument})`);
    if (name === "wildcard" || name === "sort" || name === "strip") return argument;
    if (name === "abspath" || name === "realpath") return hide(`$(cd ${argument} && pwd)`);
    const fallback = name === "or" ? argument.split(",").find((each) => isKnown(each.replaceAll(DOLLAR, "$"))) : "";
    return fallback || hide(UNKNOWN);
  }

  private variable(name: string): string {
    const value = this.written.get(name);
    if (!this.expanded.has(name)) {
      // Set first, for a variable that is defined by itself.
      this.expanded.set(name, hide(UNKNOWN));
      if (value !== undefined) this.expanded.set(name, this.expand(value));
    }
    return this.expanded.get(name) ?? "";
  }
}

function hide(shell: string): string {
  return shell.replaceAll("$", DOLLAR).replaceAll("(", OPEN).replaceAll(")", CLOSE);
}
