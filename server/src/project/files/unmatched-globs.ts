import { type Location, locate } from "../location.ts";
import type { Project } from "../project.ts";
import type { Workspace } from "../workspace.ts";
import { filesUnder } from "./plain-search.ts";
import { search } from "./search.ts";

export interface UnmatchedGlob {
  readonly at: Location;
  readonly text: string;
}

/** The entries of a config's `include`, of its runs' `tasks` and of its policies' `files` that match no YAML file. */
export function unmatchedGlobsOf(workspace: Workspace, project: Project): UnmatchedGlob[] {
  const { config, root = "" } = project;
  const [runs, policies] = [config.get("runs").items(), config.get("policies").items()];
  const lists = [config.get("include"), runs.map((run) => run.get("tasks")), policies.map((each) => each.get("files"))];
  return lists
    .flat()
    .flatMap((list) => list.items())
    .flatMap(({ value: text = "", origin }) => {
      const glob = project.globs([text]);
      const matches = (file: string): boolean => glob?.matches(file) === true;
      // A glob has done its job also where all of its files are left out, or lie outside the config's folder.
      const isMatched =
        search(workspace, root).candidates.some(({ file }) => matches(file)) ||
        glob?.bases.some(
          (base) => workspace.reader.kind(base) === "file" || filesUnder(workspace, base, () => true).some(matches),
        );
      return isMatched ? [] : [{ at: locate(origin), text }];
    });
}
