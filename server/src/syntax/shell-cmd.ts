// What cmd.exe cannot make sense of in a command that was written for a POSIX shell.
import type { ShellFault } from "./shell-faults.ts";

/** Where cmd.exe starts a command. To `echo`, a bracket is text. */
const START = String.raw`(?<=(?:^|[&|]|(?<!\b(?:echo|rem)\b[^&|\n]{0,200})\()[ \t]{0,40})`;

const SYNTAX: readonly (readonly [string, string])[] = [
  [String.raw`${START}if (?:\[|.{0,300}?(?:;|\n) *then\b)`, "if ... then"],
  [String.raw`${START}(?:for \w+ in|while|until) .{0,300}?(?:;|\n) *do\b`, "a POSIX loop"],
  [String.raw`${START}case .{0,100}? in\b`, "case"],
  [String.raw`${START}\[\[? `, "a test in brackets"],
  [`${START}! `, "! before a command"],
  [String.raw`${START}[A-Za-z_]\w*=`, "NAME=value before a command"],
  [String.raw`${START}(?:export|source|unset|\.) `, "export, source and their kin"],
  [`${START}set -[eux]`, "the options of set"],
  [String.raw`${START}\./`, "./ before a program"],
  [String.raw`${START}mkdir -p\b`, "mkdir -p"],
  [String.raw`${START}find [^&|]{0,200}? -(?:i?name|type|path|maxdepth)\b`, "this find, having one of its own"],
  ["> ?/dev/null", "/dev/null"],
  [String.raw`<<-? ?["'\w]`, "a here-document"],
  [String.raw`\$\(`, "$(...)"],
  [String.raw`(?<=\b(?:python3? -c|node -e|sh -c) )'`, "single quotes"],
  [String.raw`; +(?=(?:echo|exit|cd|test|python3?|grep|rm|cat)\b)`, "; between commands"],
];

const PROGRAM = `${START}(?:test|[ef]?grep|cat|ls|rm|cp|mv|touch|sed|awk|wc|head|tail|chmod|diff|cmp|sleep|true|false|xargs|which|printf)(?=$|[ )])`;

/** The first such thing. */
export function posixSyntaxIn(text: string): ShellFault | undefined {
  return SYNTAX.flatMap(([pattern, what]) => search(text, pattern, what) ?? []).sort(
    (left, right) => left.span.start - right.span.start,
  )[0];
}

/** The first program that Windows does not come with. */
export function posixProgramIn(text: string): ShellFault | undefined {
  return search(text, PROGRAM);
}

/** What stands in double quotes goes to a program as it is. So do a Python program's own, behind a backslash. */
function search(text: string, pattern: string, what?: string): ShellFault | undefined {
  const outside = text.replace(/"(?:\\"|[^"])*"?/g, ({ length }) => '"'.repeat(length));
  const match = new RegExp(pattern, "m").exec(outside);
  return match
    ? { span: { start: match.index, end: match.index + match[0].length }, what: what ?? match[0] }
    : undefined;
}
