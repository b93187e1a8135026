// One walk of a folder for the YAML files that its configs take. suite-files.ts sifts what it finds.

import { type FolderEntry, holds } from "../../base/file-reader.ts";
import { query } from "../../base/query.ts";
import { CONFIG_NAME } from "../config.ts";
import { projectAt, repositoryAt } from "../governing.ts";
import type { Project } from "../project.ts";
import type { Workspace } from "../workspace.ts";
import { isFinishedRun, isSubmodule, PACKAGES_FOLDER, SAMPLE_FOLDER } from "./foreign-folders.ts";
import { ignoredAtTop } from "./git-ignored.ts";
import { type LeftOut, REASONS, type Reason } from "./reasons.ts";
import { walk } from "./walk.ts";

export const YAML_NAME = /\.ya?ml$/i;

/** What holds in a folder that the search has entered. */
export interface Surroundings {
  readonly project: Project;
  readonly repository: string | undefined;
  /** The first link on the way here. git knows the link, and nothing behind it. */
  readonly link?: string;
}

/** A file or a folder that the search came to. */
export interface Candidate {
  readonly file: string;
  readonly around: Surroundings;
}

export interface Search {
  readonly candidates: readonly Candidate[];
  readonly leftOut: readonly (Candidate & LeftOut)[];
  /** The folders that were not entered. */
  readonly passedOver: readonly (Candidate & LeftOut)[];
  readonly unreadable: readonly Candidate[];
  /** The configs below the start that cannot be read. Their folders were not entered. */
  readonly configErrors: readonly unknown[];
  /** The files whose text decides what git ignores here. */
  readonly ignoreFiles: readonly string[];
}

export const search = query("search", (workspace: Workspace, start: string): Search => {
  const { reader } = workspace;
  const found = { candidates: [], leftOut: [], passedOver: [], unreadable: [], configErrors: [], ignoreFiles: [] } as {
    [K in keyof Search]: Search[K][number][];
  };
  const first: Surroundings = { project: projectAt(workspace, start), repository: repositoryAt(workspace, start) };
  const ignored = first.project.include ? undefined : ignoredAtTop(reader, first.repository, start);
  const isSample = (path: string): boolean => SAMPLE_FOLDER.test(path.slice(start.length));

  function whyPassedOver(folder: string, entries: readonly FolderEntry[], outer: Surroundings): Reason | undefined {
    const { project, repository } = outer;
    if (PACKAGES_FOLDER.test(folder)) return REASONS.packages;
    if (project.excludesFolder(folder)) return REASONS.excluded;
    if (!project.mayClaimFilesIn(folder)) {
      if (project.include) return REASONS.notIncluded;
      if (ignored?.has(folder)) return REASONS.gitIgnored;
      if (isSample(folder)) return REASONS.samples;
    }
    if (repository && holds(entries, ".git") && !project.asksFor(folder) && !isSubmodule(reader, repository, folder))
      return REASONS.otherCheckout;
    return isFinishedRun(reader, folder, entries) ? REASONS.finishedRun : undefined;
  }

  function nestedProjectAt(folder: string): Project | undefined {
    try {
      return projectAt(workspace, folder);
    } catch (error) {
      return void found.configErrors.push(error);
    }
  }

  walk(reader, start, first, {
    fileName: /\.ya?ml$|^\.gitignore$/i,
    link: (link, around) => (around.link ? around : { ...around, link }),
    folder(folder, entries, around) {
      const reason = folder === start ? undefined : whyPassedOver(folder, entries, around);
      if (reason) return void found.passedOver.push({ file: folder, around, reason });
      if (entries.length === 0 && !reader.canList(folder)) found.unreadable.push({ file: folder, around });
      const project = holds(entries, CONFIG_NAME) ? nestedProjectAt(folder) : around.project;
      if (!project) return undefined;
      if (holds(entries, ".git")) return { project, repository: folder };
      return project === around.project ? around : { ...around, project };
    },
    file(file, { name, kind }, around) {
      if (name === ".gitignore") found.ignoreFiles.push(file);
      if (name === CONFIG_NAME || !YAML_NAME.test(name)) return false;
      const { project } = around;
      const reason =
        project.whyLeavesOut(file) ??
        (kind === "other" ? REASONS.irregular : undefined) ??
        (isSample(file) && !project.claims(file) ? REASONS.samples : undefined);
      if (reason) found.leftOut.push({ file, around, reason });
      else found.candidates.push({ file, around });
      return !reason;
    },
  });
  return found;
});
