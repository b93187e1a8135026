import { type HostPath, pathsOfCommand, pathsOfJudges } from "../../framework/commands.ts";
import { perFile, type Subject } from "../../project/subject.ts";
import { commandsOf } from "./commands.ts";

/** Those that a file itself writes. */
export const hostPathsOf = perFile((subject: Subject): HostPath[] => [
  ...commandsOf(subject).flatMap(pathsOfCommand),
  ...(subject.role === "task" ? pathsOfJudges(subject.criteria) : []),
]);
