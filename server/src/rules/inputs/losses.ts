import { type Command, type HostPath, pathsOfCommand, pathsOfJudges } from "../../framework/commands.ts";
import type { Absence } from "../../framework/container.ts";
import type { PlanLayout } from "../../framework/layout.ts";
import { type ImportFault, importFaultsOf, whyLost } from "../../framework/losses.ts";
import { perFile, type Subject } from "../../project/subject.ts";
import { commandsInLayouts, distinctLayoutsOf } from "./layouts.ts";

export interface LostPath {
  readonly path: HostPath;
  readonly layout: PlanLayout;
  readonly absence: Absence;
}

export interface FailedImport extends ImportFault {
  readonly command: Command;
  readonly layout: PlanLayout;
}

export const lostPathsOf = perFile((subject: Subject): LostPath[] => {
  const lost = (paths: readonly HostPath[], layout: PlanLayout): LostPath[] =>
    paths.flatMap((path) => {
      const absence = whyLost(path, layout);
      return absence ? [{ path, layout, absence }] : [];
    });
  const judged = subject.role === "task" ? pathsOfJudges(subject.criteria) : [];
  return [
    ...commandsInLayouts(subject).flatMap(({ command, layout }) =>
      layout.isContainer ? lost(pathsOfCommand(command), layout) : [],
    ),
    ...(judged.length > 0 ? distinctLayoutsOf(subject) : []).flatMap((layout) => lost(judged, layout)),
  ];
});

/** A command that loses a path is not asked what else it would lose. */
export const failedImportsOf = perFile((subject: Subject): FailedImport[] =>
  commandsInLayouts(subject).flatMap(({ command, layout }) =>
    lostPathsOf(subject).some((lost) => lost.layout === layout && lost.path.at === command.command)
      ? []
      : importFaultsOf(command, layout).map((fault) => ({ ...fault, command, layout })),
  ),
);
