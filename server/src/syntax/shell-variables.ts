import type { SyntaxNode } from "unbash";
import type { Span } from "../base/text.ts";
import { isTest, type ShellScript } from "./shell.ts";

export interface VariableUse {
  readonly name: string;
  readonly span: Span;
}

/** `os.environ["NAME"]` in inline Python. It fails where the variable is unset, which `os.environ.get` does not. */
export const PYTHON_VARIABLE = String.raw`\bos\.environ\[\\?["'](\w+)\\?["']\]`;

/** The variable whose very value a node stands for. One with a fallback, or with a part cut off, is none. */
export function variableOf(node: SyntaxNode): string | undefined {
  if (node.type === "SimpleExpansion") return node.text.slice(1);
  if (node.type !== "ParameterExpansion" || node.prefix || node.index) return undefined;
  return !node.operation || node.operation.operator.endsWith("?") ? node.parameter : undefined;
}

/** The variables that a command gives a value of its own. `A=$A` only hands on what is there. */
export function variablesSetBy(command: ShellScript): Set<string> {
  const names = new Set<string>();
  for (const { nodes, calls } of command.all) {
    for (const node of nodes) {
      if (node.type === "Assignment" && node.text.replace(/["{}]/g, "") !== `${node.name}=$${node.name}`)
        names.add(node.name);
      else if (node.type === "For") names.add(node.name.value);
      else if (node.type === "ParameterExpansion" && node.operation?.operator.endsWith("=")) names.add(node.parameter);
    }
    for (const { program, args } of calls)
      if (program === "read" || program === "env") for (const { value } of args) names.add(value.replace(/=.*/s, ""));
  }
  return names;
}

/** The uses of variables that the command expects from its environment: it neither sets them nor asks if they are set. */
export function neededVariables(command: ShellScript): VariableUse[] {
  const known = variablesSetBy(command);
  const uses: VariableUse[] = [];
  for (const script of command.all) {
    for (const { args } of script.calls.filter(isTest))
      for (const [index, { value }] of args.entries()) {
        const operand = args[index + 1]?.value ?? "";
        // `[ -d "$ROOT" ]` asks too, but `[ -d "$ROOT/data" ]` needs it.
        const asks = /^-[nz]$/.test(value) || (/^-[def]$/.test(value) && /^\$\{?\w+\}?$/.test(operand));
        if (asks) known.add(operand.match(/\w+/)?.[0] ?? "");
      }
    for (const node of script.nodes) {
      const name = variableOf(node);
      if (name) uses.push({ name, span: script.span(node) });
    }
  }
  return [...uses, ...variablesMatching(command.text, PYTHON_VARIABLE)].filter(({ name }) => !known.has(name));
}

/** The uses of `%NAME%`, as cmd.exe writes a variable. */
export function cmdVariables(text: string): VariableUse[] {
  return variablesMatching(text, "%([A-Z][A-Z0-9_]+)%");
}

/** The first group of `pattern` is the name. */
export function variablesMatching(text: string, pattern: string): VariableUse[] {
  return [...text.matchAll(new RegExp(pattern, "g"))].map(({ 0: whole, 1: name = "", index }) => ({
    name,
    span: { start: index, end: index + whole.length },
  }));
}
