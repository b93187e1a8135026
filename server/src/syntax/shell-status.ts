import type { SyntaxNode } from "unbash";
import { asCall, type Call, callOf, operandsOf, type ShellScript } from "./shell.ts";

/** The step that makes a command exit with 0 whatever came before it. */
export interface SureSuccess {
  readonly script: ShellScript;
  readonly call: Call;
  readonly why: "constant" | "filter" | "find";
  /** A `cd` before it can still fail. */
  readonly afterCd?: boolean;
}

const CONSTANT = /^(?:true|:|echo|printf)$/;
const FILTER = /^(?:head|tail|cat|wc|sort|uniq|tee|tr|cut)$/;
const FILTER_READS_FILES = /^(?:head|tail|cat|wc|sort|uniq)$/;
const MAY_END_EARLY = /^(?:return|exec|eval|kill|trap|source|\.)$/;

export function sureSuccessOf(script: ShellScript): SureSuccess | undefined {
  const success = successOf(script.root, script, false);
  return success && !mayEndEarly(script) && !mayTimeOut(script) ? success : undefined;
}

function successOf(node: SyntaxNode | undefined, script: ShellScript, isPiped: boolean): SureSuccess | undefined {
  const of = (inner: SyntaxNode | undefined): SureSuccess | undefined => successOf(inner, script, false);
  switch (node?.type) {
    case "Script":
    case "CompoundList":
      return of(node.commands.at(-1));
    case "Statement":
      return of(node.command);
    case "Subshell":
    case "BraceGroup":
      return of(node.body);
    case "Pipeline":
      if (node.prefixes.length > 0) return undefined;
      return successOf(node.commands.at(-1), script, node.commands.length > 1);
    case "AndOr":
      if (node.operators.length === 1 && node.operators[0] === "&&" && asCall(node.commands[0])?.program === "cd") {
        // `cd app && echo ok` may be meant to test for the folder.
        const success = of(node.commands[1]);
        return success && success.why !== "constant" ? { ...success, afterCd: true } : undefined;
      }
      return node.operators.reduce(
        (before, operator, index) =>
          operator === "&&" ? before && of(node.commands[index + 1]) : (before ?? of(node.commands[index + 1])),
        of(node.commands[0]),
      );
    case "If": {
      const branches = [node.then, ...node.elif.map(({ then }) => then), ...(node.else ? [node.else] : [])].map(of);
      return branches.includes(undefined) ? undefined : branches.at(-1);
    }
    case "Command": {
      const inner = script.inner.get(node);
      if (inner)
        return inner.isSound && inner.shell.join(" ").endsWith("sh -c") && inner.shell[0] === callOf(node).program
          ? sureSuccessOf(inner)
          : undefined;
      const call = callOf(node);
      const why = whySure(call, isPiped);
      return why && { script, call, why };
    }
    default:
      return undefined;
  }
}

function whySure(call: Call, isPiped: boolean): SureSuccess["why"] | undefined {
  const { node, program, args } = call;
  const opensFile = node.redirects.some(
    (redirect) =>
      redirect.type === "Redirect" && !redirect.operator.endsWith("&") && redirect.target?.value !== "/dev/null",
  );
  if (opensFile) return undefined;
  if (CONSTANT.test(program) || isExitZero(call)) return "constant";
  if (program === "find") {
    const words = args.map(({ value }) => value);
    const searches = words.some((word) => /^-i?(?:name|path|regex|type)$/.test(word));
    return searches && !words.includes("+") && !words.includes("-delete") ? "find" : undefined;
  }
  if (!isPiped || !FILTER.test(program)) return undefined;
  const readsFile = FILTER_READS_FILES.test(program) && operandsOf(call).some(({ value }) => !/^\+?\d+$/.test(value));
  const checksOrder = program === "sort" && args.some(({ value }) => /^-\w*[cC]|^--check/.test(value));
  return readsFile || checksOrder ? undefined : "filter";
}

function isExitZero({ program, args }: Call): boolean {
  return program === "exit" && args[0]?.value === "0";
}

function mayEndEarly({ calls, nodes }: ShellScript): boolean {
  const ends = (call: Call): boolean =>
    call.program === "set"
      ? call.args.some(({ value }) => /^-\w*[eu]|^(?:errexit|nounset|pipefail)$/.test(value))
      : MAY_END_EARLY.test(call.program) || (call.program === "exit" && !isExitZero(call));
  return calls.some(ends) || nodes.some((node) => node.type === "Default" && node.operator.endsWith("?"));
}

/** A loop that waits for something fails by the timeout. One that reads lines ends with its input. */
function mayTimeOut({ calls, nodes }: ShellScript): boolean {
  const loops = nodes.filter(({ type }) => type === "While");
  return loops.length > calls.filter(({ program }) => program === "read").length;
}
