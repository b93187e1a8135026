import { basename } from "pathe";
import { foldersAbove, prefixOf } from "../base/absolute-path.ts";
import type { FileKind, FolderEntry } from "../base/file-reader.ts";
import { CONFIG_NAME } from "./config.ts";
import { IGNORE_FILE_NAME, IgnoreFile, isIgnored } from "./git-ignore.ts";
import { isWithin } from "./globs.ts";
import type { Workspace } from "./workspace.ts";

const YAML_NAME = /\.ya?ml$/i;
const NEVER_SEARCHED = /^(?:\.git|\.venv|venv|node_modules|site-packages|__pycache__|\.tox)$/;
export const SAMPLE_FOLDER = /^_*(?:templates?|fixtures?|testdata)_*$/i;

export function isYamlFile(path: string): boolean {
  return YAML_NAME.test(path) && !path.endsWith(`/${CONFIG_NAME}`);
}

/** The YAML files under a folder that their projects take, sorted. Whether each is ours shows only on reading it. */
export function yamlFilesIn(workspace: Workspace, folder: string): readonly string[] {
  return workspace.reader.remember(`yaml files in ${folder}`, () =>
    new Search(workspace, (parent) => {
      const project = workspace.projectAt(parent);
      return {
        fileName: YAML_NAME,
        file: (path, name) => name !== CONFIG_NAME && project.takes(path),
        folder: (path, name) =>
          (project.include !== undefined || !SAMPLE_FOLDER.test(name)) && project.mayTakeFilesIn(path),
      };
    }).run(folder),
  );
}

/** Files of any kind under a folder, whatever a config includes. */
export function filesIn(
  workspace: Workspace,
  folder: string,
  isWanted: (path: string) => boolean,
  { withSamples = false } = {},
): string[] {
  const filter: Filter = {
    fileName: /./,
    file: isWanted,
    folder: (_, name) => withSamples || !SAMPLE_FOLDER.test(name),
  };
  return new Search(workspace, () => filter).run(folder);
}

/** Which entries to take, from one config down to the next. */
interface Filter {
  /** Asked first, because most files of a suite are scripts and samples. */
  readonly fileName: RegExp;
  file(path: string, name: string): boolean;
  folder(path: string, name: string): boolean;
}

/** A file or folder that a search has come to, and what holds in the folder around it. */
interface Place {
  readonly kind: FileKind;
  readonly path: string;
  readonly realPath: string;
  readonly ignoreFiles: readonly IgnoreFile[];
  readonly filter: Filter | undefined;
}

const isConfig = ({ name }: FolderEntry): boolean => name === CONFIG_NAME;
const isIgnoreFile = ({ name }: FolderEntry): boolean => name === IGNORE_FILE_NAME;

class Search {
  private readonly found: string[] = [];
  /** The real paths that were visited. Only a link can lead to one again, so they become a set only for links. */
  private readonly reached: string[] = [];
  private seen: Set<string> | undefined;
  /** Links are followed last, so that a file that is reached twice goes by its own name. */
  private readonly links: Place[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly filterIn: (folder: string) => Filter,
  ) {}

  run(start: string): string[] {
    const repository = this.workspace.repositoryRoot(start);
    const above = foldersAbove(start)
      .filter((folder) => repository && isWithin(repository, folder))
      .reverse();
    const inherited = above.map((folder) => new IgnoreFile(this.workspace.reader, folder));
    // A folder that is asked for by name is searched even if git ignores it.
    const isHidden = [...above, start].some((path, depth) =>
      isIgnored(inherited.slice(0, depth), `${path}/`, basename(path)),
    );
    const ignoreFiles = isHidden ? [] : inherited;
    const realPath = this.workspace.reader.realPath(start);
    this.visit({ kind: "folder", path: start, realPath, ignoreFiles, filter: undefined });
    if (this.links.length > 0) this.seen = new Set(this.reached);
    for (const link of this.links) this.visit(link);
    return this.found.sort();
  }

  private visit(place: Place): void {
    if (this.seen?.has(place.realPath)) return;
    if (this.seen) this.seen.add(place.realPath);
    else this.reached.push(place.realPath);
    if (place.kind === "folder") this.visitEntries(place);
    else this.found.push(place.path);
  }

  private visitEntries({ path: folder, realPath: realFolder, ignoreFiles: inherited, filter: outer }: Place): void {
    const reader = this.workspace.searchReader;
    const entries = reader.list(folder);
    const filter = outer && !entries.some(isConfig) ? outer : this.filterIn(folder);
    const ignoreFiles = entries.some(isIgnoreFile) ? [...inherited, new IgnoreFile(reader, folder)] : inherited;
    const prefix = prefixOf(folder);
    for (const { name, kind, isLink } of entries) {
      if (kind === "other" || (kind === "folder" ? NEVER_SEARCHED.test(name) : !filter.fileName.test(name))) continue;
      const path = prefix + name;
      if (!filter[kind](path, name)) continue;
      if (ignoreFiles.length > 0 && isIgnored(ignoreFiles, kind === "folder" ? `${path}/` : path, name)) continue;
      const realPath = isLink ? reader.realPath(path) : realFolder === folder ? path : `${realFolder}/${name}`;
      const place = { kind, path, realPath, ignoreFiles, filter };
      if (!isLink) this.visit(place);
      // A link to a folder above would pull in everything beside the suite.
      else if (!isWithin(realPath, realFolder)) this.links.push(place);
    }
  }
}
