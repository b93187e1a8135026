// Picks out the few top-level statements of a program that decide what it imports, so that only those are parsed.
import { cached, memoizedLately } from "../../base/collections.ts";
import { withoutBom } from "../../base/text.ts";
import { type Import, importsIn, isStandard } from "./imports.ts";

export interface Statement {
  readonly text: string;
  /** Set for an import statement, which needs no parse. */
  readonly imports?: readonly Import[];
}

/** A text in quotes. One that is not closed ends with its line, or with the program if it has three quotes. */
const STRING = String.raw`"""(?:[^"\\]+|\\[^]?|"(?!""))*(?:"""|$)|'''(?:[^'\\]+|\\[^]?|'(?!''))*(?:'''|$)|"(?:[^"\\\n]+|\\[^])*"?|'(?:[^'\\\n]+|\\[^])*'?`;
export const STRING_OR_COMMENT = new RegExp(`${STRING}|#.*`, "g");
const TOKEN = new RegExp(String.raw`${STRING}|#.*|\\\n|[()[\]{}]|\n(?=[^\s#])(?!(?:else|elif|except|finally)\b)`, "g");

const IMPORT = /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t\\\n]+import\b|import[ \t]+([\w., ]+))/gm;
const CHANGES_SEARCH = String.raw`path(?:\.(?:insert|append|extend) *\(|(?<=\.path)(?:\[[^\]\n]{0,9}\])? *\+?=[^=])|addsitedir|sys\.modules(?:\[[^\]\n]{0,99}\] *=[^=]|\.(?:setdefault|update))|__path__|\bexec\(`;
const LOADS = "run_path|spec_from_file_location|SourceFileLoader|import_module|__import__";
const HANDS_ON = String.raw`sys\.(?:path|meta_path)|\(sys(?:\.modules)? *,|os\.exec`;
/** Whatever may change where modules are looked for, or loads one without an import statement. */
const STEERS_IMPORTS = new RegExp(`${CHANGES_SEARCH}|${LOADS}|${HANDS_ON}`, "g");
/** It raises an error in a container, where the task's folder has few above it. */
const CLIMBS_FAR = /\.parents\[[3-9]\]/g;
const CHANGES_PROCESS = /\bchdir\(|\benviron(?:\[[^\]\n]{0,99}\] *\+?=[^=]|\.(?:setdefault|update)\()/;
const DEFINITION = /^(?:@.*\n)*(?:async +)?def +(\w+)/;
const NAME = /(?<![.\w"'\x80-\uffff])[\w\x80-\uffff]+/g;
const ASSIGNED =
  /(?<![\w\x80-\uffff])(?:(?<=\bas )[\w\x80-\uffff]+|[\w\x80-\uffff]+(?=(?: *, *\w+){0,9}\)?(?:: *[\w.[\]| ]{1,40}|\[\d\])? *(?:[+/:]?=[^=]| in\b)|\.(?:append|extend|insert)\())/g;

export const changesSearch = memoizedLately((code) => new RegExp(CHANGES_SEARCH).test(code));

export function globalsSetIn(code: string): string[] {
  return (code.match(/(?<=^\s{1,99}(?:global|nonlocal) ).*/gm) ?? []).flatMap((list) => list.match(/\w+/g) ?? []);
}

/** Empty for a program that only imports the standard library, as most do. */
export function outlineOf(written: string): Statement[] {
  const text = withoutBom(written).replace(/\r\n?/g, "\n");
  const lastImport = Math.max(lastLocalImport(text), lastMatch(text, STEERS_IMPORTS));
  if (lastImport < 0) return [];
  const last = Math.max(lastImport, lastMatch(text, CLIMBS_FAR));
  const statements: Statement[] = [];
  const wanted = new Set<Statement>();
  const steering: Statement[] = [];
  const functions = new Set<string>();
  for (const [start, end] of topLevelSpans(text)) {
    // What follows the last import matters only if it calls a function that imports.
    if (start > last && functions.size === 0) break;
    const own = text.slice(start, end).trimEnd();
    const statement = { text: own, imports: importsIn(own) };
    statements.push(statement);
    const code = statement.imports ? "" : own.replace(STRING_OR_COMMENT, '""');
    const steers = lastMatch(code, STEERS_IMPORTS) >= 0 || lastMatch(code, CLIMBS_FAR) >= 0;
    if (steers) steering.push(statement);
    const callsOne = functions.size > 0 && code.match(/\b\w+(?=\()/g)?.some((name) => functions.has(name));
    if (!statement.imports && !steers && !callsOne && lastLocalImport(code) < 0) continue;
    wanted.add(statement);
    const [, defined] = DEFINITION.exec(own) ?? [];
    if (defined) functions.add(defined);
  }
  for (const statement of withTheirInputs(steering, statements)) wanted.add(statement);
  return statements.filter((statement) => wanted.has(statement));
}

/** Adds the statements that set or test the variables that these use, or define their functions, and so on. */
function withTheirInputs(users: readonly Statement[], all: readonly Statement[]): Set<Statement> {
  const reached = new Set(users);
  if (users.length === 0) return reached;
  const bearers = new Map<string, Statement[]>();
  for (const statement of all) {
    const { text, imports } = statement;
    if (imports) continue;
    const [, defined] = DEFINITION.exec(text) ?? [];
    if (!defined && CHANGES_PROCESS.test(text)) reached.add(statement);
    const code = defined ? "" : text.replace(STRING_OR_COMMENT, '""');
    const set = defined ? [defined, ...(text.includes("global ") ? globalsSetIn(text) : [])] : code.match(ASSIGNED);
    const tested = /^(?:if|assert) .*/
      .exec(code)?.[0]
      .match(NAME)
      ?.filter((name) => bearers.has(name));
    for (const name of [...(set ?? []), ...(tested ?? [])]) cached(bearers, name, () => []).push(statement);
  }
  for (const { text } of reached) {
    for (const name of text.match(NAME) ?? []) {
      for (const bearer of bearers.get(name) ?? []) reached.add(bearer);
      bearers.delete(name);
    }
  }
  return reached;
}

export function* topLevelSpans(text: string): Generator<[number, number]> {
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token.length > 1) continue;
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    else if (token === "\n" && depth <= 0) {
      yield [start, index];
      start = index + 1;
    }
  }
  yield [start, text.length];
}

function lastLocalImport(text: string): number {
  let last = -1;
  for (const { 1: from, 2: list = "", index } of text.matchAll(IMPORT)) {
    const modules = from ? [from] : list.split(",").map((item) => item.trim().split(" ", 1)[0] as string);
    if (!modules.every(isStandard)) last = index;
  }
  return last;
}

function lastMatch(text: string, pattern: RegExp): number {
  return [...text.matchAll(pattern)].at(-1)?.index ?? -1;
}
