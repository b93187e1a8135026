// The scripts and the inline Python programs that a POSIX command starts.
import type { HereDoc, Word, WordPart } from "unbash";
import { memoized } from "../base/collections.ts";
import type { Span } from "../base/text.ts";
import { placeholderFor } from "./python/placeholders.ts";
import type { Call, ShellScript } from "./shell.ts";
import { variableOf, variablesSetBy } from "./shell-variables.ts";

/** Texts are as the program gets them, with a placeholder for each thing that the shell fills in. */
export interface Start {
  readonly call: Call;
  readonly isPython: boolean;
  /** A script's path, the text after `-c` or in a here-document, or the name after `-m`. */
  readonly kind: "file" | "code" | "module";
  readonly text: string;
  readonly span: Span;
  /** Where the call begins, and so where a variable can be set for it. */
  readonly offset: number;
  /** The folder that a `cd` has led to. */
  readonly folder: string;
  /** What the command itself gives as PYTHONPATH. */
  readonly pythonPath?: { readonly text: string; readonly span?: Span };
}

const PYTHON = /^python(?:3[\d.]*)?$/;
const OTHER_INTERPRETER = /^(?:node|ruby|perl|(?:ba|da|z)?sh)$/;
const SCRIPT = /\.(?:py|sh|bash|[cm]?js|rb|pl)$/;
/** Words before a program that only pass it on. */
const WRAPPER = /^(?:(?:\S*\/)?env|exec|nohup|timeout|-k|\d+[smh]?|\w+=.*)$/s;
const UV_FLAG = /^(?:-q|--quiet|--script|--no-project|--no-sync|--frozen|--(?:with|python)=.*)$/s;
const UV_OPTION = /^(?:-p|--python|--with)$/;
const UNKNOWN = placeholderFor("");

export const startsOf = memoized((command: ShellScript): Start[] =>
  command.all.flatMap((script) => script.calls.flatMap((call) => startOf(call, script, command) ?? [])),
);

function startOf(call: Call, script: ShellScript, command: ShellScript): Start | undefined {
  const words = call.node.name ? [call.node.name, ...call.args] : [];
  const isUv = call.program === "uv" && words[1]?.value === "run";
  const isPassedOver = ({ value }: Word, index: number): boolean =>
    isUv
      ? index < 2 || UV_FLAG.test(value) || [value, words[index - 1]?.value ?? ""].some((word) => UV_OPTION.test(word))
      : WRAPPER.test(value);
  const [program, ...args] = words.slice(words.findIndex((word, index) => !isPassedOver(word, index)));
  if (!program) return undefined;
  const name = program.value.slice(program.value.lastIndexOf("/") + 1);
  let target: readonly [Start["kind"], Word | HereDoc] | undefined;
  if (PYTHON.test(name)) target = targetOfPython(args, call);
  else if (OTHER_INTERPRETER.test(name)) {
    const first = args.find(({ value }) => !(name.endsWith("sh") && /^-[eux]+$/.test(value)));
    target = first && !first.value.startsWith("-") ? ["file", first] : undefined;
  } else if (SCRIPT.test(name) && (isUv || program.value.includes("/"))) target = ["file", program];
  if (!target) return undefined;
  const [kind, source] = target;
  const own = command.text.includes("$") ? variablesSetBy(command) : new Set<string>();
  return {
    call,
    isPython: PYTHON.test(name) || name.endsWith(".py"),
    kind,
    text: source.type === "Word" ? textOfWord(source, own) : textOfDocument(source, own),
    span: script.span(source.type === "Word" ? source : source.body),
    offset: script.span(call.node).start,
    folder: folderOf(call, command, own),
    pythonPath: pythonPathOf(call, script, command, own),
  };
}

