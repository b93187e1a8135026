import type { Word, WordPart } from "unbash";
import { memoized } from "../base/collections.ts";
import type { Span } from "../base/text.ts";
import { asCall, type Call, isTest, operandsOf, type ShellScript } from "./shell.ts";
import { grepOf } from "./shell-grep.ts";
import { PYTHON_VARIABLE, variableOf, variablesSetBy } from "./shell-variables.ts";

/**
 * - `read`: it is run or read.
 * - `argument`: it goes to a program that we do not know.
 * - `mention`: it is part of a longer text, or the start of a glob.
 * - `optional`: it is written, removed or tested for, so it need not exist.
 */
export type PathUse = "read" | "argument" | "mention" | "optional";

/** A path that starts with a variable. */
export interface VariablePath {
  readonly variable: string;
  /** What follows the variable: empty, or starting with a slash. */
  readonly rest: string;
  readonly use: PathUse;
  readonly span: Span;
}

const SCRIPT = /\.(?:py|sh|bash|[cm]?[jt]s|rb|pl|ps1|cmd|bat)$/;
const INTERPRETER = /^(?:python[\d.]*|node|ruby|perl|(?:ba|da)?sh)$/;
const DIRNAME = /^\$\( *dirname +("?)\$(?:(\w+)|\{(\w+)\})\1 *\)$/;
const READS = /^(?:\.|source|cd|cat|cmp|diff|head|tail|wc|[ef]?grep|jq|pytest|(?:ba|da)?sh)$/;
const COPIES = /^(?:cp|mv|ln|install|rsync)$/;
const NEEDS_NO_FILE = /^(?:mkdir|touch|rm|rmdir|tee|mktemp|ls|stat|git|tar|zip)$/;
const PRINTS = /^(?:echo|printf)$/;
const OUTPUT_OPTION = /^-[oOdt]$|out|dest|target|save|write|report|result|log|cache|junit|exclude|ignore|temp\b|tmp/i;

/** The paths under variables that a POSIX command names, other than variables that it sets itself. */
export const variablePaths = memoized((command: ShellScript): VariablePath[] => {
  if (!command.text.includes("$")) return [];
  const paths = command.all.flatMap((script) => [
    ...[...usesOfWords(script)].flatMap(([word, use]) => pathsIn(word, use, script)),
    ...scriptsAfterCd(script),
  ]);
  const own = paths.length > 0 ? variablesSetBy(command) : undefined;
  return paths.filter(({ variable }) => !own?.has(variable));
});

/** `os.path.join(os.environ["ROOT"], "a", "b.py")`: how a suite names a script for both sh and cmd.exe. */
export function pythonPaths(text: string): VariablePath[] {
  if (!text.includes("os.environ[")) return [];
  const joined = String.raw`os\.path\.join\(\s*${PYTHON_VARIABLE}((?:\s*,\s*\\?["'][\w.-][\w./-]*\\?["'])+)\s*\)`;
  return pathsMatching(text, new RegExp(joined, "g"), (names) => names.replace(/["'\\\s]/g, "").replaceAll(",", "/"));
}

/** `%ROOT%\a\b.py`, under cmd.exe. */
export function cmdPaths(text: string): VariablePath[] {
  return pathsMatching(text, /%(\w+)%((?:[\\/][\w.-]+)+)(?=$|[\s"&|])/g, (rest) => rest.replaceAll("\\", "/"));
}

/** With no tree to go by, only a script is taken to be an input. */
function pathsMatching(text: string, pattern: RegExp, toRest: (written: string) => string): VariablePath[] {
  return [...text.matchAll(pattern)].map(({ 0: whole, 1: variable = "", 2: written = "", index }) => {
    const rest = toRest(written);
    const span = { start: index, end: index + whole.length };
    return { variable, rest, use: SCRIPT.test(rest) ? "read" : "mention", span };
  });
}

/** `cd $ROOT && python3 check.py`. Only the very next step counts, since any other may run what an earlier one made. */
function scriptsAfterCd(script: ShellScript): VariablePath[] {
  return script.nodes.flatMap((node) => {
    if (node.type !== "AndOr" || node.operators[0] !== "&&") return [];
    const [first, second] = node.commands;
    const [cd, next] = [asCall(first), asCall(second?.type === "Pipeline" ? second.commands[0] : second)];
    if (cd?.program !== "cd" || !cd.args[0] || !next) return [];
    const [folder] = pathsIn(cd.args[0], "read", script);
    const word = INTERPRETER.test(next.program)
      ? next.args[0]
      : next.node.name?.value.startsWith("./") && next.node.name;
    if (folder?.use !== "read" || !word || !/^[\w.][\w./-]*$/.test(word.value) || !SCRIPT.test(word.value)) return [];
    const rest = `${folder.rest.replace(/\/$/, "")}/${word.value.replace(/^\.\//, "")}`;
    return [{ ...folder, rest, span: script.span(word) }];
  });
}

function usesOfWords({ nodes, calls, inner }: ShellScript): Map<Word, PathUse> {
  const uses = new Map<Word, PathUse>();
  for (const node of nodes) {
    if (node.type === "Redirect" && node.target) uses.set(node.target, node.operator === "<" ? "read" : "optional");
    else if (node.type === "Assignment" && node.value.type === "Word") uses.set(node.value, "mention");
    else if (node.type === "TestUnary") uses.set(node.operand, "optional");
    else if (node.type === "For") for (const word of node.wordlist ?? []) uses.set(word, "mention");
  }
  for (const call of calls) {
    if (call.node.name) uses.set(call.node.name, "read");
    if (PRINTS.test(call.program) || inner.has(call.node)) continue;
    const target = COPIES.test(call.program) ? operandsOf(call).at(-1) : undefined;
    for (const [index, word] of call.args.entries())
      uses.set(word, word === target ? "optional" : useOfArgument(call, word.value, call.args[index - 1]?.value ?? ""));
    for (const pattern of grepOf(call)?.patterns ?? []) uses.delete(pattern);
  }
  return uses;
}

function useOfArgument(call: Call, value: string, previous: string): PathUse {
  const option = value.startsWith("-") ? value.replace(/=.*/s, "") : previous.startsWith("-") ? previous : "";
  if (isTest(call) || NEEDS_NO_FILE.test(call.program) || OUTPUT_OPTION.test(option)) return "optional";
  const isInput =
    SCRIPT.test(value) || (!value.startsWith("-") && (READS.test(call.program) || COPIES.test(call.program)));
  return isInput ? "read" : "argument";
}

function pathsIn(word: Word, use: PathUse, script: ShellScript): VariablePath[] {
  if (!word.text.includes("$")) return [];
  const parts = (word.parts ?? []).flatMap((part): readonly WordPart[] =>
    part.type === "DoubleQuoted" ? part.parts : [part],
  );
  const paths: VariablePath[] = [];
  for (const [index, part] of parts.entries()) {
    const parentOf = part.type === "CommandExpansion" ? DIRNAME.exec(part.text) : undefined;
    const variable = parentOf ? (parentOf[2] ?? parentOf[3]) : variableOf(part);
    const before = index === 0 ? "" : textOf(parts[index - 1]);
    if (!variable || before === undefined || /[^\s'"=(:,@]/.test(before.slice(-1))) continue;
    let [after, next] = ["", index + 1];
    for (; textOf(parts[next]) !== undefined; next++) after += textOf(parts[next]);
    const isOwnWord = index === 0 || (index === 1 && /^[\w-]*[=@]$/.test(before));
    // After a colon comes the next folder of a search path, or the name of one test.
    const cut = after.search(isOwnWord ? /:/ : /[\s'"),;:]/);
    const isOpen = cut < 0 && next < parts.length;
    const rest = cut >= 0 ? after.slice(0, cut) : isOpen ? after.slice(0, after.lastIndexOf("/") + 1) : after;
    if (!rest.startsWith("/") && (isOpen || rest !== "")) continue;
    const isWhole = isOwnWord && !isOpen;
    const end = cut < 0 ? word.end : Math.min(word.end, part.end + rest.length);
    const span = script.span(isWhole && index === 0 ? word : { pos: part.pos, end });
    paths.push({
      variable,
      rest: parentOf ? `/..${rest}` : rest,
      use: isWhole || use === "optional" ? use : "mention",
      span,
    });
  }
  return paths;
}

function textOf(part: WordPart | undefined): string | undefined {
  return part?.type === "Literal" || part?.type === "SingleQuoted" ? part.value : undefined;
}
