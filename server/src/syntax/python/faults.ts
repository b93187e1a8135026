// Why CPython would refuse to compile a program. @lezer/python is made for editors: it takes some texts that CPython refuses,
// and refuses a few that CPython takes. This file closes both gaps, and is silent where versions of Python differ.
import { memoizedLately } from "../../base/collections.ts";
import type { Span } from "../../base/text.ts";
import { STRING_OR_COMMENT, topLevelSpans } from "./outline.ts";
import { hasPlaceholder } from "./placeholders.ts";
import { type PythonNode, parsePython } from "./tree.ts";

export interface PythonFault {
  readonly offset: number;
  readonly what: string;
}

/** Valid Python that the grammar lacks, as it shows in the line of the error. */
const GRAMMAR_GAPS = new RegExp(
  [
    String.raw`\d\.(?!\d)`, // 1.
    String.raw`\b(?:[tT][rR]?|[rR][tT])"`, // A template string of 3.14.
    String.raw`\byield\s*(?:$|[);\]}])`,
    String.raw`\blambda\b[^:]*(?:/|,\s*:)`,
    String.raw`(?:\[|\bin|[-+*/|&]=|\bfor|,|:)\s*\*(?!\*)`, // x[*a], for x in *a, *b
    String.raw`\bas +(?:[([]|\w+[.[])`,
    String.raw`^\s*(?:@|match\b|case\b|type\b|(?:def|class) +\w+\[)`,
    String.raw`:=|\bprint *(?:[-+*[,=;]|(?:if|or|and|in|is|for|not)\b)`,
  ].join("|"),
  "m",
);
const COMPOUND_AFTER_SEMICOLON = /;\s*(if|for|while|with|try|def|class)\b\s*$/;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

