import { attempt } from "../../base/errors.ts";
import type { CriterionOf } from "../../framework/fields/criteria.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import type { Subject } from "../../project/subject.ts";
import { codePointsOf, Matcher } from "../../syntax/regex/matcher.ts";
import { parseRegex } from "../../syntax/regex/parse.ts";
import { Flag, RegexError } from "../../syntax/regex/tree.ts";
import { gates } from "../criteria/grading.ts";
import { isFoundEverywhere } from "../criteria/patterns.ts";
import { type Fix, insert, unsafe } from "../fix.ts";

/** What a `command_not_executed` criterion has to forbid. */
interface Guard {
  readonly tool: string;
  /** The start of a denied command line. Unset where the whole tool is denied. */
  readonly command?: string;
  /** The command's last word may go on, as in `Bash(npm run test*)`. */
  readonly endsInWildcard?: boolean;
  /** The tool does more than the denied one that is reported under its name. */
  readonly isWider?: boolean;
}

const COMMAND_PREFIX = /^Bash\(([^*()]+?)(?:[: ]\*|(\*))?\)$/;
/** Plenty for a sound pattern on a few words. */
const MAX_STEPS = 10_000;

/** The guards that a task lacks for denied tools to show on a harness. Undefined if some tool cannot be told apart there. */
export function missingGuards(tools: readonly string[], harness: string, subject: Subject): Guard[] | undefined {
  const { matrix, release } = subject.framework;
  const guards = tools.flatMap((tool) => guardsFor(tool, tools, harness, matrix) ?? [undefined]);
  if (subject.role !== "task" || guards.length === 0 || !guards.every((guard) => guard !== undefined)) return undefined;
  const present = subject.criteria
    .filter(({ criterion }) => gates(criterion, release))
    .flatMap(({ criterion }) => criterion.as("command_executed")?.value ?? [])
    .filter((check) => check.max_count === 0 && !check.exclude_pattern && !check.require_success);
  return guards.filter((guard) => !present.some((check) => covers(check, guard)));
}

export function addGuards(guards: readonly Guard[], subject: Subject): Fix {
  const weight = negligibleWeightIn(subject);
  const wider = guards.find(({ isWider }) => isWider);
  const operations = guards.map(({ tool, command, endsInWildcard }) =>
    insert(subject.source.root.child("success_criteria"), "end", {
      type: "command_not_executed",
      description: `The agent does not use ${tool}${command ? " for a denied command" : ""}.`,
      tool_name: tool,
      ...(command && { command_pattern: patternFor(command, endsInWildcard) }),
      weight,
    }),
  );
  const needsChoice = wider && `the guard would forbid ${wider.tool}, which the task allows`;
  return { ...unsafe("Add command_not_executed guards", ...operations), needsChoice };
}

/** An agent that does nothing passes every guard, so a guard must not count in the score. A weight of 0 would not gate. */
function negligibleWeightIn(subject: Subject): number {
  const criteria = subject.role === "task" ? subject.task.view.get("success_criteria").items() : [];
  const total = criteria.reduce((sum, criterion) => sum + (criterion.get("weight").value ?? 0), 0);
  return [0.0001, 0.00001].find((weight) => weight <= total / 10_000) ?? 0.000001;
}

function guardsFor(tool: string, denied: readonly string[], harness: string, matrix: Matrix): Guard[] | undefined {
  const [, command, wildcard] = COMMAND_PREFIX.exec(tool) ?? [];
  if (command) return [{ tool: "Bash", command, endsInWildcard: !!wildcard }];
  const cell = matrix.tool(tool, harness);
  if (cell?.state !== "silent") return cell && [{ tool }];
  if (!cell.reportedAs) return [];
  // Forbidding the shell would take far more away than the one tool.
  if (cell.reportedAs === "Bash") return denied.includes("Bash") ? [] : undefined;
  return [{ tool: cell.reportedAs, isWider: cell.reportedAs === "Write" && !denied.includes("Write") }];
}

function patternFor(command: string, endsInWildcard = false): string {
  const end = /\w$/.test(command) && !endsInWildcard ? "(?![\\w-])" : "";
  return `(?<![\\w-])${command.replace(/[\\^$.+?[\]{}|]/g, "\\$&")}${end}`;
}

function covers({ tool_name, command_pattern }: CriterionOf<"command_executed">, { tool, command }: Guard): boolean {
  if (tool_name && tool_name !== tool) return false;
  if (!command_pattern) return true;
  return command ? isFoundIn(`${command} argument`, command_pattern) : isFoundEverywhere(command_pattern);
}

function isFoundIn(text: string, pattern: string): boolean {
  const regex = parseRegex(pattern, Flag.dotAll);
  if (regex instanceof RegexError) return false;
  return attempt(() => new Matcher(codePointsOf(text), MAX_STEPS).search(regex.branches, 0, false)) !== undefined;
}
