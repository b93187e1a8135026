import { basename } from "pathe";
import type { SyntaxNode, Word } from "unbash";
import { quoted } from "../../base/words.ts";
import { textsWithRole } from "../../framework/schema/walk.ts";
import type { TaskSubject } from "../../project/subject.ts";
import { asCall, operandsOf, type ShellScript } from "../../syntax/shell.ts";
import { grepOf } from "../../syntax/shell-grep.ts";
import { gates } from "../criteria/grading.ts";
import { type CommandInput, commandsOf } from "../inputs/commands.ts";
import { launchesOf, mayStartWith } from "../inputs/launches.ts";
import { type Context, defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

/** Programs that open no file but those that they are given. Any other may need the file without naming it. */
const PLAIN_PROGRAM = /^(?:|\[|test|[ef]?grep|cat|cmp|diff|head|tail|wc|sort|sed|awk|jq|echo|printf|true|exit|set)$/;

export const negatedGrepNoFile = defineRule({
  id: "negated-grep-no-file",
  severity: "warning",
  summary: "A negated grep also passes when its file is missing.",
  docs: {
    why: "`!` turns grep's error into a pass, so an agent that writes nothing meets the check. The rule is silent where another gating criterion may need the file, where the command tests for it, where a template, a `pre_run` hook or the image may supply it, and for `grep -r`.",
    bad: checkThat("! grep -q TODO out.txt"),
    good: checkThat("test -f out.txt && ! grep -q TODO out.txt"),
  },
  on: {
    task(task, context) {
      const commands = commandsOf(task);
      const guards = commands.flatMap((input) => guardedFiles(input).map((file) => ({ input, file })));
      if (guards.length === 0) return;
      const isNeeded = neededFiles(task, commands, new Set(guards.map(({ file }) => file)), context);
      const reported = new Set<string>();
      for (const { input, file } of guards) {
        if (reported.has(file.value) || isNeeded(file.value)) continue;
        reported.add(file.value);
        const message = `This also passes if ${quoted(file.value)} is missing, and no other criterion needs that file. Put test -f in front, or add a file_exists criterion.`;
        context.report({ at: input.command, within: input.script?.span(file), message });
      }
    },
  },
});

/** The files whose absence lets a check pass. */
function guardedFiles({ text, script, criterion }: CommandInput): Word[] {
  if (!script || !text.includes("grep") || criterion?.get("expected_exit_code").value !== 0) return [];
  if (criterion.get("expected_stdout").isSet || criterion.get("score_from_stdout").value) return [];
  return script.root.commands
    .flatMap(({ command }) => searchesThatMustFail(command))
    .flatMap(filesSearchedBy)
    .filter(({ text: written }) => !/[$`*?[]|^["']?[/~]/.test(written));
}

/** `! search`, `search && exit 1` and `if search; then exit 1; fi`. */
function searchesThatMustFail(step: SyntaxNode): SyntaxNode[] {
  if (step.type === "Pipeline")
    return step.prefixes.length === 1 && step.prefixes[0]?.type === "Negation" ? [step] : [];
  if (step.type === "If") {
    const search = step.clause.commands.at(-1)?.command;
    return search && isFailure(step.then.commands.at(-1)?.command) ? unnegated(search) : [];
  }
  if (step.type !== "AndOr") return [];
  const [first, second] = step.commands;
  if (first && step.operators[0] === "&&" && isFailure(second)) return unnegated(first);
  return step.operators.includes("||") ? [] : step.commands.flatMap(searchesThatMustFail);
}

function unnegated(search: SyntaxNode): SyntaxNode[] {
  return search.type === "Pipeline" && search.prefixes.length > 0 ? [] : [search];
}

function isFailure(node: SyntaxNode | undefined): boolean {
  const call = asCall(node);
  return call?.program === "exit" && /^[1-9]/.test(call.args[0]?.value ?? "");
}

function filesSearchedBy(search: SyntaxNode): readonly Word[] {
  const calls = (search.type === "Pipeline" ? search.commands : [search]).map(asCall);
  const [first, last] = [calls[0], calls.at(-1)];
  if (!first || !last || !grepOf(last)) return [];
  const grep = grepOf(first);
  return grep ? (grep.isRecursive ? [] : grep.files) : first.program === "cat" ? operandsOf(first) : [];
}

function neededFiles(
  task: TaskSubject,
  commands: readonly CommandInput[],
  guarded: ReadonlySet<Word>,
  { release }: Context<never>,
): (file: string) => boolean {
  const gating = task.criteria
    .map(({ criterion }) => criterion)
    .filter((criterion) => gates(criterion, release) !== false);
  const scripts = commands.filter(({ criterion }) => criterion && gates(criterion, release) !== false);
  const isOpaque =
    gating.some((criterion) => criterion.as("agent_judge", "uipath_eval")) ||
    scripts.some(({ script }) => !script?.calls.every(({ program }) => PLAIN_PROGRAM.test(program)));
  if (isOpaque) return () => true;
  const named = [
    ...gating.flatMap((criterion) => textsWithRole(criterion, "sandbox-path").map(({ text }) => text.value ?? "")),
    ...scripts.flatMap(({ script }) => (script ? otherWords(script, guarded) : [])),
  ].map((path) => basename(path));
  const names = new Set(named);
  const globEnds = [...names].filter((name) => /[*?]/.test(name)).map((glob) => glob.replace(/.*[*?\]]/s, ""));
  return (file) =>
    names.has(basename(file)) ||
    globEnds.some((end) => file.endsWith(end)) ||
    launchesOf(task).some((plan) => mayStartWith(plan, file, task));
}

/** A pattern names no file. */
function otherWords({ nodes, calls }: ShellScript, guarded: ReadonlySet<Word>): string[] {
  const patterns = new Set(calls.flatMap((call) => grepOf(call)?.patterns ?? []));
  return nodes.flatMap((node) =>
    node.type === "Word" && !guarded.has(node) && !patterns.has(node) ? [node.value] : [],
  );
}
