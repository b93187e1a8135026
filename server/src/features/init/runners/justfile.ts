import { basename } from "pathe";
import { dirname, foldersAbove } from "../../../base/absolute-path.ts";
import { cached } from "../../../base/collections.ts";
import { dedent } from "../../../base/text.ts";
import { JUSTFILE } from "../../../project/pin.ts";
import type { Shell } from "../flow/shell.ts";
import { bounded, shielded, splitOutside, unknown } from "../flow/text.ts";
import { assignmentsIn, firstFile, type Runner, takeOption } from "./runner.ts";

const QUOTES = "\"'`";
const ASSIGNMENT = /^(export +|set +)?([\w-]+) *:= *(.*)/gm;
/** Its attributes, its name, the rest of its first line, and its indented lines. */
const RECIPE = /^((?:\[.*\n)*)@?([\w-]+)(?![\w-])(?![\w -]*:=)(.*:.*)((?:\n+[ \t].*)*)/gm;

type Scope = ReadonlyMap<string, string>;

export const justfiles: Runner = {
  owns: (file) => JUSTFILE.test(basename(file)) || file.endsWith(".just"),
  calledAs: () => /\bjust\b/,

  start(file, shell) {
    const just = new Just(file, shell, new Map());
    just.run(shell.walk.chooseStart([...just.recipes.keys()]));
  },

  follow(program, given, shell) {
    if (program !== "just") return;
    const args = [...given];
    const named = takeOption(args, /^(?:-f|--justfile)$/);
    const folders = [shell.cwd, ...foldersAbove(shell.cwd)];
    const file = named ? shell.pathOf(named) : firstFile(["justfile", "Justfile", ".justfile"], folders, shell);
    const start = args.findIndex((arg) => !/^-|=/.test(arg));
    if (file && start >= 0)
      new Just(file, shell, assignmentsIn(args.slice(0, start))).run(args[start], args.slice(start + 1));
  },
};

/** One call of just. */
class Just {
  readonly recipes = new Map<string, { attributes: string; header: string; body: string }>();
  private readonly written = new Map<string, string>();
  private readonly exported: string[] = [];
  private readonly exportsAll: boolean;
  private readonly shell: Shell;

  constructor(
    private readonly file: string,
    private readonly caller: Shell,
    /** At first those of the command line. */
    private readonly values: Map<string, string>,
  ) {
    const text = caller.repository.read(file).replace(/\\\n\s*/g, " ");
    for (const [, attributes = "", name = "", header = "", body = ""] of text.matchAll(RECIPE))
      this.recipes.set(name, { attributes, header, body });
    for (const [, keyword = "", name = "", value = ""] of text.matchAll(ASSIGNMENT)) {
      this.written.set(name, splitOutside(value, "#", QUOTES)[0] ?? "");
      if (keyword.startsWith("export")) this.exported.push(name);
    }
    this.exportsAll = /^set export\b(?! *:= *false)/m.test(text);
    this.shell = caller.child({ cwd: dirname(file) });
    if (this.written.has("working-directory")) this.shell.cwd = this.folder("working-directory");
  }

  /** Without `args`, they are left to whoever calls the recipe. */
  run(name = "", args?: readonly string[]): void {
    const { walk } = this.shell;
    const recipe = this.recipes.get(name);
    if (!recipe) return;
    walk.step();
    const [signature = "", dependencies = ""] = splitOutside(recipe.header, ":", QUOTES);
    const scope = new Map<string, string>();
    const exported = [...this.exported];
    for (const [index, parameter] of itemsIn(signature).entries()) {
      const [, marks = "", key = "", fallback] = /^([*+$]*)([\w-]+)(?:=(.*))?/.exec(parameter) ?? [];
      const given = /[*+]/.test(marks) ? args?.slice(index).join(" ") || undefined : args?.[index];
      const usual = fallback === undefined ? (marks.includes("*") ? "" : undefined) : this.evaluate(fallback, scope);
      scope.set(key, given ?? (usual === undefined ? unknown(key) : args ? usual : walk.withDefault(key, usual)));
      if (marks.includes("$")) exported.push(key);
    }
    for (const dependency of itemsIn(dependencies.replace(/#.*/, ""))) {
      const [called, ...passed] = itemsIn(dependency.replace(/^\((.*)\)$/, "$1"));
      this.run(
        called,
        passed.map((each) => this.evaluate(each, scope)),
      );
    }
    const folder = /working-directory(?:: *|\()("[^"]*"|'[^']*')/.exec(recipe.attributes)?.[1];
    const cwd = recipe.attributes.includes("no-cd") ? this.caller.cwd : this.folder(folder ?? "'.'");
    const shell = this.shell.child({ cwd, site: { file: this.file, name }, args: args ?? [...scope.values()] });
    for (const key of this.exportsAll ? [...this.written.keys(), ...scope.keys()] : exported)
      shell.variables.set(key, [this.evaluate(key, scope)]);
    const body = dedent(recipe.body).replace(/\{\{(.*?)\}\}/g, (_, text: string) => this.evaluate(text.trim(), scope));
    // Unless it is a script, each line of a recipe has a shell of its own.
    const isScript = body.startsWith("#!") || /\bscript\b/.test(recipe.attributes);
    for (const script of isScript ? [body] : body.split("\n")) shell.child().runText(script.replace(/^[@-]+/, ""));
  }

  private folder(expression: string): string {
    return this.shell.pathOf(this.evaluate(expression, new Map())) ?? this.shell.cwd;
  }

  private evaluate(text: string, scope: Scope): string {
    const { walk } = this.shell;
    walk.step();
    const value = (inner = ""): string => this.evaluate(inner.trim(), scope);
    const [, left, operator, right, then, otherwise] = /^if (.*?)([=!]=)(.*?)\{(.*?)\} *else *(.*)/.exec(text) ?? [];
    if (operator) return value(walk.equals(value(left), value(right)) === (operator === "==") ? then : otherwise);
    for (const [sign, joint] of [
      ["+", ""],
      ["/", "/"],
    ] as const) {
      const parts = splitOutside(text, sign, QUOTES);
      if (parts.length > 1) return bounded(parts.map(value).join(joint));
    }
    const inner = text.slice(1, -1);
    if (/^["']|^$/.test(text)) return inner;
    if (/^[({]/.test(text)) return value(inner);
    if (text.startsWith("`")) return this.shell.outputOf(inner);
    const [, call, operands = ""] = /^(\w+)\((.*)\)$/.exec(text) ?? [];
    const [first = "", second] = call ? splitOutside(operands, ",", QUOTES).map(value) : [];
    if (call?.startsWith("env")) return walk.orElse(this.shell.values(first).join(" "), second ?? "");
    if (/^(?:justfile|source)_dir/.test(call ?? "")) return shielded(dirname(this.file));
    if (call === "quote") return `"${first}"`;
    const written = this.written.get(text);
    if (written === undefined) return scope.get(text) ?? unknown(text);
    return scope.get(text) ?? cached(this.values, text, () => this.evaluate(written, new Map()));
  }
}

function itemsIn(text: string): string[] {
  return splitOutside(text, " ", QUOTES).filter(Boolean);
}