export function pythonFaultOf(written: string): PythonFault | undefined {
  const text = written.replace(/\r\n/g, " \n");
  const strings: Span[] = [];
  const code = text.replace(STRING_OR_COMMENT, (found, start: number) => {
    if (!found.startsWith("#")) strings.push({ start, end: start + found.length });
    return (found.startsWith("#") ? " " : '"').repeat(found.length);
  });
  // What the shell puts in outside a string may be any code.
  if (hasPlaceholder(code)) return undefined;
  const ofText = openString(text, strings) ?? faultInLines(code);
  if (!ofText && hasSoundStatements(text)) return undefined;
  const { root, errorAt } = parsePython(text.trimEnd());
  // Since Python 3.12 an f-string may hold its own kind of quote, and then it is not where it seems to be.
  const hasOpenField = strings.some(
    ({ start, end }) => isFormatted(text, start) && /\{[^}]*$/.test(text.slice(start, end)),
  );
  const ofTokens = root && hasOpenField ? undefined : ofText;
  if (ofTokens || errorAt === undefined) return ofTokens ?? (root && faultInTree(root));
  const line = code.slice(code.lastIndexOf("\n", errorAt - 1) + 1, errorAt + 3);
  const [, keyword] =
    COMPOUND_AFTER_SEMICOLON.exec(code.slice(0, errorAt) + /^\s*\w*/.exec(code.slice(errorAt))?.[0]) ?? [];
  if (keyword) return { offset: errorAt, what: `${keyword} cannot follow a semicolon, and needs a line of its own` };
  const isInString = strings.some(({ start, end }) => start < errorAt && errorAt < end);
  // After `with (` the grammar may go wrong many lines later.
  return isInString || /\bwith *\(/.test(code.slice(0, errorAt)) || GRAMMAR_GAPS.test(line)
    ? undefined
    : { offset: errorAt, what: "the syntax is invalid" };
}

/** Without their plain strings, the statements of a suite's programs are mostly alike, so two thirds need no parse. */
function hasSoundStatements(text: string): boolean {
  const shape = text.replace(STRING_OR_COMMENT, (found, start: number) =>
    found.startsWith("#") ? "" : isFormatted(text, start) ? found : '""',
  );
  return [...topLevelSpans(shape)].every(([start, end]) => isSound(shape.slice(start, end).trimEnd()));
}

const isSound = memoizedLately((statement) => {
  const { root } = parsePython(statement);
  return root !== undefined && !faultInTree(root);
});

function isFormatted(text: string, stringStart: number): boolean {
  return /[fF][rR]?$/.test(text.slice(Math.max(0, stringStart - 2), stringStart));
}

function openString(text: string, strings: readonly Span[]): PythonFault | undefined {
  const isClosed = (found: string): boolean => /^("""|'''|"(?!"")|'(?!'')).*\1$/s.test(found.replace(/\\./gs, "x"));
  const open = strings.find(({ start, end }) => !isClosed(text.slice(start, end)));
  return open && { offset: open.start, what: "a string is never closed" };
}

/** Brackets, stray characters and indentation. In `code`, strings and comments are blanked. */
function faultInLines(code: string): PythonFault | undefined {
  const open: number[] = [];
  const indents = [0];
  let opensBlock = false;
  let lineStart = 0;
  for (const { 0: token, index: offset } of `${code}\n`.matchAll(
    /\\ ?\n|[()[\]{}\n\\$?`\u2018\u2019\u201C\u201D\u00A0]/g,
  )) {
    if (token in CLOSERS) open.push(offset);
    else if (")]}".includes(token)) {
      if (CLOSERS[code.charAt(open.pop() ?? -1)] !== token) return { offset, what: `this ${token} closes nothing` };
    } else if (token === "\\")
      return { offset, what: "a backslash stands outside a string. The shell makes no line break of \\n" };
    else if (token.length === 1 && token !== "\n")
      return { offset, what: `Python has no use for ${token === "\u00A0" ? "a no-break space" : token}` };
    else if (token === "\n" && open.length === 0) {
      const line = code.slice(lineStart, offset);
      const [indent, start] = [line.search(/\S/), lineStart];
      lineStart = offset + 1;
      if (indent < 0) continue;
      if (/^ *[\t\f\\]/.test(line)) return undefined;
      const fault = indentFault(indent, indents, opensBlock);
      if (fault) return { offset: start + indent, what: fault };
      opensBlock = line.trimEnd().endsWith(":");
    }
  }
  const [offset] = open.slice(-1);
  return offset === undefined ? undefined : { offset, what: `a ${code[offset]} is never closed` };
}

/** `indents` are those of the open blocks, and are brought up to date. */
function indentFault(indent: number, indents: number[], opensBlock: boolean): string | undefined {
  const isDeeper = indent > (indents.at(-1) as number);
  if (isDeeper !== opensBlock) return isDeeper ? "this line is indented for no reason" : "a block has to be indented";
  if (isDeeper) indents.push(indent);
  while (indent < (indents.at(-1) as number)) indents.pop();
  return indent === indents.at(-1) ? undefined : "this line is indented like no block before it";
}

function faultInTree(root: PythonNode): PythonFault | undefined {
  const nodes = [root];
  for (const node of nodes) {
    const what = faultOfNode(node);
    if (what) return { offset: node.start, what };
    for (const child of node.children) nodes.push(child);
  }
  return /\b(?:return|break|continue)\b/.test(root.text) ? strayJump(root, false) : undefined;
}

const NO_TARGET = /^(?:CallExpression|BinaryExpression|String|Number|Boolean|None)$/;

function faultOfNode({ type, text, children }: PythonNode): string | false | undefined {
  switch (type) {
    case "PrintStatement":
      return /^print +(?!(?:if|or|and|in|is|not)\b)[\w"']/.test(text) && "print needs parentheses";
    case "Number":
      return /^0\d*[1-9]\d*$/.test(text) && "a number cannot start with 0";
    case "AssignStatement":
    case "UpdateStatement":
      return NO_TARGET.test(children[0]?.type ?? "") && "nothing can be assigned to this";
    case "TryStatement":
      return children.length === 2 && "try needs an except or a finally";
    case "ArgList": {
      const keywordAt = children.findIndex((child) => child.text === "=");
      const isPositional = (child: PythonNode, index: number): boolean =>
        index > keywordAt &&
        !/^[=*]/.test(child.text) &&
        !/^[=*]/.test(children[index - 1]?.text ?? "") &&
        children[index + 1]?.text !== "=";
      return keywordAt >= 0 && children.some(isPositional) && "an argument without a name follows one with a name";
    }
    default:
      return undefined;
  }
}

/** A `return` outside a function, or a `break` or `continue` outside a loop. */
function strayJump({ type, start, text, children }: PythonNode, isInLoop: boolean): PythonFault | undefined {
  if (type === "ReturnStatement") return { offset: start, what: "return stands outside a function. Use sys.exit" };
  if (/^(?:Break|Continue)Statement$/.test(type) && !isInLoop)
    return { offset: start, what: `${text} stands outside a loop` };
  if (type === "FunctionDefinition") return undefined;
  const isLoop = isInLoop || type === "ForStatement" || type === "WhileStatement";
  return children.map((child) => strayJump(child, isLoop)).find(Boolean);
}
