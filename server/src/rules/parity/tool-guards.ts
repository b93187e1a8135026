import type { CriterionOf } from "../../framework/fields/criteria.ts";
import type { Matrix } from "../../framework/matrix/matrix.ts";
import type { Subject } from "../../project/subject.ts";
import { isFoundIn } from "../../syntax/regex/examples.ts";
import { parseRegex } from "../../syntax/regex/parse.ts";
import { Flag, RegexError } from "../../syntax/regex/tree.ts";
import { gates } from "../criteria/grading.ts";
import { isFoundEverywhere } from "../criteria/patterns.ts";
import { type Fix, insert, unsafe } from "../fix.ts";
import { harnessesToAsk, plansOf } from "../inputs/plans.ts";
import type { HarnessPlan } from "../scopes.ts";
import { entriesOf, toolIn } from "./tool-calls.ts";

/** What a `command_not_executed` criterion has to forbid. */
interface Guard {
  readonly tool: string;
  /** The start of a denied command line. Unset where the whole tool is denied. */
  readonly command?: string;
  /** The command's last word may go on, as in `Bash(npm run test*)`. */
  readonly endsInWildcard?: boolean;
}

const COMMAND_PREFIX = /^Bash\(([^*()]+?)(?:[: ]\*|(\*))?\)$/;

/** Commands that only read, inside a wrapper: no other harness's record matches this. */
const READS = String.raw`^\S+ -lc ["']?(?:(?:cat|head|tail|nl|wc|ls|grep|rg|sed -n)\b[^;&|<>$\x60\n]*(?:(?:[;|]|&&) *|$))+$`;

/** The guards that a task lacks for denied tools to show on a harness. Undefined if some tool cannot be told apart there. */
export function missingGuards(tools: readonly string[], plan: HarnessPlan, subject: Subject): Guard[] | undefined {
  const { matrix, release } = subject.framework;
  const denied = entriesOf(tools);
  const guards = denied.flatMap((tool) => guardsFor(tool, denied, plan, matrix) ?? [undefined]);
  if (subject.role !== "task" || guards.length === 0 || !guards.every((guard) => guard !== undefined)) return undefined;
  const present = subject.criteria
    .filter(({ criterion }) => gates(criterion, release))
    .flatMap(({ criterion }) => criterion.as("command_executed")?.value ?? [])
    .filter((check) => check.max_count === 0 && (check.exclude_pattern ?? READS) === READS && !check.require_success);
  return guards.filter((guard) => !present.some((check) => covers(check, guard)));
}

export function addGuards(guards: readonly Guard[], subject: Subject): Fix {
  const weight = negligibleWeightIn(subject);
  const caught = caughtInError(guards, subject);
  const operations = guards.map(({ tool, command, endsInWildcard }) =>
    insert(subject.source.root.child("success_criteria"), "end", {
      type: "command_not_executed",
      description: `The agent does not use ${tool}${command ? " for a denied command" : ""}.`,
      tool_name: tool,
      ...(command && { command_pattern: patternFor(command, endsInWildcard) }),
      ...(tool === "Bash" && !command && readsThroughShell(subject) && { exclude_pattern: READS }),
      weight,
    }),
  );
  const needsChoice = caught && `the guard would also forbid ${caught}, which the task allows`;
  return { ...unsafe("Add command_not_executed guards", ...operations), needsChoice };
}

/** Whether the task allows reading, and has a harness that can read only through its shell. */
function readsThroughShell(subject: Subject): boolean {
  const { matrix } = subject.framework;
  const deniesReading = plansOf(subject).some(({ config }) =>
    entriesOf(config.get("agent").get("disallowed_tools").value).includes("Read"),
  );
  return (
    !deniesReading && harnessesToAsk(subject).some((harness) => matrix.tool("Read", harness)?.reportedAs === "Bash")
  );
}

/** An agent that does nothing passes every guard, so a guard must not count in the score. A weight of 0 would not gate. */
function negligibleWeightIn(subject: Subject): number {
  const criteria = subject.role === "task" ? subject.task.view.get("success_criteria").items() : [];
  const total = criteria.reduce((sum, criterion) => sum + (criterion.get("weight").value ?? 0), 0);
  return [0.0001, 0.00001].find((weight) => weight <= total / 10_000) ?? 0.000001;
}

function guardsFor(tool: string, denied: readonly string[], plan: HarnessPlan, matrix: Matrix): Guard[] | undefined {
  const [, command, wildcard] = COMMAND_PREFIX.exec(tool) ?? [];
  if (command) return [{ tool: "Bash", command, endsInWildcard: !!wildcard }];
  const cell = toolIn(plan, tool, matrix);
  if (cell?.state !== "silent") return cell && [{ tool }];
  if (!cell.reportedAs) return [];
  // Forbidding the shell would take far more away than the one tool.
  if (cell.reportedAs === "Bash") return denied.includes("Bash") ? [] : undefined;
  return [{ tool: cell.reportedAs }];
}

/** A file tool that the task allows, and whose calls a harness of it reports under the name of one of the guards. */
function caughtInError(guards: readonly Guard[], subject: Subject): string | undefined {
  const isCaught = (tool: string, plan: HarnessPlan): boolean => {
    const name = toolIn(plan, tool, subject.framework.matrix)?.reportedAs ?? tool;
    const denied = entriesOf(plan.config.get("agent").get("disallowed_tools").value);
    return !denied.includes(tool) && guards.some((guard) => guard.tool === name);
  };
  return ["Write", "Edit"].find((tool) => plansOf(subject).some((plan) => isCaught(tool, plan)));
}

function patternFor(command: string, endsInWildcard = false): string {
  const end = /\w$/.test(command) && !endsInWildcard ? "(?![\\w-])" : "";
  return `(?<![\\w-])${command.replace(/[\\^$.+?[\]{}|]/g, "\\$&")}${end}`;
}

function covers({ tool_name, command_pattern }: CriterionOf<"command_executed">, { tool, command }: Guard): boolean {
  if (tool_name && tool_name !== tool) return false;
  if (!command_pattern) return true;
  return command ? matches(command_pattern, `${command} argument`) : isFoundEverywhere(command_pattern);
}

function matches(pattern: string, text: string): boolean {
  const regex = parseRegex(pattern, Flag.dotAll);
  return !(regex instanceof RegexError) && isFoundIn(text, regex) === true;
}
