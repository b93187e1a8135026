import { basename } from "pathe";
import { dirname } from "../../../base/absolute-path.ts";
import { MAKEFILE } from "../../../project/pin.ts";
import type { Shell } from "../flow/shell.ts";
import { splitOutside, unknown, wordsIn } from "../flow/text.ts";
import { MakeVariables, stemOf } from "./make-variables.ts";
import { assignmentsIn, firstFile, type Runner, takeOption } from "./runner.ts";

const ASSIGNMENT = /^((?:export +|override +)*)([\w.-]+)\s*([:?+!]*)=\s*(.*)/s;
const CONDITION = /^(else\b\s*)?(?:if(n?)(eq|def)\b\s*(.*))?/;
const LINES_A_STEP = 10;

interface Rule {
  readonly targets: readonly string[];
  /** What follows the colon: prerequisites, or an assignment for these targets. */
  readonly rest: string;
  readonly recipe: string[];
}

export const makefiles: Runner = {
  owns: (file) => MAKEFILE.test(basename(file)) || file.endsWith(".mk"),
  calledAs: () => /\b(?:g?make|MAKE)\b|\.mk\b/,

  start(file, shell) {
    const make = new Make(file, shell.child({ cwd: dirname(file) }), new Map());
    make.build(shell.walk.chooseStart(make.targets)?.replace("%", unknown("stem")) ?? "");
  },

  follow(program, given, shell) {
    if (!/^g?make$/.test(program)) return;
    const args = [...given];
    const inside = shell.child({ cwd: shell.pathOf(takeOption(args, /^(?:-C|--directory)$/) ?? ".") ?? shell.cwd });
    const named = takeOption(args, /^(?:-f|--file)$/);
    const file = named ? inside.pathOf(named) : firstFile(["GNUmakefile", "makefile", "Makefile"], [inside.cwd], shell);
    if (!file) return;
    const make = new Make(file, inside, assignmentsIn(args));
    const targets = args.filter((arg) => !/^-|=|^\d+$/.test(arg));
    for (const target of targets.length > 0 ? targets : make.targets.slice(0, 1))
      make.build(shell.walk.withFacts(target));
  },
};

/** One call of GNU make. */
class Make {
  private readonly rules: Rule[] = [];
  private readonly variables: MakeVariables;
  private readonly built = new Set<string>();

  constructor(
    private readonly file: string,
    private readonly shell: Shell,
    fromCommandLine: ReadonlyMap<string, string>,
  ) {
    this.variables = new MakeVariables(file, shell, fromCommandLine);
    this.read(file);
  }

  get targets(): string[] {
    return this.rules.flatMap(({ targets }) => targets).filter((target) => !target.startsWith("."));
  }

  build(target: string, inherited = this.variables): void {
    if (this.built.has(target)) return;
    this.built.add(target);
    this.shell.walk.step();
    const own = this.rules.filter(({ targets }) => targets.includes(target));
    const [pattern] = own.some(({ recipe }) => recipe.length > 0) ? [] : this.patternRulesFor(target);
    const rules = pattern ? [...own, pattern.rule] : own;
    const variables = inherited.with({ "@": target, "*": pattern?.stem ?? target });
    const others = rules.filter(({ rest }) => !assign(rest, variables));
    for (const { rest } of others)
      for (const each of wordsIn(variables.expand(rest))) this.build(each.replace("%", pattern?.stem ?? ""), variables);
    const lines = others
      .flatMap(({ recipe }) => recipe)
      .map((line) => variables.expand(line).replace(/^[\s@+-]+/gm, ""));
    const isOneShell = this.rules.some(({ targets }) => targets.includes(".ONESHELL"));
    const site = { file: this.file, name: target };
    for (const script of isOneShell ? [lines.join("\n")] : lines)
      variables.exportedTo(this.shell.child({ site })).runText(script);
  }

  private patternRulesFor(target: string): { rule: Rule; stem: string }[] {
    return this.rules.flatMap((rule) =>
      rule.targets.flatMap((pattern) => {
        const stem = stemOf(target, pattern);
        return stem === undefined ? [] : [{ rule, stem }];
      }),
    );
  }

  private read(file: string): void {
    // A `define` becomes an assignment, and a continued line one line.
    const lines = this.shell.repository
      .read(file)
      .replace(/\\\n\s*/g, " ")
      .replace(/^define +(\S+).*\n([\s\S]*?)\nendef\b/gm, (_, name, body) => `${name} = ${body.replaceAll("\n", "\r")}`)
      .split("\n");
    this.shell.walk.step(lines.length / LINES_A_STEP);
    /** For each open conditional: whether this branch is taken, none was yet, or none will be any more. */
    const conditions: ("taken" | "waiting" | "done")[] = [];
    const isActive = (): boolean => conditions.every((state) => state === "taken");
    for (const written of lines) {
      const line = written.replace(/#.*/, "").replaceAll("\r", "\n").trim();
      const [directive, isElse, negated, kind, operands = ""] = CONDITION.exec(line) ?? [];
      if (written.startsWith("\t") && this.rules.length > 0) {
        if (isActive()) this.rules.at(-1)?.recipe.push(written);
      } else if (line === "endif") conditions.pop();
      else if (directive) {
        if ((isElse && conditions.pop() !== "waiting") || !isActive()) conditions.push("done");
        else conditions.push(!kind || this.holds(kind, operands) !== Boolean(negated) ? "taken" : "waiting");
      } else if (isActive()) this.statement(line);
    }
  }

  private holds(kind: string, operands: string): boolean {
    const sides = operands.startsWith("(") ? splitOutside(operands.slice(1, -1), ",") : operands.split(/["']\s+["']/);
    const [left = "", right = ""] = (kind === "def" ? [`$(${operands})`] : sides).map((side) =>
      this.variables.expand(side.replace(/^["']|["']$/g, "")),
    );
    return this.shell.walk.equals(left, right) === (kind === "eq");
  }

  private statement(line: string): void {
    if (assign(line, this.variables)) return;
    const [keyword, ...names] = wordsIn(line);
    // In `targets: pattern: prerequisites`, the pattern is what matters.
    const [targets = "", ...rest] = splitOutside(line.replace(/^[^:]*:(?=[^:=;]*%[^:=;]*:(?!=))/, ""), ":");
    if (keyword === "export") this.variables.export(names);
    else if (/^[-s]?include$/.test(keyword ?? ""))
      for (const name of wordsIn(this.variables.expand(names.join(" ")))) {
        const file = this.shell.pathOf(name);
        // Files such as .env hold secrets, and no launch.
        if (file && makefiles.owns(file)) this.read(file);
      }
    else if (rest.length > 0) {
      const [after = "", ...recipe] = splitOutside(rest.join(":").replace(/^:/, ""), ";");
      this.rules.push({
        targets: wordsIn(this.variables.expand(targets)),
        rest: after,
        recipe: [recipe.join(";")].filter(Boolean),
      });
    }
  }
}

/** False if the line is no assignment. */
function assign(line: string, variables: MakeVariables): boolean {
  const [, modifiers = "", name, operator = "", value = ""] = ASSIGNMENT.exec(line) ?? [];
  if (name) variables.assign(name, operator, value);
  if (name && modifiers.includes("export")) variables.export([name]);
  return name !== undefined;
}
