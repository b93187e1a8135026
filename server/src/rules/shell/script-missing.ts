import { join } from "pathe";
import { dirname, foldersAbove } from "../../base/absolute-path.ts";
import { type HostPath, showPath } from "../../framework/commands.ts";
import { ignoredNames } from "../../framework/ignored-names.ts";
import { variableOnHost } from "../../framework/layout.ts";
import { nearestSpelling } from "../../framework/paths.ts";
import type { Subject } from "../../project/subject.ts";
import { rewrite } from "../criteria/rows.ts";
import type { Fix } from "../fix.ts";
import { shellOf } from "../inputs/commands.ts";
import { hostPathsOf } from "../inputs/host-paths.ts";
import { whyNoSlip } from "../load/spelling.ts";
import { type Context, defineRule } from "../rule.ts";
import { checkThat } from "./example.ts";

/** Each machine has its own, outside the repository. */
const LOCAL_FILE = /\/\.env[^/]*$/;
/** Reads are recorded by path, so one has to be spelt as the change that undoes it will be. */
const UNTIDY = /\/\.{0,2}(?:\/|$)/;

export const scriptMissing = defineRule({
  id: "script-missing",
  severity: "error",
  summary: "A command names a file beside the task, or under a declared variable, that does not exist.",
  docs: {
    why: "The task loads, the agent runs, and then the check scores 0. The rule looks at hooks, `run_command` and a judge's `files`, for paths under `$TASK_DIR`, `$REFERENCE_DIR` and the `variables` of task-lint.yaml, and at a script that is run right after a `cd` there. It is silent on globs, on `.env` files and build output such as `dist/`, and on what a command of the task writes or tests for. A path that is only an argument of a program that we do not know is a warning.",
    bad: `${checkThat("python3 $TASK_DIR/chek.py")}# file: check.py`,
    good: `${checkThat("python3 $TASK_DIR/check.py")}# file: check.py`,
    fix: "Names the nearest path that exists. Unsafe, since that script then runs. Only the editor offers one with another number in it.",
  },
  on: { task: checkPaths, experiment: checkPaths },
});

function checkPaths(subject: Subject, context: Context<never>): void {
  const paths = hostPathsOf(subject);
  if (paths.length === 0) return;
  const optional = new Set(paths.filter(({ use }) => use === "optional").map((path) => join("/", showPath(path), ".")));
  for (const path of paths) {
    const folder = (path.use === "read" || path.use === "argument") && folderOf(path.variable, context);
    if (!folder || LOCAL_FILE.test(path.rest)) continue;
    const place = UNTIDY.test(path.rest) ? context.reader.realPath(folder + path.rest) : folder + path.rest;
    if (exists(place, context)) continue;
    const written = join("/", showPath(path), ".");
    // The variable's own folder is there already, so writing into it explains nothing.
    const mayBeMade = [written, ...foldersAbove(written).slice(0, -2)].some((made) => optional.has(made));
    if (!mayBeMade && !ignoredNames(context.release).hides(path.rest)) reportMissing(path, place, context);
  }
}

function folderOf(variable: string, { subject, reader }: Context<never>): string | undefined {
  const task = subject.role === "task" ? subject.task.view : undefined;
  const folder = variableOnHost(variable, task, dirname(subject.source.path), subject.framework);
  // A folder that is missing as a whole is one fault, and not this one.
  return folder && reader.kind(folder) === "folder" ? folder : undefined;
}

/** A quoted word may be a whole command line, and node adds the extension itself. */
function exists(path: string, { reader }: Context<never>): boolean {
  const [, first = path] = /^(.*\/[^/]*?\.\w+)[\s,]/.exec(path) ?? [];
  return [path, first, `${path}.js`].some((candidate) => reader.kind(candidate) !== undefined);
}

function reportMissing(path: HostPath, place: string, { reader, subject, report }: Context<never>): void {
  const better = nearestSpelling(reader, path.rest, place);
  if (
    better?.toLowerCase() === path.rest.toLowerCase() &&
    subject.plans.every((plan) => shellOf(plan, subject) !== "sh")
  )
    return;
  const effect = !path.criterion
    ? "the hook fails"
    : path.criterion.children?.has("files")
      ? "the judge gets a placeholder"
      : "the check cannot use it";
  const hint = better ? ` Did you mean ${showPath({ ...path, rest: better })}?` : "";
  report({
    at: path.at,
    within: path.span,
    severity: path.use === "read" ? "error" : "warning",
    message: `${showPath(path)} does not exist, so ${effect}.${hint}`,
    fixes: better ? respelt(path, better) : [],
  });
}

function respelt({ at, span, rest, variable }: HostPath, better: string): Fix[] {
  const { value = "" } = at;
  const start = value.indexOf(rest, span.start);
  // A name that the shell would split or expand needs quotes that the word may not have.
  if (start < 0 || start >= span.end || /[^\w./-]/.test(better)) return [];
  return rewrite(
    `Change to $${variable}${better}`,
    at,
    value.slice(0, start) + better + value.slice(start + rest.length),
  ).map((fix) => ({ ...fix, needsChoice: whyNoSlip(rest, better) }));
}
