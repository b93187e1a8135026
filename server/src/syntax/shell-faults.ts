import type { SyntaxNode } from "unbash";
import type { Span } from "../base/text.ts";
import { quoted } from "../base/words.ts";
import { type Call, isTest, type ShellScript } from "./shell.ts";

export interface ShellFault {
  readonly span: Span;
  readonly what: string;
}

/** The first thing in a command that no shell can read. */
export function syntaxFaultOf(script: ShellScript): ShellFault | undefined {
  const errors = script.nodes.flatMap((node) => (node.type === "Script" ? (node.errors ?? []) : []));
  // That limit is the parser's own.
  if (errors.some(({ message }) => message.startsWith("maximum"))) return undefined;
  const [error] = errors;
  // Inside "${a:-'}" bash takes the quote as an opening one, and sh does not.
  if (error?.message.startsWith("unterminated") && /\$\{\w+:?[-+=?][^}'"]{0,200}'/.test(script.text)) return undefined;
  if (error) {
    const start = Math.max(0, Math.min(error.pos, script.text.trimEnd().length - 1));
    return { span: { start, end: start + 1 }, what: error.message.replaceAll("\n", "\\n") };
  }
  for (const node of script.nodes) {
    const what = badSubstitution(node) ?? unendedHereDocument(node) ?? strayParenthesis(node, script.text);
    if (what) return { span: script.span(node), what };
  }
  return undefined;
}

/** `${row.x}` is coder-eval's own syntax, and has its own rules. */
function badSubstitution(node: SyntaxNode): string | undefined {
  if (node.type !== "ParameterExpansion" || node.text.startsWith("${row.")) return undefined;
  const isBad = node.operation?.type === "Unknown" || node.parameter === "";
  return isBad ? `${quoted(node.text)} is no variable` : undefined;
}

/** The parser passes over the one in `print(a`, though it starts no function. */
function strayParenthesis(node: SyntaxNode, text: string): string | undefined {
  return node.type === "Command" && node.name && text.charAt(node.name.end) === "("
    ? "unexpected token '('"
    : undefined;
}

/** One that just runs to the end of the command works. */
function unendedHereDocument(node: SyntaxNode): string | undefined {
  if (node.type !== "HereDoc" || node.closing || !node.delimiter) return undefined;
  const { body, delimiter } = node;
  if (body.text.trim() === "")
    return "the here-document has no lines. A folded or plain YAML text joins them, so use |";
  const isMisplaced = body.text.split("\n").some((line) => line.trim() === delimiter.value);
  return isMisplaced
    ? `${delimiter.value} ends the here-document only on a line of its own, without spaces`
    : undefined;
}

const BASH_BUILT_IN = /^(?:source|declare|typeset|let|shopt|pushd|popd|mapfile|readarray|compgen|disown)$/;
const BASH_VARIABLE = /^(?:PIPESTATUS|RANDOM|BASH_SOURCE|BASH_REMATCH)$/;

const BASH_NODES: Partial<Record<SyntaxNode["type"], string>> = {
  TestCommand: "[[ ]]",
  ArithmeticCommand: "(( ))",
  ArithmeticFor: "for (( ))",
  Select: "select",
  Coproc: "coproc",
  HereString: "<<<",
  ProcessSubstitution: "process substitution",
  AnsiCQuoted: "$'...'",
  ArrayValue: "an array",
};

/** What only bash has, in the parts of a command that `sh` reads, in order. */
export function bashismsOf(script: ShellScript): ShellFault[] {
  const isPosix = script.shell[0] === "sh" || script.shell[0] === "dash";
  const own = isPosix
    ? [
        ...script.nodes.flatMap((node) => faultAt(node, bashSyntax(node, script.text), script)),
        ...script.calls.flatMap((call) => bashCall(call, script)),
      ]
    : [];
  return [...own, ...[...script.inner.values()].flatMap(bashismsOf)].sort(
    (left, right) => left.span.start - right.span.start,
  );
}

function faultAt(node: SyntaxNode | undefined, what: string | false | undefined, script: ShellScript): ShellFault[] {
  return node && what ? [{ span: script.span(node), what }] : [];
}

function bashSyntax(node: SyntaxNode, text: string): string | false | undefined {
  switch (node.type) {
    case "Redirect":
      return node.operator.startsWith("&")
        ? node.operator
        : node.operator === ">&" && /^[^\d$-]/.test(node.target?.value ?? "") && ">& with a file";
    case "Pipeline":
      return node.operators.includes("|&") && "|&";
    case "Function":
      return node.name.pos > node.pos && "the word function";
    case "Assignment":
      return node.index ? "an array" : node.append && "+=";
    case "CaseItem":
      return node.terminator !== ";;" && node.terminator;
    case "ParameterExpansion": {
      const isPosix = ["Default", "Remove", "Unknown", undefined].includes(node.operation?.type);
      return (!isPosix || node.index || node.prefix === "!" || BASH_VARIABLE.test(node.parameter)) && quoted(node.text);
    }
    case "SimpleExpansion":
      return BASH_VARIABLE.test(node.text.slice(1)) && node.text;
    // With a colon or a quote it is JSON or a query, and a count such as {1,3} belongs to a regex.
    case "BraceExpansion":
      return !/[:"']|^\{\d*,\d*\}$/.test(node.text) && `the braces of ${quoted(node.text)}`;
    // Where a command starts, !( is a negated subshell to sh.
    case "ExtendedGlob":
      return (node.operator !== "!" || !startsCommand(text, node.pos)) && "an extended glob";
    case "CommandExpansion":
      return /^\$\(\s*<[^<|;&]*\)$/.test(node.text) && "$(<file)";
    default:
      return BASH_NODES[node.type];
  }
}

function startsCommand(text: string, offset: number): boolean {
  return /(?:^|[;&|({\n]|\b(?:if|then|else|elif|do|while|until))\s*$/.test(
    text.slice(Math.max(0, offset - 40), offset),
  );
}

function bashCall(call: Call, script: ShellScript): ShellFault[] {
  const { node, args } = call;
  const name = node.name?.value ?? "";
  const argument = (pattern: RegExp, among = args): SyntaxNode | undefined =>
    among.find(({ value }) => pattern.test(value));
  if (isTest(call)) {
    // As an operand of = it is only a text.
    const operator = args.find(({ text }, index) => text === "==" && index > 0 && !args[index - 1]?.text.endsWith("="));
    return faultAt(operator, "== in a test", script);
  }
  if (name === "set") return faultAt(argument(/^pipefail$/), "pipefail", script);
  if (name === "echo") return faultAt(argument(/^-n?en?$/, args.slice(0, 1)), "echo -e", script);
  if (name === "trap") return faultAt(argument(/^ERR$/), "trap ERR", script);
  if (name === "read") return faultAt(argument(/^-r?[adnNstu]/), "this option of read", script);
  return faultAt(node.name, BASH_BUILT_IN.test(name) && name, script);
}