function targetOfPython(args: readonly Word[], { node }: Call): [Start["kind"], Word | HereDoc] | undefined {
  for (let index = 0; index < args.length; index++) {
    const [word, next] = [args[index] as Word, args[index + 1]];
    if (/^-[A-Za-z]*[cm]$/.test(word.value)) return next && [word.value.endsWith("c") ? "code" : "module", next];
    if (word.value === "-") break;
    if (!word.value.startsWith("-")) return ["file", word];
    if (/^-[WX]$/.test(word.value)) index++;
    else if (!/^-(?:[BOSbdqsuv]+|[WX].+)$/.test(word.value)) return undefined;
  }
  const document = node.redirects.findLast((redirect) => redirect.type === "HereDoc");
  return document && ["code", document];
}

/** Only a `cd` that opens the command is followed. */
function folderOf(call: Call, { all, calls: [first], nodes }: ShellScript, own: ReadonlySet<string>): string {
  const moves = all.flatMap(({ calls }) => calls.filter(({ program }) => /^(?:cd|pushd)$/.test(program)));
  if (moves.length === 0 || call === first) return ".";
  const isPlain =
    moves.length === 1 && moves[0] === first && !nodes.some(({ type }) => /^(?:Subshell|CommandExpansion)$/.test(type));
  return isPlain && first?.args[0] ? textOfWord(first.args[0], own) : UNKNOWN;
}

function pythonPathOf(
  call: Call,
  script: ShellScript,
  command: ShellScript,
  own: ReadonlySet<string>,
): Start["pythonPath"] {
  const isSourcing = command.calls.some(({ program }) => program === "." || program === "source");
  if (!command.text.includes("PYTHONPATH")) return isSourcing ? { text: UNKNOWN } : undefined;
  const exports = script.calls.filter(({ program, node }) => program === "export" && node.pos < call.node.pos);
  const setting = [...exports.flatMap(({ node }) => node.args), ...call.node.prefix].findLast(
    (node) => node.type === "Assignment" && node.name === "PYTHONPATH",
  );
  if (setting?.type === "Assignment" && setting.value.type === "Word")
    return { text: textOfWord(setting.value, own, "PYTHONPATH"), span: script.span(setting.value) };
  // What is set for another call alone does not reach this one.
  const isForOthers =
    script === command &&
    exports.length === 0 &&
    script.nodes.every((node) => node.type !== "Word" || !node.text.startsWith("PYTHONPATH")) &&
    script.calls.every(({ node }) => node.name);
  return isForOthers && !isSourcing ? undefined : { text: UNKNOWN };
}

/** `own` are the variables that the command sets. The one called `skipped` is taken to be empty. */
function textOfWord({ parts, value }: Word, own: ReadonlySet<string>, skipped?: string): string {
  if (value.startsWith("~")) return UNKNOWN;
  return parts ? parts.map((part) => textOfPart(part, own, skipped)).join("") : value;
}

function textOfPart(part: WordPart, own: ReadonlySet<string>, skipped?: string): string {
  if (part.type === "Literal" || part.type === "SingleQuoted") return part.value;
  if (part.type === "DoubleQuoted") return part.parts.map((inner) => textOfPart(inner, own, skipped)).join("");
  if (skipped && /^\$\{?(\w+)(?:$|:?-?\}|:?\+)/.exec(part.text)?.[1] === skipped) return "";
  // A default is not used where the variable is known.
  const name = variableOf(part) ?? /^\$\{(?!PYTHONPATH)(\w+):?-/.exec(part.text)?.[1];
  return name && !own.has(name) ? placeholderFor(name) : UNKNOWN;
}

function textOfDocument({ body, delimiter, operator }: HereDoc, own: ReadonlySet<string>): string {
  const unescaped = delimiter?.quoted ? body.text : body.text.replace(/\\([\\$`])|\\\n/g, "$1");
  const text = body.parts?.map((part) => textOfPart(part, own)).join("") ?? unescaped;
  return operator === "<<-" ? text.replace(/^\t+/gm, "") : text;
}
