// One walk of a folder for the YAML files that its configs take. project/discover.ts sifts what it finds.
import { absolutePath } from "../base/absolute-path.ts";
import type { FileReader, FolderEntry } from "../base/file-reader.ts";
import { CONFIG_NAME } from "./config.ts";
import {
  isFinishedRun,
  isSubmodule,
  type LeftOut,
  PACKAGES_FOLDER,
  REASONS,
  type Reason,
  SAMPLE_FOLDER,
} from "./left-out.ts";
import type { Project } from "./project.ts";
import { walk } from "./walk.ts";
import type { Workspace } from "./workspace.ts";

export const YAML_NAME = /\.ya?ml$/i;

/** What holds in a folder that the search has entered. */
export interface Surroundings {
  readonly project: Project;
  readonly repository: string | undefined;
  /** The first link on the way here. git knows the link, and nothing behind it. */
  readonly link?: string;
}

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
  /** The files whose text decides what git ignores here. */
  readonly ignoreFiles: readonly string[];
}

export function search(workspace: Workspace, start: string): Search {
  return workspace.reader.remember(`search ${start}`, () => {
    const reader = workspace.searchReader;
    const found = { candidates: [], leftOut: [], passedOver: [], unreadable: [], ignoreFiles: [] } as {
      [K in keyof Search]: Search[K][number][];
    };
    const first: Surroundings = { project: workspace.projectAt(start), repository: workspace.repositoryRoot(start) };
    const ignored = first.project.include ? undefined : ignoredNearTop(reader, first.repository, start);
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
      if (repository && has(entries, ".git") && !project.asksFor(folder) && !isSubmodule(reader, repository, folder))
        return REASONS.otherCheckout;
      return isFinishedRun(reader, folder, entries) ? REASONS.finishedRun : undefined;
    }

    walk(reader, start, first, {
      fileName: /\.ya?ml$|^\.gitignore$/i,
      link: (link, around) => ({ link, ...around }),
      folder(folder, entries, around) {
        const reason = folder === start ? undefined : whyPassedOver(folder, entries, around);
        if (reason) return void found.passedOver.push({ file: folder, around, reason });
        if (entries.length === 0 && !reader.canList(folder)) found.unreadable.push({ file: folder, around });
        const project = has(entries, CONFIG_NAME) ? workspace.projectAt(folder) : around.project;
        if (has(entries, ".git")) return { project, repository: folder };
        return project === around.project ? around : { ...around, project };
      },
      file(file, { name, kind }, around) {
        if (name === ".gitignore") found.ignoreFiles.push(file);
        if (name === CONFIG_NAME || !YAML_NAME.test(name)) return;
        const { project } = around;
        const reason =
          project.whyLeavesOut(file) ??
          (kind === "other" ? REASONS.irregular : undefined) ??
          (isSample(file) && !project.claims(file) ? REASONS.samples : undefined);
        if (reason) found.leftOut.push({ file, around, reason });
        else found.candidates.push({ file, around });
      },
    });
    return found;
  });
}

/**
 * The folders of the first two levels that git ignores. Knowing them only saves time: large trees of build output and
 * data lie near the top, and to ask about every folder would take longer than to walk it.
 */
export function ignoredNearTop(reader: FileReader, repository: string | undefined, start: string): Set<string> {
  const ignored = new Set<string>();
  let level = [start];
  for (let depth = 0; repository && depth < 2; depth++) {
    const folders = level.flatMap((parent) => subfoldersOf(reader, parent));
    const hits = reader.gitIgnored(repository, [...(start === repository ? [] : [start]), ...folders]);
    // A folder that is asked for by name is searched even if git ignores it.
    if (hits.includes(start)) break;
    for (const folder of hits) ignored.add(folder);
    level = folders.filter((folder) => !ignored.has(folder) && !has(reader.list(folder), ".git"));
  }
  return ignored;
}

function subfoldersOf(reader: FileReader, parent: string): string[] {
  return reader
    .list(parent)
    .filter(({ name, kind, isLink }) => kind === "folder" && !isLink && name !== ".git")
    .map(({ name }) => absolutePath(parent, name))
    .filter((folder) => !PACKAGES_FOLDER.test(folder));
}

function has(entries: readonly FolderEntry[], name: string): boolean {
  return entries.some((entry) => entry.name === name);
}
