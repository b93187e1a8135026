import type { Matrix } from "../../framework/matrix/matrix.ts";
import type { Subject } from "../../project/subject.ts";
import { type Fix, insert, unsafe } from "../fix.ts";

/** The filter of a `command_not_executed` criterion. */
interface Guard {
  readonly tool_name: string;
  readonly command_pattern?: string;
}

const COMMAND_PREFIX = /^Bash\(([^*()]+?)(?:[: ]?\*)?\)$/;

/** The guards that a task lacks for denied tools to show on a harness. Undefined if some tool cannot be told apart there. */
export function missingGuards(tools: readonly string[], harness: string, subject: Subject): Guard[] | undefined {
  const guards = tools.flatMap((tool) => guardsFor(tool, tools, harness, subject.framework.matrix) ?? [undefined]);
  if (subject.role !== "task" || guards.length === 0 || !guards.every((guard) => guard !== undefined)) return undefined;
  const present = subject.criteria
    .flatMap(({ criterion }) => criterion.as("command_executed")?.value ?? [])
    .filter((check) => check.max_count === 0 && check.weight > 0 && check.pass_threshold > 0)
    .filter((check) => !check.exclude_pattern && !check.require_success);
  return guards.filter(
    (guard) =>
      !present.some(
        ({ tool_name, command_pattern }) =>
          tool_name === guard.tool_name && (!command_pattern || command_pattern === guard.command_pattern),
      ),
  );
}

export function addGuards(guards: readonly Guard[], { source }: Subject): Fix {
  return unsafe(
    "Add command_not_executed guards",
    ...guards.map((guard) =>
      insert(source.root.child("success_criteria"), "end", {
        type: "command_not_executed",
        description: `The agent does not use ${guard.tool_name}${guard.command_pattern ? " for a denied command" : ""}.`,
        ...guard,
      }),
    ),
  );
}

function guardsFor(tool: string, denied: readonly string[], harness: string, matrix: Matrix): Guard[] | undefined {
  const command = COMMAND_PREFIX.exec(tool)?.[1];
  if (command)
    return [{ tool_name: "Bash", command_pattern: `(?<![\\w-])${command.replace(/[\\^$.+?[\]{}|]/g, "\\$&")}` }];
  const cell = matrix.tool(tool, harness);
  if (cell?.state !== "silent") return cell && [{ tool_name: tool }];
  if (!cell.reportedAs) return [];
  // Forbidding the shell would take far more away than the one tool.
  if (cell.reportedAs === "Bash") return denied.includes("Bash") ? [] : undefined;
  return [{ tool_name: cell.reportedAs }];
}
